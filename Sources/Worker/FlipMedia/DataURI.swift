import CMedia
import FlipProtocol

/// Reads `data:` URIs by RFC 2397, and as browsers do: with line breaks, without padding, or with a bare `%`.
enum DataURI {
  /// Base64 has this many letters for every three bytes.
  private static let lettersInGroup = 4
  private static let padding = UInt8(ascii: "=")

  /// The bytes that it carries. Throws a `Problem` if it is malformed.
  static func contents(of uri: String) throws -> [UInt8] {
    let all = Array(uri.utf8)
    guard let comma = all.firstIndex(of: UInt8(ascii: ",")) else {
      throw Problem(.badInput, "has no comma; write it as data:image/png;base64,…")
    }
    let mediaType = String(decoding: all[..<comma], as: UTF8.self).lowercased()
    let payload = percentDecoded(all[(comma + 1)...])
    return mediaType.hasSuffix(";base64") ? try base64Decoded(payload) : payload
  }

  /// libxml2 keeps a percent sign that starts no escape, as in an SVG's `width="100%"`. GLib and Foundation refuse it.
  private static func percentDecoded(_ text: ArraySlice<UInt8>) -> [UInt8] {
    guard text.contains(UInt8(ascii: "%")) else { return Array(text) }
    // libxml2 gives no length, and `%00` decodes to a zero. In a buffer with no zero of its own, the last is the end.
    var bytes = [UInt8](repeating: .max, count: text.count + 1)
    text.withUnsafeBytes { text in
      _ = xmlURIUnescapeString(text.bindMemory(to: CChar.self).baseAddress, Int32(clamping: text.count), &bytes)
    }
    return Array(bytes[..<(bytes.lastIndex(of: 0) ?? 0)])
  }

  private static func base64Decoded(_ text: [UInt8]) throws -> [UInt8] {
    var letters = try standardLetters(of: text)
    guard letters.count > 1 else { return [] }
    while !letters.count.isMultiple(of: lettersInGroup) { letters.append(padding) }
    // GLib takes a C string.
    letters.append(0)
    var length: gsize = 0
    letters.withUnsafeMutableBytes { _ = g_base64_decode_inplace($0.bindMemory(to: CChar.self).baseAddress, &length) }
    return Array(letters.prefix(Int(length)))
  }

  /// Drops spaces and padding, and accepts the alphabet for URLs too. GLib would skip a wrong letter without a word.
  private static func standardLetters(of text: [UInt8]) throws -> [UInt8] {
    var letters = text.filter { $0 > UInt8(ascii: " ") && $0 != padding }
    for index in letters.indices {
      switch Unicode.Scalar(letters[index]) {
      case "A"..."Z", "a"..."z", "0"..."9", "+", "/": break
      case "-": letters[index] = UInt8(ascii: "+")
      case "_": letters[index] = UInt8(ascii: "/")
      default: throw Problem(.badInput, "is not valid base64; encode the file again")
      }
    }
    return letters
  }
}
