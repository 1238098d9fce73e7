import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

extension TableJobs {
  private static let rowsTriedPastLimit = 2

  /// Throws what would fail every row whatever its values. That is said once, and not for each of thousands of rows.
  func checkTemplate() throws(Problem) {
    try Problem.check(mistakesOfAllRows())
    guard let mistake = mistakeInOutputPaths() else { return }
    let located = mistake.withoutJob.changing { $0.origin.line = mistake.pointer.flatMap(template.document.line) }
    throw SourceMap(of: common).trace(Problem(located))
  }

  private func isFromRow(_ inputs: [String]) -> Bool { inputs.contains(where: columns.contains) }

  /// Whether the row can make a difference at a place of the template.
  private func varies(at pointer: String) -> Bool {
    isFromRow(template.inputNames(at: pointer)) || template.usesRow(at: pointer)
  }

  /// The mistakes that all rows share. It stops as soon as none is left in common, which is usually at the first row.
  private func mistakesOfAllRows() -> [Diagnostic] {
    var shared: [Diagnostic]?
    for index in 0..<count {
      guard let filledJob = item(at: index).filledJob else { continue }
      let unfilled = filledJob.filled.mistakes
      guard !unfilled.contains(where: { isFromRow($0.origin.inputs) }) else { continue }
      let own = filledJob.map.trace(diagnostics: unfilled.isEmpty ? fixedMistakes(in: filledJob) : unfilled).map(
        \.withoutJob)
      shared = shared?.filter(own.contains) ?? own
      // Reaching a limit is slow work, so a few rows that all reach it speak for the rest.
      let isSettled = unfilled.first?.code == .templateTooLarge && index >= Self.rowsTriedPastLimit
      if isSettled || shared?.isEmpty == true { break }
    }
    return shared ?? []
  }

  /// The mistakes in a row's job for which none of the row's values can be to blame.
  private func fixedMistakes(in filledJob: BatchItem.FilledJob) -> [Diagnostic] {
    func isFixed(_ pointer: String?) -> Bool { !varies(at: filledJob.filled.origin(of: pointer ?? "").pointer) }
    let job: Job
    do {
      job = try Job(filledJob.filled.document, limits: limits)
    } catch {
      // Values go only into strings, so an unknown key is the template's even when it holds a placeholder.
      return error.diagnostics.filter { $0.code == .unknownKey || isFixed($0.pointer) }
    }
    // A daemon may have a shader of that name in a folder of its own.
    let files = job.assets.filter {
      $0.asset.kind != .shader && job.dataURI(of: $0.asset) == nil && isFixed($0.pointer)
    }
    return files.flatMap { asset, pointer in
      let path = PathRules.anywhere.path(of: asset.name, in: filledJob.base)
      do {
        _ = try FileStatus(path: path)
        return [Diagnostic]()
      } catch {
        return Problem(error, reading: asset, at: .file(path, .anywhere), pointer: pointer).diagnostics
      }
    }
  }

  /// A missing output path, or one that could give two rows the same file. The pointer leads into the template.
  private func mistakeInOutputPaths() -> Diagnostic? {
    let paths = template.outputPaths
    guard !paths.isEmpty else { return Problem.noOutput.first }
    for path in paths {
      if path.runsIntoFrameNumber {
        return Diagnostic(
          .invalidJob, "a value would run into the frame's number, so two rows could share a file",
          remedy: "put - or / before %d", pointer: path.pointer)
      }
      if !path.isConditional, !varies(at: path.pointer + "/path"), count > 1 {
        return Diagnostic(
          .invalidJob, "all \(count) rows would write to one path", remedy: "put a placeholder in it, such as {{_row}}",
          pointer: path.pointer)
      }
    }
    return nil
  }
}
