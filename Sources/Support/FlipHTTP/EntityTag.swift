import Hashing

/// A strong `ETag`: a digest of all that a file's bytes follow from.
package struct EntityTag: Hashable, Sendable {
  /// As it stands in a header, with its quotes.
  package let text: String

  package init(of parts: [String]) {
    // With its length before each part, no two lists run together to the same text.
    self.init(Digest(of: parts.map { "\($0.utf8.count):\($0)" }.joined()))
  }

  package init(_ digest: Digest) { text = "\"\(digest.hex)\"" }

  /// Whether an `If-Match` or `If-None-Match` header names it. A proxy may have marked it as weak.
  func isListed(in header: String?, evenAsWeak: Bool) -> Bool {
    let entries = header?.split { $0 == "," || $0.isWhitespace } ?? []
    return entries.contains { $0 == "*" || $0 == text || (evenAsWeak && $0 == "W/" + text) }
  }
}
