import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Hashing
import Posix

/// All that decides a job's files, as it stands before the job is rendered.
///
/// Files count by size and time of change, and the output by its path from the record. Unlike inodes and absolute
/// paths, those are the same on every node of a cluster, and after the folder has been moved.
struct JobFingerprint {
  /// The first output's path from the record's folder.
  let output: String
  private let planned: PlannedJob
  private var ingredients: [UInt8]

  /// `fonts` is the digest of the installed fonts, or empty for a job that uses none.
  init(_ planned: PlannedJob, fonts: String, recordFolder: String) {
    let paths = planned.outputs.map { $0.pattern.relative(from: recordFolder).text }
    self.planned = planned
    output = paths[0]
    var job = planned.read.job
    for (index, path) in paths.enumerated() { job.outputs[index].path = path }
    ingredients = Array(flipdVersion.utf8) + job.json.bytes + fonts.utf8
    for path in job.inputPaths(in: planned.read.base) { ingredients += (Self.stamp(of: path) ?? " none").utf8 }
  }

  /// Ties the digest to the output's files as they are now, so that it no longer holds once any of them is cut short or
  /// overwritten. Nil when one is missing.
  func seal() -> Digest? {
    var bytes = ingredients
    for path in planned.outputs.lazy.flatMap(\.paths) {
      guard let stamp = Self.stamp(of: path) else { return nil }
      bytes += stamp.utf8
    }
    return Digest(of: bytes)
  }

  private static func stamp(of path: String) -> String? {
    (try? FileStatus(path: path)).map { " \($0.size):\($0.modified)" }
  }
}
