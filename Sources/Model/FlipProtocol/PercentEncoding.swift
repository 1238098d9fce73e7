extension String {
  /// The text with all but letters, digits and `-._~` percent-encoded, for a URL or a header.
  package var percentEncoded: String {
    // Foundation's `addingPercentEncoding` is not in FoundationEssentials, and the rest of Foundation loads ICU.
    var encoded = ""
    for byte in utf8 {
      switch Unicode.Scalar(byte) {
      case "a"..."z", "A"..."Z", "0"..."9", "-", ".", "_", "~": encoded.unicodeScalars.append(Unicode.Scalar(byte))
      default: encoded += (byte < 0x10 ? "%0" : "%") + String(byte, radix: 16, uppercase: true)
      }
    }
    return encoded
  }
}
