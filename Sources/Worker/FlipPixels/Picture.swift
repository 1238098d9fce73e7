/// A source of bitmaps at several levels of detail: part of an image or of a clip's frame, or a text.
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
  /// Whether it is shown only once, as a clip's frame is, and so is not worth caching when it is out of view.
  var isFleeting: Bool { get }
  /// Whether its pixels were chosen for the size at which it shows.
  var isMadeToMeasure: Bool { get }
  /// Its pixels to each unit in which the job measures it, along each axis.
  var pixelsPerUnit: SIMD2<Double> { get }
  /// The lowest level that can be decoded, which has the most pixels.
  var finestLevel: Int { get }

  /// The level that is decoded in order to get `level`. The levels between are its halvings.
  func decodedLevel(for level: Int) -> Int
  /// Throws when the file has changed or is damaged.
  func decode(level: Int) throws -> Bitmap
}

/// A picture of which a part can be decoded by itself, so that a huge level need never be whole in memory.
package protocol DivisiblePicture: Picture {
  /// `part` is in the level's pixels, and lies inside it.
  func decode(level: Int, part: PixelBox) throws -> Bitmap
}

extension Picture {
  package var isFleeting: Bool { false }
  package var isMadeToMeasure: Bool { false }
  package var pixelsPerUnit: SIMD2<Double> { .one }

  /// The size of a level, which may be halved more often along one axis than the other.
  package func pixels(at level: SIMD2<Int>) -> SIMD2<Int> {
    SIMD2<Int>(pointwiseMax((size / level.powerOfTwo).rounded(.up), .one))
  }

  /// The finest level of a vector picture that fits the limits on a bitmap's pixels and sides.
  package var finestAffordableLevel: Int {
    let mostPixels = 40e6
    // Cairo's surfaces end at 32,767.
    let longestSide = 32_000.0
    let finestOfAll = -12
    var level = finestOfAll
    while true {
      let size = SIMD2<Double>(pixels(at: [level, level]))
      if size.x * size.y <= mostPixels, size.max() <= longestSide { return level }
      level += 1
    }
  }
}

extension SIMD2<Int> {
  /// Two to the power of each. For a level, that is the size of its pixels.
  package var powerOfTwo: SIMD2<Double> {
    SIMD2<Double>(Double(sign: .plus, exponent: x, significand: 1), Double(sign: .plus, exponent: y, significand: 1))
  }
}
