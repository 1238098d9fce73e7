import FlipBatch
import FlipJSON
import FlipProtocol

/// Tells of a batch's failures as they come, and sums it up.
struct BatchTally {
  /// More would bury the failures.
  private static let mostWarnings = 100

  private let isDryRun: Bool
  private var done = 0
  private var skipped = 0
  private var failed = 0
  /// How many warnings were not shown.
  private var unsaid = 0
  private var warnings: Set<String> = []
  /// What is wrong with the template's own fonts and files, and how many more rows have failed by that alone.
  private var templateFaults: Set<Problem> = []
  private var failedAlike = 0

  init(isDryRun: Bool) { self.isDryRun = isDryRun }

  mutating func add(_ result: JobResult) {
    if result.problem != nil {
      failed += 1
    } else if result.isSkipped {
      skipped += 1
    } else {
      done += 1
    }
    if let fault = result.faultOfTemplate, !templateFaults.insert(fault).inserted {
      failedAlike += 1
    } else {
      for mistake in result.mistakes { Terminal.say(result.message(for: mistake)) }
    }
    for warning in result.warnings {
      let message = result.message(for: warning)
      // A template's own warning, such as a broken word, would otherwise come once for every row.
      let isOfTemplate = warning.origin.inputs.isEmpty && result.item.isRow
      if warnings.count < Self.mostWarnings, warnings.insert(isOfTemplate ? warning.description : message).inserted {
        Terminal.say("warning: \(message)")
      } else {
        unsaid += 1
      }
    }
  }

  func conclude(seconds: Double, asJSON: Bool, isQuiet: Bool) -> ExitStatus {
    let total = done + skipped + failed
    let verb = isDryRun ? "valid" : "rendered"
    if failedAlike > 0 {
      Terminal.say("\(Quantity.spell(failedAlike, "more row")) failed by the same fault of the template")
    }
    if unsaid > 0 { Terminal.say("\(Quantity.spell(unsaid, "more warning")); --report and --gallery list them all") }
    let summary =
      "\(Quantity.spell(total, "job")) in \(Terminal.fixed(seconds, digits: 2)) s: "
      + "\(done) \(verb), \(skipped) up to date, \(failed) failed"
    let status = JSON.object([
      "state": .string(failed > 0 ? "failed" : "done"), "jobs": .integer(total), verb: .integer(done),
      "skipped": .integer(skipped), "failed": .integer(failed), "seconds": .number((seconds * 1000).rounded() / 1000),
    ])
    guard isQuiet || Terminal.print(asJSON ? status.compact : summary) == .done else { return .failed }
    return failed > 0 ? .failed : .done
  }
}

extension JobResult {
  /// A bad input in which none of the row's cells had a say, such as a missing font. Every row has it.
  fileprivate var faultOfTemplate: Problem? {
    guard let problem, item.isRow, problem.code == .badInput else { return nil }
    return mistakes.allSatisfy { $0.origin.inputs.isEmpty && $0.origin.pointer != nil } ? problem : nil
  }
}
