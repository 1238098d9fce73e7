/// A table's header and separator. Both are found by looking for the columns that the template uses, which is surer
/// than counting commas when there is a title above the header, or prose below it.
struct Header {
  /// Nil for a table of one column.
  private(set) var separator: UInt8?
  private(set) var record: RecordScanner.Record
  /// Where the rows begin.
  private(set) var end: RecordScanner.Position

  private static let separators = Array(",;\t|".utf8)
  private static let mostTitleLines = 50

  /// The likeliest header, even if it lacks some of `columns`. A workbook's sheet is separated by tabs.
  init?(in text: [UInt8], columns: [String], isSheet: Bool = false) {
    let declared = isSheet ? nil : Self.declaredSeparator(in: text)
    let start = declared.map { RecordScanner.Position(offset: $0.after, line: 2) } ?? .init(countsRows: isSheet)
    let known = isSheet ? UInt8(ascii: "\t") : declared?.separator
    var best: (header: Header, rank: (found: Int, filled: Int, earliness: Int, cells: Int))?
    for separator in known.map({ [$0] }) ?? Self.separators {
      var scanner = RecordScanner(text, separator: separator, from: start)
      for _ in 0...Self.mostTitleLines {
        guard let record = scanner.next() else { break }
        // A title fills one cell. Among equals the first wins, since the later ones are rows.
        let found = columns.count(where: ColumnNames(record.cells).has)
        let rank = (found, min(record.filledCount, 2), -record.start.line, record.cells.count)
        if !record.isBroken, best.map({ rank > $0.rank }) ?? true {
          best = (Header(separator, record, end: scanner.position), rank)
        }
      }
    }
    guard let best else { return nil }
    self = best.header
    if record.cells.count == 1 { separator = nil }
  }

  private init(_ separator: UInt8, _ record: RecordScanner.Record, end: RecordScanner.Position) {
    self.separator = separator
    self.record = record
    self.end = end
  }

  /// Excel's `sep=;` line, which may have been through a spreadsheet and gained quotes or empty cells.
  private static func declaredSeparator(in text: [UInt8]) -> (separator: UInt8, after: Int)? {
    let line = text.prefix { $0 != .lineFeed }
    let bare = line.filter { $0 != UInt8(ascii: "\"") }
    let opening = "sep="
    guard String(decoding: bare.prefix(opening.count), as: UTF8.self).lowercased() == opening else { return nil }
    var rest = bare.dropFirst(opening.count)
    guard let separator = rest.popFirst(), separator.isASCII else { return nil }
    guard rest.allSatisfy({ $0.isBlank || separators.contains($0) }) else { return nil }
    return (separator, line.count + 1)
  }
}
