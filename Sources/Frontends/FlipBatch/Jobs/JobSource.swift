import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// The jobs of a batch. Each is made when it is asked for, from any thread, so few are in memory at a time.
package protocol JobSource: Sendable {
  var count: Int { get }
  /// Files that no output may replace.
  var inputs: [String] { get }

  /// Makes the job at an index from 0.
  func item(at index: Int) -> BatchItem
  /// The files that a job reads and writes, from one reading of it. A job with mistakes has inputs too: its user will
  /// mend it, and then need them.
  func files(at index: Int) -> (inputs: [String], outputs: [PathPattern])
  /// The valid paths of the job's outputs, `anchored`, without the cost of reading the whole job.
  func outputs(at index: Int) -> [PathPattern]
  /// Puts a job's fault in terms of what the user wrote, and adds what else is wrong with the job.
  func explain(_ fault: BatchFault, at index: Int) -> BatchFault
  /// The columns whose values go into a place of the template.
  func columns(at pointer: String) -> [String]
}

/// One job of a batch as JSON, not yet checked, and where it came from.
package struct BatchItem: Sendable {
  /// From 1.
  package let row: Int
  /// The table or the job file, as the user named it.
  package let file: String
  /// Nil for a job that has a file to itself.
  package let line: Int?
  /// The job, filled in if it is a template.
  package let filled: Result<FilledTemplate, BatchFault>
  /// The folder against which the job's paths resolve.
  let base: String
  /// Where the job's resume record belongs. Nil is the output's own folder.
  var recordFolder: String?
  /// Files of this job alone that its output must not replace.
  var inputs: [String] = []
  /// The template's inputs that a row may give.
  var columns: [String] = []
  /// The row's cells that the template uses.
  var values: [(column: String, text: String)] = []

  var document: Result<JSON, BatchFault> { filled.map(\.document) }

  /// Whether it was made from a table's row.
  package var isRow: Bool { recordFolder != nil }

  /// The file and the line, for a message.
  package var place: String { line.map { "\(file), line \($0)" } ?? file }
}

/// A problem that stops a batch before it starts.
package struct SourceError: Error {
  package let file: String
  package let problem: Problem
  /// For each of the problem's entries, the flags that caused it.
  package var flags: [String?] = []
}

extension Problem {
  static let noOutput = Problem(
    .invalidJob, "the job has no output path; add one, as in \"output\": \"out/{{_row}}.gif\", or give -o PATH",
    pointer: "/output")
}
