import FlipEngine
import FlipProtocol
import FlipScene

/// One job of a batch, not yet read, and where it came from.
package struct BatchItem: Sendable {
  /// What a job has that was made from a table's row.
  struct TableRow: Sendable {
    /// As the user named it.
    let templateName: String
    /// The template's inputs that a row may give, in the order of their first use.
    let columns: [String]
    /// One for each of the columns. An optional one that the row lacks is nil.
    let cells: [Cell?]
    /// Where the resume records of all rows belong.
    let recordFolder: String?

    var namedCells: [(column: String, cell: Cell)] {
      zip(columns, cells).compactMap { column, cell in cell.map { (column, $0) } }
    }
  }

  /// From 1.
  package let row: Int
  /// The table or the job file, as the user named it.
  package let file: String
  /// Nil for a job that has a file to itself.
  package let line: Int?
  /// A failure when the row or the file cannot be read.
  let request: Result<JobRequest, Problem>
  /// The limits that the job has to pass.
  let limits: Limits
  /// The job's own file, which no other job may replace.
  var ownPath: String?
  var tableRow: TableRow?

  /// Whether it was made from a table's row.
  package var isRow: Bool { tableRow != nil }

  /// The file and the line, for a message.
  package var place: String { line.map { "\(file), line \($0)" } ?? file }

  /// As much of the job as its values give. Nil when not even its template can be read.
  var filledJob: FilledJob? {
    guard let request = try? request.get(), let (filled, map) = try? request.fill(limits: limits) else { return nil }
    return FilledJob(filled: filled, map: map, base: request.paths.base)
  }

  /// The files that the job reads and writes. A job with mistakes has inputs too: its user will mend it, and then need
  /// them.
  var files: (inputs: [String], outputs: [PathPattern]) {
    let own = ownPath.map { [$0] } ?? []
    guard let filledJob else { return (own, []) }
    let assets = Job.salvaged(from: filledJob.filled.document, limits: limits)?.inputPaths(in: filledJob.base) ?? []
    return (own + assets, filledJob.outputs.map(\.pattern))
  }
}

extension BatchItem {
  /// A job that is filled in, and may have any mistake.
  struct FilledJob {
    let filled: FilledTemplate
    let map: SourceMap
    /// The folder against which its paths resolve.
    let base: String

    /// The valid paths of its outputs, `anchored`, each with its place in the job.
    var outputs: [(pattern: PathPattern, pointer: String)] {
      if filled.mistakes.contains(where: { $0.code == .emptyValueInOutputPath }) { return [] }
      return filled.document.outputEntries.compactMap { output in
        guard let path = output.json.outputPath, let pattern = try? PathPattern(path) else { return nil }
        return (pattern.anchored(in: base), output.pointer)
      }
    }
  }
}
