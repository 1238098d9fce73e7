import CService

/// A strong `ETag`: half of the SHA-256 of all that a file's bytes follow from.
struct EntityTag: Hashable, Sendable {
  private static let byteCount = MemoryLayout<UInt128>.size

  /// As it stands in a header, with its quotes.
  let text: String

  init(of parts: [String]) { self.init(of: parts.map { Array($0.utf8) }) }

  init(of parts: [[UInt8]]) {
    var context = sha256_ctx()
    nettle_sha256_init(&context)
    for part in parts {
      // With its length before each part, no two lists run together to the same bytes.
      let length = Array("\(part.count):".utf8)
      nettle_sha256_update(&context, length.count, length)
      nettle_sha256_update(&context, part.count, part)
    }
    var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_SIZE))
    flipd_end_sha256(&context, &digest)
    let number: UInt128 = digest.prefix(Self.byteCount).reduce(0) { $0 << 8 | UInt128($1) }
    text = "\"\(String(number, radix: 16))\""
  }

  /// Whether an `If-Match` or `If-None-Match` header names it. A proxy may have marked it as weak.
  func isListed(in header: String?, evenAsWeak: Bool) -> Bool {
    let entries = header?.split { $0 == "," || $0.isWhitespace } ?? []
    return entries.contains { $0 == "*" || $0 == text || (evenAsWeak && $0 == "W/" + text) }
  }
}
