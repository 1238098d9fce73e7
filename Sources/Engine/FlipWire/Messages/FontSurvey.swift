import FlipProtocol
import Posix

/// The installed fonts, as a worker has loaded them.
package struct FontSurvey: Codable, Sendable {
  /// Follows from the fonts and from the rules that pick among them, and not from their paths or times. So machines
  /// with the same fonts have the same digest.
  package let digest: String
  /// The folders and files that change when the fonts do.
  package var sources: FileStamps

  package init(digest: String, sources: FileStamps) {
    self.digest = digest
    self.sources = sources
  }
}

extension Problem {
  /// A worker's answer when it has other fonts than the job began with.
  package static let fontsChanged = Problem(
    .fontsChanged, "the installed fonts have changed while the job was drawn", remedy: "run it again")
}
