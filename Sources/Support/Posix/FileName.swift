import Glibc

/// Carries a file's name through a `String`, although the name may be any bytes and a `String` is always Unicode.
///
/// Each byte that is not part of valid UTF-8 stands as a private-use character, U+10FE80 to U+10FEFF. Every name that
/// comes from the system or goes to it passes through here.
package enum FileName {
  private static let standInBase: UInt32 = 0x10FE00
  private static let standIns = (standInBase + 0x80)...(standInBase + 0xFF)
  private static let longestCharacter = 4

  /// Whether the name's real bytes are UTF-8.
  package static func isUTF8(_ name: String) -> Bool { !name.unicodeScalars.contains { standIns.contains($0.value) } }

  /// The name with `\xE9` for each byte that is not UTF-8.
  package static func spelledOut(_ name: String) -> String {
    name.unicodeScalars.map { scalar in
      guard standIns.contains(scalar.value) else { return String(scalar) }
      return "\\x" + String(scalar.value - standInBase, radix: 16, uppercase: true)
    }.joined()
  }

  /// The name as the system knows it.
  package static func bytes(_ name: String) -> [UInt8] {
    if isUTF8(name) { return Array(name.utf8) }
    return name.unicodeScalars.flatMap { scalar in
      standIns.contains(scalar.value) ? [UInt8(scalar.value - standInBase)] : Array(scalar.utf8)
    }
  }

  /// The same, for a C function.
  package static func cString(_ name: String) -> [CChar] {
    if name.utf8.allSatisfy(UTF8.isASCII) { return Array(name.utf8CString) }
    return bytes(name).map { CChar(truncatingIfNeeded: $0) } + [0]
  }

  static func text(_ name: UnsafePointer<CChar>) -> String {
    text(bytes: Array(UnsafeRawBufferPointer(start: name, count: strlen(name))))
  }

  static func text(bytes: [UInt8]) -> String {
    if let text = plainText(bytes[...]) { return text }
    var text = ""
    var rest = bytes[...]
    while let byte = rest.first {
      if let character = firstCharacter(of: rest) {
        text += character
        rest = rest.dropFirst(character.utf8.count)
      } else {
        if let standIn = Unicode.Scalar(standInBase + UInt32(byte)) { text.unicodeScalars.append(standIn) }
        rest = rest.dropFirst()
      }
    }
    return text
  }

  private static func firstCharacter(of bytes: ArraySlice<UInt8>) -> String? {
    (1...longestCharacter).lazy.compactMap { plainText(bytes.prefix($0)) }.first
  }

  /// Nil for bytes that are not UTF-8, or that would be mistaken for stand-ins.
  private static func plainText(_ bytes: ArraySlice<UInt8>) -> String? {
    String(validating: bytes, as: UTF8.self).flatMap { isUTF8($0) ? $0 : nil }
  }
}
