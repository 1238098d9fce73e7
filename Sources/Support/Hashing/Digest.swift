import CNettle

/// The first half of a SHA-256.
package struct Digest: Hashable, Sendable {
  private static let byteCount = MemoryLayout<UInt128>.size
  private static let hexDigits = 2 * byteCount

  private let value: UInt128

  package init(of bytes: [UInt8]) {
    var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_SIZE))
    flipd_sha256(bytes, bytes.count, &digest)
    value = digest.prefix(Self.byteCount).reduce(0) { $0 << 8 | UInt128($1) }
  }

  package init(of text: String) { self.init(of: Array(text.utf8)) }

  package init?(hex: String) {
    guard hex.utf8.count == Self.hexDigits, let value = UInt128(hex, radix: 16) else { return nil }
    self.value = value
  }

  package var hex: String {
    let digits = String(value, radix: 16)
    return String(repeating: "0", count: Self.hexDigits - digits.utf8.count) + digits
  }
}
