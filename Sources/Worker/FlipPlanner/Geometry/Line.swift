/// A linear function of a point, `a·x + b·y + c`. As a boundary, it keeps the side on which it is positive.
struct Line<Space>: Hashable {
  /// `a`, `b` and `c`.
  var terms: SIMD3<Double>

  init(terms: SIMD3<Double>) { self.terms = terms }
  init(_ a: Double, _ b: Double, _ c: Double) { terms = SIMD3(a, b, c) }

  /// A boundary that keeps everything.
  static var everywhere: Line { Line(0, 0, 1) }
  /// A boundary that keeps nothing.
  static var nowhere: Line { Line(0, 0, -1) }

  var a: Double { terms.x }
  var b: Double { terms.y }
  var c: Double { terms.z }

  /// The direction in which the value rises.
  var normal: SIMD2<Double> { SIMD2(a, b) }

  func value(at point: Point<Space>) -> Double { a * point.x + b * point.y + c }

  /// Scaled so that its value is a distance. A line at infinity gives a huge constant, so that nothing is divided by
  /// zero.
  var normalized: Line {
    let infinitelyFar = 1e12
    let length = normal.length
    guard length > abs(c) * (1 / infinitelyFar) else { return Line(0, 0, c > 0 ? infinitelyFar : -infinitelyFar) }
    return Line(terms: terms / length)
  }

  /// The same line, for points that are measured from `origin`.
  func measured(from origin: Point<Space>) -> Line { Line(a, b, value(at: origin)) }

  /// The boundary moved outward by this distance.
  func pushedOut(by distance: Double) -> Line { Line(a, b, c + distance) }

  /// The same line where x and y have changed places.
  var transposed: Line { Line(b, a, c) }

  static prefix func - (line: Line) -> Line { Line(terms: -line.terms) }
  static func - (first: Line, second: Line) -> Line { Line(terms: first.terms - second.terms) }
}
