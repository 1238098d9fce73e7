/// Turns text as editors save it into UTF-8.
package enum TextDecoding {
  /// The byte-order mark in UTF-8.
  package static let mark = Array("\u{feff}".utf8)
  private static let littleEndianMark: [UInt8] = [0xff, 0xfe]
  private static let bigEndianMark: [UInt8] = [0xfe, 0xff]
  /// A text with no mark is judged by this many bytes. It is UTF-16 if more than one in `bytesPerZero` is a zero half.
  private static let judgedBytes = 64
  private static let bytesPerZero = 8

  /// Drops a byte-order mark and converts UTF-16. Other bytes come back as they are.
  package static func utf8(from bytes: [UInt8]) -> [UInt8] {
    guard let transcoder = utf16Name(of: bytes).flatMap(Transcoder.init) else { return withoutMark(bytes) }
    var rest = bytes[...]
    var text = transcoder.convert(&rest)
    // Half of a surrogate pair spoils only itself.
    while rest.count >= MemoryLayout<UTF16.CodeUnit>.size {
      rest.removeFirst(MemoryLayout<UTF16.CodeUnit>.size)
      text += "\u{fffd}".utf8
      text += transcoder.convert(&rest)
    }
    return withoutMark(text)
  }

  /// UTF-8 text without the byte-order mark that it may start with.
  package static func withoutMark(_ text: [UInt8]) -> [UInt8] {
    text.starts(with: mark) ? Array(text.dropFirst(mark.count)) : text
  }

  /// Nil for text that is not UTF-16.
  private static func utf16Name(of bytes: [UInt8]) -> String? {
    if bytes.starts(with: mark) { return nil }
    if bytes.starts(with: littleEndianMark) { return "UTF-16LE" }
    if bytes.starts(with: bigEndianMark) { return "UTF-16BE" }
    // With no mark, UTF-16 shows in the zero halves of its ASCII characters. One stray NUL is only damage.
    let start = bytes.prefix(judgedBytes)
    let mostStrayZeros = max(start.count / bytesPerZero, 1)
    let zeros = start.indices.filter { start[$0] == 0 }
    let evenZeros = zeros.count { $0.isMultiple(of: 2) }
    if evenZeros > mostStrayZeros { return "UTF-16BE" }
    if zeros.count - evenZeros > mostStrayZeros { return "UTF-16LE" }
    return nil
  }
}
