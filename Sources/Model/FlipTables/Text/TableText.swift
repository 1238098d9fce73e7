import FlipJSON
import FlipProtocol

/// Turns a table's bytes into text.
enum TableText {
  private static let remedy =
    "add the table's encoding, such as --encoding windows-1252 (Western European), windows-1250 (Central European), "
    + "windows-1251 (Cyrillic) or cp932 (Japanese), or save it as \"CSV UTF-8\""
  /// DOS programs end a file with this.
  private static let controlZ: UInt8 = 0x1a

  /// The text in UTF-8, with a line feed alone for every line break. `encoding` is a name for iconv.
  static func utf8(from bytes: [UInt8], encoding: String?) throws(Problem) -> [UInt8] {
    // A mark wins, so that a script that always names one encoding can be given such a file too.
    let named = hasMark(bytes) ? nil : encoding
    let decoded = try named.map { name throws(Problem) in try convert(bytes, from: name) }
    var text = withPlainLineBreaks(decoded ?? TextDecoding.utf8(from: bytes))
    if text.last == controlZ { text.removeLast() }
    if let nul = text.firstIndex(of: 0) {
      throw Problem(
        .badInput, "there is a NUL character, so the file is damaged or is not text", remedy: remedy,
        line: text[..<nul].count { $0 == .lineFeed } + 1)
    }
    let lines = text.split(separator: .lineFeed, omittingEmptySubsequences: false)
    for (index, line) in lines.enumerated() where String(validating: line, as: UTF8.self) == nil {
      let shown = Suggestion.quote(String(decoding: line, as: UTF8.self))
      throw Problem(.badInput, "this line is not UTF-8: \(shown)", remedy: remedy, line: index + 1)
    }
    return text
  }

  /// Whether it starts with the byte-order mark of UTF-8 or UTF-16. That of UTF-32 can start as the latter does.
  private static func hasMark(_ bytes: [UInt8]) -> Bool {
    let utf16Marks: [[UInt8]] = [[0xff, 0xfe], [0xfe, 0xff]]
    let utf32Mark: [UInt8] = [0xff, 0xfe, 0, 0]
    if bytes.starts(with: utf32Mark) { return false }
    return bytes.starts(with: TextDecoding.mark) || utf16Marks.contains { bytes.starts(with: $0) }
  }

  private static func withPlainLineBreaks(_ bytes: [UInt8]) -> [UInt8] {
    guard bytes.contains(.carriageReturn) else { return bytes }
    return bytes.indices.compactMap { index in
      guard bytes[index] == .carriageReturn else { return bytes[index] }
      let isBeforeLineFeed = index + 1 < bytes.count && bytes[index + 1] == .lineFeed
      return isBeforeLineFeed ? nil : .lineFeed
    }
  }

  private static func convert(_ bytes: [UInt8], from encoding: String) throws(Problem) -> [UInt8] {
    guard let transcoder = Transcoder(from: encoding) else {
      throw Problem(.badInput, "iconv does not know the encoding \(Suggestion.quote(encoding))")
    }
    var rest = bytes[...]
    let text = transcoder.convert(&rest)
    guard rest.isEmpty else {
      let line = withPlainLineBreaks(text).count { $0 == .lineFeed } + 1
      let remedy = "give --encoding the table's own encoding, or save it as \"CSV UTF-8\""
      throw Problem(.badInput, "this line is not \(encoding)", remedy: remedy, line: line)
    }
    return TextDecoding.withoutMark(text)
  }
}
