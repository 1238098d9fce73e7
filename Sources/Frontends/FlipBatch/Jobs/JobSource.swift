import FlipProtocol

/// The jobs of a batch. Each is made when it is asked for, from any thread, so few are in memory at a time.
package protocol JobSource: Sendable {
  var count: Int { get }

  /// Makes the job at an index from 0.
  func item(at index: Int) -> BatchItem
}

extension Problem {
  static let noOutput = Problem(
    .invalidJob, "the job has no output path",
    remedy: "add one, as in \"output\": \"out/{{_row}}.gif\", or give -o PATH", pointer: "/output")
}
