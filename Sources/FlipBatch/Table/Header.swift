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

  /// The likeliest header, even if it lacks some of `columns`.
  init?(in text: [UInt8], columns: [String]) {
    let declared = Self.declaredSeparator(in: text)
    let start = declared.map { RecordScanner.Position(offset: $0.after, line: 2) } ?? .init()
    var best: (header: Header, rank: (Int, Int, Int, Int))?
    for separator in declared.map({ [$0.separator] }) ?? Self.separators {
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
    (self.separator, self.record, self.end) = (separator, record, end)
  }

  /// Excel's `sep=;` line, which may have been through a spreadsheet and gained quotes or empty cells.
  private static func declaredSeparator(in text: [UInt8]) -> (separator: UInt8, after: Int)? {
    let line = text.prefix { $0 != 10 }
    let bare = line.filter { $0 != UInt8(ascii: "\"") }
    guard String(decoding: bare.prefix(4), as: UTF8.self).lowercased() == "sep=", bare.count > 4, bare[4] < 0x80,
      bare.dropFirst(5).allSatisfy({ $0.isBlank || separators.contains($0) })
    else { return nil }
    return (bare[4], line.count + 1)
  }
}
