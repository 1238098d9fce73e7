import Glibc

extension [UInt8] {
  /// Whether two arrays have the same bytes in a range that both hold. It is many times as fast as comparing slices.
  package func matches(_ other: [UInt8], in range: Range<Int>) -> Bool {
    self[range].withUnsafeBytes { own in
      other[range].withUnsafeBytes { others in
        guard let ownStart = own.baseAddress, let othersStart = others.baseAddress else { return true }
        return memcmp(ownStart, othersStart, range.count) == 0
      }
    }
  }
}
