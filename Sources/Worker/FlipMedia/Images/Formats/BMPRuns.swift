/// Follows the run-length code of a BMP, whose header need not give its length.
enum BMPRuns {
  /// The second byte of a pair whose first is zero. Any greater one counts pixels that are given as they are.
  private static let endOfRow = 0
  private static let endOfPicture = 1
  private static let jump = 2
  /// Pixels that are given as they are come padded to a multiple of this many bits.
  private static let wordBits = 16

  /// Whether the code reaches its end mark or the picture's last pixel. `depth` is in bits.
  static func areWhole(_ code: ArraySlice<UInt8>, size: SIMD2<Int>, depth: Int) -> Bool {
    var rest = code
    var place = SIMD2<Int>.zero
    while place.y < size.y - 1 || (place.y == size.y - 1 && place.x < size.x) {
      guard let count = rest.popFirst().map(Int.init), let value = rest.popFirst().map(Int.init) else { return false }
      switch value {
      case _ where count > 0: place.x += count
      case endOfRow: place = [0, place.y + 1]
      case endOfPicture: return true
      case jump:
        guard let right = rest.popFirst(), let up = rest.popFirst() else { return false }
        place &+= [Int(right), Int(up)]
      default:
        let words = (value * depth + wordBits - 1) / wordBits
        let length = words * wordBits / UInt8.bitWidth
        guard rest.count >= length else { return false }
        rest.removeFirst(length)
        place.x += value
      }
    }
    return true
  }
}
