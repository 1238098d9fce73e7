import FlipJSON
import FlipProtocol
import FlipScene
import Posix

extension Problem {
  /// Any error as a problem.
  package init(_ error: any Error) {
    guard let mistakes = (error as? JobError)?.mistakes else {
      self = error as? Problem ?? Problem(.internalError, "\(error)")
      return
    }
    let entries = mistakes.map { Entry(detail: $0.message, pointer: $0.pointer, line: $0.line, column: $0.column) }
    if mistakes.contains(where: { $0.kind == .syntax }) {
      self.init(.invalidJSON, entries: entries)
    } else {
      self.init(mistakes.first?.kind == .limit ? .limitExceeded : .invalidJob, entries: entries)
    }
  }

  /// A path as a message shows it: in quotes, and cut only when it is very long.
  package static func quote(path: String) -> String { Suggestion.quote(path, limit: longestQuotedPath) }

  private static let longestQuotedPath = 500
  private static let outsideRoots = "is outside the folders that this daemon may use"

  /// Says why an asset cannot be used. The error's own text goes on from the asset's name: "is cut off".
  package init(_ error: any Error, reading asset: Asset, at location: Location?, pointer: String) {
    let name = location?.path.map(Self.quote(path:)) ?? asset.label
    let (code, predicate): (Code, String) =
      switch error {
      case let problem as Problem: (problem.code, problem.detail)
      case PathRules.Refusal.outside:
        (.forbiddenPath, Self.outsideRoots + "; send it in \"files\", or put it under a --root")
      case PathRules.Refusal.notAFile: (.badInput, "is not a regular file")
      case let error as SystemError where error.isMissing: (.badInput, Self.absence(of: asset, at: location))
      case let error as SystemError where error.isDenied: (.forbiddenPath, "cannot be read: \(error)")
      default: (.badInput, "cannot be read: \(error)")
      }
    self.init(code, "\(name) \(predicate)", pointer: pointer)
  }

  /// Says that a file is missing, and which file may have been meant.
  private static func absence(of asset: Asset, at location: Location?) -> String {
    let plain = "does not exist; check the path"
    guard case .file(let path, let rules) = location else { return plain }
    if let meant = rules.lookalike(of: path) {
      // It is offered as the job would write it, from the same folder.
      let base = path.utf8.dropLast(asset.name.utf8.count)
      let written =
        meant.utf8.starts(with: base) ? String(decoding: meant.utf8.dropFirst(base.count), as: UTF8.self) : meant
      return "does not exist; did you mean \(quote(path: written))?"
    }
    guard let name = rules.misencodedName(for: path) else { return plain }
    return "is not found, but \"\(FileName.spelledOut(name))\" is there, whose name is not UTF-8; rename it"
  }

  /// Says why an output cannot be written. A problem stays as it is.
  package init(_ error: any Error, writing path: String) {
    let name = Self.quote(path: path)
    if case PathRules.Refusal.outside = error {
      let remedy = "leave the path out to use the spool, or write under a --root"
      self.init(.forbiddenPath, "\(name) \(Self.outsideRoots); \(remedy)", pointer: "/output")
    } else {
      self = error as? Problem ?? Problem(.writeFailed, "cannot write \(name): \(error)", pointer: "/output")
    }
  }

  /// The same problem, with the lines that its pointers lead to.
  package func located(in document: JSON) -> Problem {
    changingEntries { $0.line = $0.line ?? $0.pointer.flatMap(document.line) }
  }

  fileprivate func changingEntries(_ change: (inout Entry) -> Void) -> Problem {
    var entries = entries
    for index in entries.indices { change(&entries[index]) }
    return Problem(code, entries: entries)
  }
}

extension RenderPlan {
  /// The problem as one of this output, wherever that stands in the job.
  package func blame(_ problem: Problem) -> Problem {
    problem.changingEntries { $0.pointer = relocate($0.pointer) }
  }

  /// Runs code that handles this output, and blames the output for its problems.
  package func blaming<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch let problem as Problem { throw blame(problem) }
  }
}

extension OutputStatus {
  /// The status of an output that is not written yet. `pattern` is its absolute path.
  package init(_ plan: RenderPlan, at pattern: PathPattern?) {
    self.init(
      output: pattern?.text, format: plan.format.reportedName, width: plan.imageSize.x, height: plan.imageSize.y,
      frameCount: plan.frames.count, fileCount: plan.fileCount)
  }
}
