import FlipJSON

/// The parameters of a header such as `form-data; name="job"`, by their lower-case names.
struct HeaderParameters {
  private var values: [String: String] = [:]

  init(_ header: String) {
    var rest = header.unicodeScalars.drop { $0 != ";" }
    while rest.popFirst() != nil {
      let name = rest.prefix { $0 != "=" && $0 != ";" }
      rest = rest[name.endIndex...]
      guard rest.first == "=" else { continue }
      rest = rest.dropFirst().drop(while: \.properties.isWhitespace)
      let value = rest.first == "\"" ? Self.takeQuoted(from: &rest) : String(rest.prefix { $0 != ";" }).trimmed
      values[String(name).trimmed.lowercased()] = value
      rest = rest.drop { $0 != ";" }
    }
  }

  subscript(name: String) -> String? { values[name] }

  /// A backslash escapes only a quote or another backslash, since browsers send a name's own backslashes as they are.
  private static func takeQuoted(from rest: inout Substring.UnicodeScalarView) -> String {
    var value = ""
    rest.removeFirst()
    while let next = rest.popFirst(), next != "\"" {
      let isEscape = next == "\\" && (rest.first == "\"" || rest.first == "\\")
      value.unicodeScalars.append(isEscape ? rest.removeFirst() : next)
    }
    return value
  }
}
