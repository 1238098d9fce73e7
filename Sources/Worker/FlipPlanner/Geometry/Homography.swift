import FlipScene

/// A projective map from one plane to another. In `a * b` it is `b` that acts first.
struct Homography<From, To>: Hashable {
  /// The rows: a point goes to (u ÷ w, v ÷ w). Where `w` is not positive, a point is behind the viewer.
  var u = Line<From>(1, 0, 0)
  var v = Line<From>(0, 1, 0)
  var w = Line<From>(0, 0, 1)

  static func scale(_ factor: SIMD2<Double>, then offset: SIMD2<Double> = .zero) -> Homography {
    Homography(u: Line(factor.x, 0, offset.x), v: Line(0, factor.y, offset.y))
  }

  static func translation(_ offset: SIMD2<Double>) -> Homography { scale(.one, then: offset) }

  /// Swaps x and y.
  static var transposition: Homography { Homography(u: Line(0, 1, 0), v: Line(1, 0, 0)) }

  /// The same map where x and y have changed places, in both planes.
  var transposed: Homography { Homography(u: v.transposed, v: u.transposed, w: w.transposed) }

  /// A line of the target plane, expressed in the source plane.
  func pullBack(_ line: Line<To>) -> Line<From> {
    let ofU: SIMD3<Double> = u.terms * line.a
    let ofV: SIMD3<Double> = v.terms * line.b
    let ofW: SIMD3<Double> = w.terms * line.c
    return Line(terms: ofU + ofV + ofW)
  }

  static func * <Between>(second: Homography<Between, To>, first: Homography<From, Between>) -> Homography {
    Homography(u: first.pullBack(second.u), v: first.pullBack(second.v), w: first.pullBack(second.w))
  }

  /// The same map, with results that are measured from `origin`.
  func measuring(from origin: SIMD2<Double>) -> Homography { Homography<To, To>.translation(-origin) * self }

  func apply(to point: Point<From>) -> Point<To> {
    Point(SIMD2(u.value(at: point), v.value(at: point)) / w.value(at: point))
  }

  /// Nil when the plane is seen exactly edge-on, or has shrunk to nothing.
  var inverse: Homography<To, From>? {
    func cross(_ p: Line<From>, _ q: Line<From>) -> SIMD3<Double> {
      SIMD3(p.b * q.c - p.c * q.b, p.c * q.a - p.a * q.c, p.a * q.b - p.b * q.a)
    }
    let first = cross(v, w)
    let second = cross(w, u)
    let third = cross(u, v)
    let scale = 1 / (first * u.terms).sum()
    guard ((first + second + third).sum() * scale).isFinite else { return nil }
    func row(_ index: Int) -> Line<To> { Line(terms: SIMD3(first[index], second[index], third[index]) * scale) }
    return Homography<To, From>(u: row(0), v: row(1), w: row(2))
  }

  var isAffine: Bool { w.a == 0 && w.b == 0 }
  var isAxisAligned: Bool { isAffine && u.b == 0 && v.a == 0 }

  /// Whether it takes each row to a row, with even steps along it.
  var keepsRows: Bool {
    let negligibleShare = 1e-9
    return abs(w.a) <= abs(w.b) * negligibleShare && abs(v.a) <= abs(u.a) * negligibleShare
  }

  /// Whether it moves pixels onto pixels, one to one.
  var isWholeShift: Bool {
    let negligibleStretch = 1e-8
    let scale = SIMD2(u.a, v.b) / w.c
    let shift = SIMD2(u.c, v.c) / w.c
    return isAxisAligned && (scale - 1).magnitude.max() < negligibleStretch && shift.isWhole
  }

  /// The affine map that agrees with this one near `point`.
  func tangent(at point: Point<From>) -> Tangent<To> {
    // A point behind the viewer is taken to lie just in front, so that nothing is divided by zero.
    let leastDepth = 1e-300
    let scale = 1 / max(w.value(at: point), leastDepth)
    let place = SIMD2(u.value(at: point), v.value(at: point)) * scale
    return Tangent(
      place: Point(place),
      across: (SIMD2(u.a, v.a) - place * w.a) * scale,
      down: (SIMD2(u.b, v.b) - place * w.b) * scale,
      bend: w.normal * scale)
  }
}

extension Homography where From == LayerSpace, To == LayerSpace {
  /// What a layer's matrix does to its plane, once the result is flattened into its parent's.
  init(flattening m: Matrix4) {
    self.init(u: Line(m.x.x, m.y.x, m.w.x), v: Line(m.x.y, m.y.y, m.w.y), w: Line(m.x.w, m.y.w, m.w.w))
  }
}

/// Where a map takes a point, and how that place moves for a step across and a step down.
struct Tangent<Space> {
  var place: Point<Space>
  var across: SIMD2<Double>
  var down: SIMD2<Double>
  /// The share by which the scale changes in one step, along each axis.
  var bend: SIMD2<Double>
}

typealias ScreenToLayer = Homography<ScreenSpace, LayerSpace>
typealias ScreenToSource = Homography<ScreenSpace, SourceSpace>
typealias LayerToSource = Homography<LayerSpace, SourceSpace>
