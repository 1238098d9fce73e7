/// Whole pixels, from `left` and `top` up to but not including `right` and `bottom`.
struct PixelRect: Equatable {
  var left: Int
  var top: Int
  var right: Int
  var bottom: Int

  static let empty = PixelRect(size: .zero)

  init(left: Int, top: Int, right: Int, bottom: Int) {
    (self.left, self.top, self.right, self.bottom) = (left, top, right, bottom)
  }

  init(size: SIMD2<Int>) { self.init(left: 0, top: 0, right: size.x, bottom: size.y) }

  /// The pixels that a polygon touches.
  init(around points: [SIMD2<Double>]) {
    guard var low = points.first else {
      self = .empty
      return
    }
    var high = low
    for point in points { (low, high) = (pointwiseMin(low, point), pointwiseMax(high, point)) }
    // The slack keeps an edge that lies on a pixel's boundary from claiming the next pixel.
    self.init(
      left: Self.floor(low.x + 1e-4), top: Self.floor(low.y + 1e-4), right: Self.floor(high.x - 1e-4) + 1,
      bottom: Self.floor(high.y - 1e-4) + 1)
  }

  /// Safe for any number, NaN too.
  static func floor(_ value: Double) -> Int { value > -1e6 ? Int(min(value, 1e6).rounded(.down)) : -1_000_000 }

  var width: Int { right - left }
  var height: Int { bottom - top }
  var isEmpty: Bool { right <= left || bottom <= top }
  var pixelCount: Int { isEmpty ? 0 : width * height }
  var corner: SIMD2<Int> { [left, top] }
  var size: SIMD2<Int> { [width, height] }
  var transposed: PixelRect { PixelRect(left: top, top: left, right: bottom, bottom: right) }
  var centre: SIMD2<Double> { SIMD2(Double(left + right), Double(top + bottom)) / 2 }

  var polygon: [SIMD2<Double>] {
    let (low, high) = (SIMD2<Double>(corner), SIMD2(Double(right), Double(bottom)))
    return [low, [high.x, low.y], high, [low.x, high.y]]
  }

  func intersection(_ other: PixelRect) -> PixelRect {
    PixelRect(
      left: max(left, other.left), top: max(top, other.top), right: min(right, other.right),
      bottom: min(bottom, other.bottom))
  }

  func overlaps(_ other: PixelRect) -> Bool { !intersection(other).isEmpty }
  func contains(_ other: PixelRect) -> Bool { intersection(other) == other }

  /// Visits what lies above, beside and below a rectangle that overlaps this one.
  func forEachPart(outside other: PixelRect, _ visit: (PixelRect) throws -> Void) rethrows {
    let hole = intersection(other)
    if top < hole.top { try visit(PixelRect(left: left, top: top, right: right, bottom: hole.top)) }
    if left < hole.left { try visit(PixelRect(left: left, top: hole.top, right: hole.left, bottom: hole.bottom)) }
    if hole.right < right { try visit(PixelRect(left: hole.right, top: hole.top, right: right, bottom: hole.bottom)) }
    if hole.bottom < bottom { try visit(PixelRect(left: left, top: hole.bottom, right: right, bottom: bottom)) }
  }

  func moved(by step: SIMD2<Int>) -> PixelRect {
    PixelRect(left: left + step.x, top: top + step.y, right: right + step.x, bottom: bottom + step.y)
  }

  func grown(by margin: Int) -> PixelRect {
    PixelRect(left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin)
  }

  func union(_ other: PixelRect) -> PixelRect {
    if isEmpty || other.isEmpty { return isEmpty ? other : self }
    return PixelRect(
      left: min(left, other.left), top: min(top, other.top), right: max(right, other.right),
      bottom: max(bottom, other.bottom))
  }
}

extension [SIMD2<Double>] {
  /// The part of a convex polygon on the positive side of a line.
  func clipped(by line: Line) -> [SIMD2<Double>] {
    guard var previous = last, !allSatisfy({ line.value(at: $0) >= 0 }) else { return self }
    var kept: [SIMD2<Double>] = []
    kept.reserveCapacity(count + 1)
    for point in self {
      let (before, now) = (line.value(at: previous), line.value(at: point))
      if (before < 0 && now >= 0) || (before >= 0 && now < 0) {
        kept.append(previous + (point - previous) * (before / (before - now)))
      }
      if now >= 0 { kept.append(point) }
      previous = point
    }
    return kept
  }
}
