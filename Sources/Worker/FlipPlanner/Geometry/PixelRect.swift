/// Whole pixels of the screen, from `left` and `top` up to but not including `right` and `bottom`.
package struct PixelRect: Hashable, Sendable {
  package var left: Int
  package var top: Int
  package var right: Int
  package var bottom: Int

  static let empty = PixelRect(size: .zero)

  package init(left: Int, top: Int, right: Int, bottom: Int) {
    self.left = left
    self.top = top
    self.right = right
    self.bottom = bottom
  }

  package init(corner: SIMD2<Int> = .zero, size: SIMD2<Int>) {
    self.init(left: corner.x, top: corner.y, right: corner.x + size.x, bottom: corner.y + size.y)
  }

  /// The pixels that a polygon touches.
  init(around points: Polygon) {
    guard var low = points.first?.xy else {
      self = .empty
      return
    }
    var high = low
    for point in points {
      low = pointwiseMin(low, point.xy)
      high = pointwiseMax(high, point.xy)
    }
    // The slack keeps an edge that lies on a pixel's boundary from claiming the next pixel.
    low += SIMD2.boundarySlack
    high -= SIMD2.boundarySlack
    self.init(
      left: Int(flooring: low.x), top: Int(flooring: low.y),
      right: Int(flooring: high.x) + 1, bottom: Int(flooring: high.y) + 1)
  }

  package var width: Int { right - left }
  package var height: Int { bottom - top }
  package var isEmpty: Bool { right <= left || bottom <= top }
  package var pixelCount: Int { isEmpty ? 0 : width * height }
  /// The top left pixel.
  package var corner: SIMD2<Int> { SIMD2(left, top) }
  package var size: SIMD2<Int> { SIMD2(width, height) }
  var centre: ScreenPoint { Point(SIMD2(Double(left + right), Double(top + bottom)) / 2) }

  /// The same pixels where x and y have changed places, if `isTransposed` says that they have.
  package func transposed(if isTransposed: Bool) -> PixelRect {
    isTransposed ? PixelRect(left: top, top: left, right: bottom, bottom: right) : self
  }

  /// Lines that are positive inside it.
  var sides: [ScreenLine] { Shape(self).sides() }

  var polygon: Polygon {
    [
      Point(x: Double(left), y: Double(top)), Point(x: Double(right), y: Double(top)),
      Point(x: Double(right), y: Double(bottom)), Point(x: Double(left), y: Double(bottom)),
    ]
  }

  /// The same columns in other rows.
  func rows(from top: Int, to bottom: Int) -> PixelRect {
    PixelRect(left: left, top: top, right: right, bottom: bottom)
  }

  /// The same rows in other columns.
  func columns(from left: Int, to right: Int) -> PixelRect {
    PixelRect(left: left, top: top, right: right, bottom: bottom)
  }

  package func moved(by step: SIMD2<Int>) -> PixelRect { PixelRect(corner: corner &+ step, size: size) }

  func grown(by margin: Int) -> PixelRect {
    PixelRect(left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin)
  }

  package func intersection(_ other: PixelRect) -> PixelRect {
    PixelRect(
      left: max(left, other.left), top: max(top, other.top),
      right: min(right, other.right), bottom: min(bottom, other.bottom))
  }

  /// The least rectangle around both.
  func union(_ other: PixelRect) -> PixelRect {
    if isEmpty { return other }
    if other.isEmpty { return self }
    return PixelRect(
      left: min(left, other.left), top: min(top, other.top),
      right: max(right, other.right), bottom: max(bottom, other.bottom))
  }

  func overlaps(_ other: PixelRect) -> Bool { !intersection(other).isEmpty }
  func contains(_ other: PixelRect) -> Bool { intersection(other) == other }

  /// Visits what lies above, beside and below a rectangle that overlaps this one.
  func forEachPart(outside other: PixelRect, _ visit: (PixelRect) -> Void) {
    let hole = intersection(other)
    if top < hole.top { visit(rows(from: top, to: hole.top)) }
    if left < hole.left { visit(hole.columns(from: left, to: hole.left)) }
    if hole.right < right { visit(hole.columns(from: hole.right, to: right)) }
    if hole.bottom < bottom { visit(rows(from: hole.bottom, to: bottom)) }
  }

  /// Cuts the rectangle at every multiple of `width`, which is a power of two.
  func forEachCell(width: Int, _ visit: (PixelRect) -> Void) {
    var start = left
    while start < right {
      let end = min(start.nextMultiple(of: width), right)
      visit(columns(from: start, to: end))
      start = end
    }
  }
}
