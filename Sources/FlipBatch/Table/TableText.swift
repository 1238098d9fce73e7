import CBatch
import FlipJSON
import FlipProtocol

/// Finds a table's encoding.
enum TableText {
  /// ZIP (.xlsx, .ods, .numbers) and OLE (.xls).
  private static let workbookSignatures: [[UInt8]] = [[0x50, 0x4b, 3, 4], [0xd0, 0xcf, 0x11, 0xe0]]
  private static let remedy = "save the table as \"CSV UTF-8\""

  /// The text in UTF-8, with a line feed alone for every line break.
  static func utf8(from bytes: [UInt8]) throws(Problem) -> [UInt8] {
    if workbookSignatures.contains(where: { bytes.starts(with: $0) }) {
      throw Problem(
        .badInput,
        "this is a workbook (.xlsx, .xls or .ods), which flipd does not read; in your spreadsheet, "
          + "choose File > Save As (or Download), then \"CSV UTF-8\"")
    }
    var text = withPlainLineBreaks(TextDecoding.utf8(from: bytes))
    // DOS programs end a file with Ctrl-Z.
    if text.last == 0x1a { text.removeLast() }
    if let nul = text.firstIndex(of: 0) {
      throw Problem(
        .badInput, "there is a NUL character, so the file is damaged or is not text; \(remedy)",
        line: text[..<nul].count { $0 == 10 } + 1)
    }
    if isUTF8(text[...]) { return text }
    let lines = text.split(separator: 10, omittingEmptySubsequences: false)
    if let good = lines.firstIndex(where: { $0.contains { $0 >= 0x80 } && isUTF8($0) }),
      let bad = lines.firstIndex(where: { !isUTF8($0) })
    {
      throw Problem(
        .badInput, "this line is not UTF-8, but line \(good + 1) is, so the file mixes two encodings; \(remedy)",
        line: bad + 1)
    }
    return try fromWindows1252(text)
  }

  private static func isUTF8(_ bytes: ArraySlice<UInt8>) -> Bool { String(validating: bytes, as: UTF8.self) != nil }

  private static func withPlainLineBreaks(_ bytes: [UInt8]) -> [UInt8] {
    guard bytes.contains(13) else { return bytes }
    return bytes.indices.compactMap { index in
      bytes[index] != 13 ? bytes[index] : index + 1 < bytes.count && bytes[index + 1] == 10 ? nil : 10
    }
  }

  private static func fromWindows1252(_ bytes: [UInt8]) throws(Problem) -> [UInt8] {
    var unread = bytes.count
    let text = [UInt8](unsafeUninitializedCapacity: 3 * bytes.count) { buffer, length in
      length = flipd_from_windows_1252(bytes, &unread, buffer.baseAddress, 3 * bytes.count)
    }
    guard unread == 0 else {
      throw Problem(
        .badInput, "this line is not UTF-8, UTF-16 or Windows-1252; \(remedy)", line: text.count { $0 == 10 } + 1)
    }
    return text
  }
}
