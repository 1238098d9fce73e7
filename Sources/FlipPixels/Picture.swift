/// Something that can be had as a pyramid of bitmaps: part of an image, or a text.
///
/// A pixel of level `n` covers exactly 2ⁿ × 2ⁿ pixels of level 0, counted from the top left.
package protocol Picture: AnyObject {
  /// Two pictures with one key have the same pixels.
  var key: String { get }
  /// In pixels of level 0.
  var size: SIMD2<Double> { get }
  var isOpaque: Bool { get }
  /// Whether each level is drawn from outlines. Such a picture has levels below 0.
  var isVector: Bool { get }
  var finestLevel: Int { get }

  /// The level that is decoded in order to get `level`. The levels between are its halvings.
  func decodedLevel(for level: Int) -> Int
  func decode(level: Int) throws -> Bitmap
}

extension Picture {
  /// The size of a level, which may be halved more often along one axis than the other.
  package func pixels(at level: SIMD2<Int>) -> SIMD2<Int> {
    SIMD2<Int>(pointwiseMax((size / level.powerOfTwo).rounded(.up), .one))
  }

  /// The finest level of a vector picture that stays within a sane amount of memory.
  package var finestAffordableLevel: Int {
    var level = -12
    while true {
      let size = SIMD2<Double>(pixels(at: [level, level]))
      if size.x * size.y <= 40e6, size.max() <= 32_000 { return level }
      level += 1
    }
  }
}

extension SIMD2<Int> {
  package var powerOfTwo: SIMD2<Double> {
    SIMD2<Double>(Double(sign: .plus, exponent: x, significand: 1), Double(sign: .plus, exponent: y, significand: 1))
  }
}
