import FlipScene

/// A linear function of a point, `x·a + y·b + c`. As a boundary, it keeps the side on which it is positive.
typealias Line = SIMD3<Double>

extension Line {
  func value(at point: SIMD2<Double>) -> Double { x * point.x + y * point.y + z }

  /// Scaled so that its value is a distance. A line at infinity is far from everything.
  var normalized: Line {
    let length = (x * x + y * y).squareRoot()
    return length > abs(z) * 1e-12 ? self / length : Line(0, 0, z > 0 ? 1e12 : -1e12)
  }

  /// The same line, for points that are measured from `origin`.
  func measured(from origin: SIMD2<Double>) -> Line { Line(x, y, value(at: origin)) }
  func pushedOut(by distance: Double) -> Line { Line(x, y, z + distance) }
}

/// A projective map of the plane. In `a * b` it is `b` that acts first.
struct Homography: Equatable {
  /// The rows: a point goes to (u ÷ w, v ÷ w).
  var u = Line(1, 0, 0)
  var v = Line(0, 1, 0)
  var w = Line(0, 0, 1)

  static func scale(_ factor: SIMD2<Double>, then offset: SIMD2<Double> = .zero) -> Homography {
    Homography(u: [factor.x, 0, offset.x], v: [0, factor.y, offset.y])
  }

  /// Swaps x and y.
  static let transposition = Homography(u: [0, 1, 0], v: [1, 0, 0])

  static func translation(_ offset: SIMD2<Double>) -> Homography { scale(.one, then: offset) }

  /// What a map of space does to the plane z = 0, once the result is flattened.
  static func flattening(_ m: Matrix4) -> Homography {
    Homography(u: [m.x.x, m.y.x, m.w.x], v: [m.x.y, m.y.y, m.w.y], w: [m.x.w, m.y.w, m.w.w])
  }

  /// The function `line` of the map's results, as a function of its arguments.
  func pullBack(_ line: Line) -> Line {
    let (a, b, c): (Line, Line, Line) = (u * line.x, v * line.y, w * line.z)
    return a + b + c
  }

  static func * (a: Homography, b: Homography) -> Homography {
    Homography(u: b.pullBack(a.u), v: b.pullBack(a.v), w: b.pullBack(a.w))
  }

  func apply(to point: SIMD2<Double>) -> SIMD2<Double> {
    SIMD2(u.value(at: point), v.value(at: point)) / w.value(at: point)
  }

  /// Nil when the plane is seen exactly edge-on, or has shrunk to nothing.
  var inverse: Homography? {
    func cross(_ a: Line, _ b: Line) -> Line {
      Line(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
    }
    let (a, b, c) = (cross(v, w), cross(w, u), cross(u, v))
    let scale = 1 / (a * u).sum()
    guard ((a + b + c).sum() * scale).isFinite else { return nil }
    return Homography(u: Line(a.x, b.x, c.x) * scale, v: Line(a.y, b.y, c.y) * scale, w: Line(a.z, b.z, c.z) * scale)
  }

  var isAffine: Bool { w.x == 0 && w.y == 0 }
  var isAxisAligned: Bool { isAffine && u.y == 0 && v.x == 0 }

  /// Whether it takes each row to a row, with even steps along it.
  var keepsRows: Bool { abs(w.x) <= abs(w.y) * 1e-9 && abs(v.x) <= abs(u.x) * 1e-9 }

  /// Whether it moves pixels onto pixels, one to one.
  var isWholeShift: Bool {
    let (scale, shift) = (SIMD2(u.x, v.y) / w.z, SIMD2(u.z, v.z) / w.z)
    return isAxisAligned && (scale - 1).magnitude.max() < 1e-8 && shift.isWhole
  }

  /// Where a point goes, and how that place moves for a step across and a step down.
  func tangent(at point: SIMD2<Double>) -> Tangent {
    let scale = 1 / max(w.value(at: point), 1e-300)
    let place = SIMD2(u.value(at: point), v.value(at: point)) * scale
    return Tangent(
      place: place, across: (SIMD2(u.x, v.x) - place * w.x) * scale, down: (SIMD2(u.y, v.y) - place * w.y) * scale,
      bend: SIMD2(w.x, w.y) * scale)
  }
}

struct Tangent {
  var place: SIMD2<Double>
  var across: SIMD2<Double>
  var down: SIMD2<Double>
  /// The share by which the scale changes in one step, along each axis.
  var bend: SIMD2<Double>
}

extension SIMD2 {
  var transposed: Self { Self(y, x) }
}

extension SIMD2<Double> {
  var magnitude: SIMD2<Double> { SIMD2(abs(x), abs(y)) }
  var length: Double { (x * x + y * y).squareRoot() }
  var isWhole: Bool { (self - rounded(.toNearestOrEven)).magnitude.max() < 1e-4 }
}
