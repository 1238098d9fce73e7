extension String {
  /// Without the white space at its ends, including the invisible kinds that come with pasted text.
  package var trimmed: String {
    let scalars = unicodeScalars
    guard let first = scalars.firstIndex(where: \.isContent), let last = scalars.lastIndex(where: \.isContent) else {
      return ""
    }
    return String(scalars[first...last])
  }

  package var isBlank: Bool { !unicodeScalars.contains(where: \.isContent) }
}

extension Unicode.Scalar {
  fileprivate var isContent: Bool { !properties.isWhitespace && self != "\u{200b}" && self != "\u{feff}" }
}
