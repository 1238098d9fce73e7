import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// The rows of a data file, cut down to the columns that a template uses. Any thread may ask for any row.
package protocol Table: Sendable {
  var count: Int { get }
  subscript(index: Int) -> Row { get }
  /// The names of its columns that nobody asked for.
  var otherColumns: [String] { get }
}

/// A row's cells, or why it has none that can be used.
package struct Row: Sendable {
  /// Where the row starts in its file, from 1. In a workbook, it is the row's number.
  package let line: Int
  /// In the order in which the columns were asked for. An optional one that the row lacks is nil.
  package let cells: Result<[Cell?], Problem>
}

/// Picks the reader for a table.
package enum Tables {
  /// What the user has said of a table.
  package struct Options: Sendable {
    /// A name for iconv.
    let encoding: String?
    /// The name of a workbook's sheet.
    let sheet: String?
    /// Whether a sheet that has more of the optional columns goes before another. Otherwise the user has to choose.
    package var prefersFullerSheet = false

    package init(encoding: String? = nil, sheet: String? = nil) {
      self.encoding = encoding
      self.sheet = sheet
    }
  }

  /// Reads a workbook, CSV, TSV, JSON or JSON Lines. For text, the file's name tells which; failing that, its first
  /// character does. `warn` is told of a column that may be mistyped.
  package static func read(
    _ bytes: [UInt8], named name: String, columns: [String], optional: Set<String> = [], options: Options = Options(),
    warn: (Diagnostic) -> Void = { _ in }
  ) throws(Problem) -> any Table {
    if Workbook.isOne(bytes) {
      return try Workbook.read(bytes).table(for: options, columns: columns, optional: optional, warn: warn)
    }
    guard options.sheet == nil else { throw Problem(.badInput, "is not a workbook, so it has no sheet for --sheet") }
    let text = try TableText.utf8(from: bytes, encoding: options.encoding)
    guard let first = text.first(where: { !$0.isBlank }) else {
      throw Problem(.badInput, "the table is empty", remedy: "it needs a header and rows")
    }
    let ending = Path.fileExtension(name)
    let looksLikeJSON = first == UInt8(ascii: "[") || first == UInt8(ascii: "{")
    if JSONValues.fileExtensions.contains(ending) || (looksLikeJSON && !["csv", "tsv"].contains(ending)) {
      return try JSONTable(text, columns: columns, optional: optional, warn: warn)
    }
    return try DelimitedTable(text, columns: columns, optional: optional, warn: warn)
  }
}

extension Problem {
  /// A mistake at a line of a table.
  package init(_ code: Code, _ message: String, remedy: String? = nil, line: Int?, column: Int? = nil) {
    self.init(Diagnostic(code, message, remedy: remedy, origin: .init(line: line, column: column)))
  }

  /// A mistake of one row, in the cell of this column if it has one.
  init(inRow message: String, remedy: String? = nil, column: String? = nil) {
    self.init(Diagnostic(.invalidJob, message, remedy: remedy, origin: .init(inputs: column.map { [$0] } ?? [])))
  }
}
