extension Int {
  /// Further from zero than any pixel, and near enough that sums and products of a few cannot overflow.
  static let farAway = 1_000_000

  /// Rounds down. It is safe for any number: those beyond `farAway` stop there, and NaN counts as far below zero.
  init(flooring value: Double) {
    let limit = Double(Self.farAway)
    self = value > -limit ? Int(Swift.min(value, limit).rounded(.down)) : -Self.farAway
  }

  /// The multiple of `step` at or below this number. `step` is a power of two.
  func roundedDown(toMultipleOf step: Int) -> Int { self & -step }

  /// The first multiple of `step` above this number. `step` is a power of two.
  func nextMultiple(of step: Int) -> Int { roundedDown(toMultipleOf: step) + step }
}

extension Comparable {
  func clamped(from low: Self, to high: Self) -> Self { min(max(self, low), high) }
}

extension SIMD2 {
  /// With x and y swapped if `isTransposed` says so.
  @inlinable package func transposed(if isTransposed: Bool) -> Self { isTransposed ? Self(y, x) : self }
}

extension SIMD2<Double> {
  /// A place that is nearer than this many pixels to a pixel's boundary counts as lying on it.
  static let boundarySlack = 1e-4

  var magnitude: SIMD2<Double> { SIMD2(abs(x), abs(y)) }
  var length: Double { (x * x + y * y).squareRoot() }
  /// With a length of 1, unless it has none.
  var direction: SIMD2<Double> { length > 0 ? self / length : .zero }
  var isWhole: Bool { (self - rounded(.toNearestOrEven)).magnitude.max() < Self.boundarySlack }
}

/// Premultiplied red, green, blue and alpha, each from 0 to 1. A tint, which multiplies a colour, has this form too.
package typealias RGBA = SIMD4<Double>

extension RGBA {
  var alpha: Double { w }
}

extension RGBA {
  static let black = RGBA(0, 0, 0, 1)
}
