import FlipProtocol
import FlipScene

/// CSV, TSV or a workbook's sheet. It keeps only the text and where each row starts, so a long table takes little
/// memory.
struct DelimitedTable: Table {
  /// It comes along when a table is copied from a chat or a README. The opening one passes for a title.
  private static let closingFence = "```"

  let otherColumns: [String]
  private let text: [UInt8]
  private let header: Header
  private let numbers: Cell.NumberStyle
  /// Where each of the template's columns stands in a record, if it does.
  private let positions: [Int?]
  private var starts: [RecordScanner.Position] = []

  /// Only a workbook's sheet has `sheetNumbers`. In other text, the separator suggests the decimal mark.
  init(
    _ text: [UInt8], sheetNumbers: Cell.NumberStyle? = nil, columns: [String], optional: Set<String>,
    warn: (Diagnostic) -> Void
  ) throws(Problem) {
    guard let header = Header(in: text, columns: columns, isSheet: sheetNumbers != nil) else {
      throw Problem(.badInput, "the table has no header", remedy: "its first line should name the columns")
    }
    self.text = text
    self.header = header
    numbers = sheetNumbers ?? Cell.NumberStyle(decimalMark: header.separator == UInt8(ascii: ";") ? "," : ".")
    let names = ColumnNames(header.record.cells)
    otherColumns = names.others(than: columns)
    do {
      positions = try columns.map { column throws(Problem) in
        if names.has(column) || !optional.contains(column) { return try names.position(of: column) }
        names.typoWarning(aboutMissing: column, used: columns).map(warn)
        return nil
      }
    } catch {
      throw Problem(.badInput, error.detail, line: header.record.start.line)
    }
    var scanner = RecordScanner(text, separator: header.separator, from: header.end)
    while let record = scanner.next() {
      if record.cells == [Self.closingFence] { continue }
      // Tables that were joined end to end repeat their header.
      if header.record.filledCount < 2 || record.cells != header.record.cells { starts.append(record.start) }
    }
  }

  var count: Int { starts.count }

  subscript(index: Int) -> Row {
    var scanner = RecordScanner(text, separator: header.separator, from: starts[index])
    return Row(line: starts[index].line, cells: cells(of: scanner.next() ?? .init(start: starts[index])))
  }

  private func cells(of record: RecordScanner.Record) -> Result<[Cell?], Problem> {
    let names = header.record.cells
    if record.isBroken {
      let message = "the quote that opens this cell is not closed"
      let remedy = "end the cell with \", and write \"\" for one inside it"
      return .failure(Problem(inRow: message, remedy: remedy, column: names.dropFirst(record.cells.count).first))
    }
    if record.cells.dropFirst(names.count).contains(where: { !$0.isEmpty }) {
      let sizes = "the row has \(record.cells.count) cells and the header \(names.count)"
      return .failure(Problem(inRow: sizes, remedy: "put a value that holds the separator in double quotes"))
    }
    // Some programs leave out the empty cells at the end of a row.
    func cell(at position: Int) -> Cell {
      Cell(record.cells.dropFirst(position).first ?? "", style: numbers)
    }
    return .success(positions.map { $0.map(cell) })
  }
}
