/// Cuts delimited text into records of cells (RFC 4180), and picks up again after a quote that is never closed.
struct RecordScanner {
  struct Position {
    var offset = 0
    var line = 1
    /// Whether `line` is a spreadsheet's row, and so does not count the line breaks inside cells.
    var countsRows = false
  }

  struct Record {
    let start: Position
    var cells: [String] = []
    /// Whether the cell after the last of `cells` opens a quote that nothing closes.
    var isBroken = false

    var filledCount: Int { cells.count { !$0.trimmed.isEmpty } }
  }

  private static let quote = UInt8(ascii: "\"")
  /// Exports write `="0045"` for 0045, so that Excel keeps the zeros.
  private static let textFormula = [UInt8(ascii: "="), quote]

  private let text: [UInt8]
  /// Nil for a table of one column.
  private let separator: UInt8?
  private(set) var position: Position

  init(_ text: [UInt8], separator: UInt8?, from position: Position) {
    self.text = text
    self.separator = separator
    self.position = position
  }

  /// The next record that is not blank.
  mutating func next() -> Record? {
    while position.offset < text.count {
      let record = record()
      if record.isBroken || record.filledCount > 0 { return record }
    }
    return nil
  }

  private mutating func record() -> Record {
    var record = Record(start: position)
    while true {
      if let cell = cell() {
        record.cells.append(cell)
      } else {
        record.isBroken = true
        position.offset = text[position.offset...].firstIndex(of: .lineFeed) ?? text.count
      }
      defer { position.offset += 1 }
      if position.offset >= text.count || text[position.offset] == .lineFeed {
        position.line += 1
        return record
      }
    }
  }

  private func endsCell(_ offset: Int) -> Bool {
    offset >= text.count || text[offset] == .lineFeed || text[offset] == separator
  }

  private func skippingSpaces(from offset: Int) -> Int {
    var offset = offset
    while !endsCell(offset), text[offset].isBlank { offset += 1 }
    return offset
  }

  /// Reads up to the next separator or line break. Nil when a quote is left open.
  private mutating func cell() -> String? {
    let start = skippingSpaces(from: position.offset)
    let isFormula = text[start...].starts(with: Self.textFormula)
    if isFormula || text[start...].first == Self.quote {
      guard let (content, after) = Self.quoted(in: text, from: start + (isFormula ? Self.textFormula.count : 1)) else {
        return nil
      }
      let end = skippingSpaces(from: after)
      let breaks = content.count { $0 == .lineFeed }
      if endsCell(end) {
        position.offset = end
        if !position.countsRows { position.line += breaks }
        return String(decoding: Self.result(ofTextFormula: content) ?? content, as: UTF8.self)
      }
      // Text goes on after the closing quote. On one line, that is a cell which starts with a quotation, and it is
      // read as it stands. Over several lines, the quote was left open and has met that of some later cell.
      if breaks > 0 { return nil }
    }
    position.offset = start
    while !endsCell(position.offset) { position.offset += 1 }
    return String(decoding: text[start..<position.offset], as: UTF8.self).trimmed
  }

  /// Nil unless the whole cell is one text formula.
  private static func result(ofTextFormula cell: [UInt8]) -> [UInt8]? {
    guard cell.starts(with: textFormula), let (content, after) = quoted(in: cell, from: textFormula.count) else {
      return nil
    }
    return after == cell.count ? content : nil
  }

  /// The text up to the closing quote, with doubled quotes made single. Nil when no quote closes it.
  private static func quoted(in text: [UInt8], from start: Int) -> (content: [UInt8], after: Int)? {
    var content = [UInt8]()
    var offset = start
    while let close = text[offset...].firstIndex(of: Self.quote) {
      content += text[offset..<close]
      guard close + 1 < text.count, text[close + 1] == Self.quote else { return (content, close + 1) }
      content.append(Self.quote)
      offset = close + 2
    }
    return nil
  }
}
