/// Turns text as editors save it into UTF-8.
package enum TextDecoding {
  /// Drops a byte-order mark and converts UTF-16. Other bytes come back as they are.
  package static func utf8(from bytes: [UInt8]) -> [UInt8] {
    if bytes.starts(with: [0xef, 0xbb, 0xbf]) { return Array(bytes.dropFirst(3)) }
    if bytes.starts(with: [0xff, 0xfe]) { return utf16(bytes.dropFirst(2), bigEndian: false) }
    if bytes.starts(with: [0xfe, 0xff]) { return utf16(bytes.dropFirst(2), bigEndian: true) }
    // With no mark, UTF-16 shows in the zero halves of its ASCII characters. One stray NUL is only damage.
    let start = bytes.prefix(64)
    for parity in 0...1
    where start.indices.count(where: { $0 % 2 == parity && start[$0] == 0 }) > max(start.count / 8, 1) {
      return utf16(bytes[...], bigEndian: parity == 0)
    }
    return bytes
  }

  private static func utf16(_ bytes: ArraySlice<UInt8>, bigEndian: Bool) -> [UInt8] {
    let units = stride(from: bytes.startIndex, to: bytes.endIndex - 1, by: 2).map { index in
      let (first, second) = (UInt16(bytes[index]), UInt16(bytes[index + 1]))
      return bigEndian ? first << 8 | second : second << 8 | first
    }
    return Array(String(decoding: units, as: UTF16.self).utf8)
  }
}
