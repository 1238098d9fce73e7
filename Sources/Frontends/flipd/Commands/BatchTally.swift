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
    if result.fault != nil {
      failed += 1
    } else if result.isSkipped {
      skipped += 1
    } else {
      done += 1
    }
    if let fault = result.faultOfTemplate, !templateFaults.insert(fault).inserted {
      failedAlike += 1
    } else {
      for message in result.messages { Terminal.say(message) }
    }
    for warning in result.warnings {
      let message = result.message(for: warning)
      // A template's own warning, such as a broken word, would otherwise come once for every row.
      let isOfTemplate = warning.columns.isEmpty && result.item.isRow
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
      Terminal.say("\(Terminal.count(failedAlike, "more row")) failed by the same fault of the template")
    }
    if unsaid > 0 { Terminal.say("\(Terminal.count(unsaid, "more warning")); --report and --gallery list them all") }
    let summary =
      "\(Terminal.count(total, "job")) in \(Terminal.fixed(seconds, digits: 2)) s: "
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
    guard let fault, item.isRow, fault.problem.code == .badInput else { return nil }
    return fault.reasons.allSatisfy { $0.columns.isEmpty && $0.entry.pointer != nil } ? fault.problem : nil
  }
}
