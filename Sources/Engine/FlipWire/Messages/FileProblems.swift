import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// How flipd and its workers both tell of a file that cannot be read or written.
extension Problem {
  private static let longestQuotedPath = 500
  private static let outsideRoots = "is outside the folders that this daemon may use"

  /// A path as a message shows it: in quotes, and cut only when it is very long.
  package static func quote(path: String) -> String { Suggestion.quote(path, limit: longestQuotedPath) }

  /// Says why an asset cannot be used. The asset's name is put before the message of a problem, such as "is cut off".
  package init(_ error: any Error, reading asset: Asset, at location: Location?, pointer: String?) {
    let cause: Problem =
      switch error {
      case let problem as Problem: problem
      case PathRules.Refusal.outside:
        Problem(.forbiddenPath, Self.outsideRoots, remedy: "send it in \"files\", or put it under a --root")
      case PathRules.Refusal.notAFile: Problem(.badInput, "is not a regular file")
      case let error as SystemError where error.isMissing: Self.absence(of: asset, at: location)
      case let error as SystemError where error.isDenied: Problem(.forbiddenPath, "cannot be read: \(error)")
      default: Problem(.badInput, "cannot be read: \(error)")
      }
    let name = location?.path.map(Self.quote(path:)) ?? asset.label
    self.init(cause.first.code, "\(name) \(cause.first.message)", remedy: cause.first.remedy, pointer: pointer)
  }

  /// Says that a file is missing, and which file may have been meant.
  private static func absence(of asset: Asset, at location: Location?) -> Problem {
    let plain = Problem(.badInput, "does not exist", remedy: "check the path")
    guard case .file(let path, let rules) = location else { return plain }
    if let meant = rules.lookalike(of: path) {
      // It is offered as the job would write it, from the same folder.
      let base = path.utf8.dropLast(asset.name.utf8.count)
      let written =
        meant.utf8.starts(with: base) ? String(decoding: meant.utf8.dropFirst(base.count), as: UTF8.self) : meant
      return Problem(.badInput, "does not exist", remedy: "did you mean \(quote(path: written))?")
    }
    guard let name = rules.misencodedName(for: path) else { return plain }
    let message = "is not found, but \"\(FileName.spelledOut(name))\" is there, whose name is not UTF-8"
    return Problem(.badInput, message, remedy: "rename it")
  }

  /// Says why an output cannot be written. A problem stays as it is.
  package init(_ error: any Error, writing path: String) {
    let name = Self.quote(path: path)
    if case PathRules.Refusal.outside = error {
      let remedy = "leave the path out to use the spool, or write under a --root"
      self.init(.forbiddenPath, "\(name) \(Self.outsideRoots)", remedy: remedy, pointer: "/output")
    } else {
      self = error as? Problem ?? Problem(.writeFailed, "cannot write \(name): \(error)", pointer: "/output")
    }
  }
}
