import Glibc

/// A projective map of space. It acts on column vectors, so in `a * b` it is `b` that acts first, as in CSS.
package struct Matrix4: Equatable, Sendable {
  /// The columns: where the three axes and the origin go.
  package var x = SIMD4<Double>(1, 0, 0, 0)
  package var y = SIMD4<Double>(0, 1, 0, 0)
  package var z = SIMD4<Double>(0, 0, 1, 0)
  package var w = SIMD4<Double>(0, 0, 0, 1)

  package static let identity = Matrix4()

  /// From `m11, m12, … m44`.
  static func listed(_ m: [Double]) -> Matrix4 {
    guard m.count == 16 else { return identity }
    return Matrix4(x: SIMD4(m[0..<4]), y: SIMD4(m[4..<8]), z: SIMD4(m[8..<12]), w: SIMD4(m[12..<16]))
  }

  static func translation(_ offset: SIMD2<Double>, z: Double = 0) -> Matrix4 { Matrix4(w: [offset.x, offset.y, z, 1]) }
  static func scale(_ factor: SIMD2<Double>) -> Matrix4 { Matrix4(x: [factor.x, 0, 0, 0], y: [0, factor.y, 0, 0]) }
  static func perspective(_ distance: Double) -> Matrix4 { Matrix4(z: [0, 0, 1, -1 / distance]) }

  static func rotation(about axis: Face.Axis, degrees: Double) -> Matrix4 {
    let (s, c) = sineAndCosine(degrees: degrees)
    return axis == .x ? Matrix4(y: [0, c, s, 0], z: [0, -s, c, 0]) : Matrix4(x: [c, 0, -s, 0], z: [s, 0, c, 0])
  }

  static func rotationAboutZ(degrees: Double) -> Matrix4 {
    let (s, c) = sineAndCosine(degrees: degrees)
    return Matrix4(x: [c, s, 0, 0], y: [-s, c, 0, 0])
  }

  /// The same map, acting about `pivot` and not about the origin.
  func about(_ pivot: SIMD2<Double>) -> Matrix4 { .translation(pivot) * self * .translation(-pivot) }

  package static func * (matrix: Matrix4, v: SIMD4<Double>) -> SIMD4<Double> {
    let flat: SIMD4<Double> = matrix.x * v.x + matrix.y * v.y
    let deep: SIMD4<Double> = matrix.z * v.z + matrix.w * v.w
    return flat + deep
  }

  package static func * (a: Matrix4, b: Matrix4) -> Matrix4 { Matrix4(x: a * b.x, y: a * b.y, z: a * b.z, w: a * b.w) }

  /// How fast z rises along each of the three axes. Perspective leaves z alone, so for a map that only turns, this is the
  /// direction of the parent's z axis before the map.
  package var depthSlopes: SIMD3<Double> { SIMD3(x.z, y.z, z.z) }

  /// Turns the z axis round.
  static let reversingDepth = Matrix4(z: [0, 0, -1, 0])

  var hasPerspective: Bool { x.w != 0 || y.w != 0 || z.w != 0 }

  /// The viewer's place before the map, in homogeneous coordinates: the point that is sent infinitely far along z.
  /// Its z is positive when the viewer is in front of the plane z = 0.
  package var viewer: SIMD4<Double> {
    func minor(_ a: SIMD4<Double>, _ b: SIMD4<Double>, _ c: SIMD4<Double>) -> Double {
      a.x * (b.y * c.w - b.w * c.y) - b.x * (a.y * c.w - a.w * c.y) + c.x * (a.y * b.w - a.w * b.y)
    }
    let cofactors = SIMD4(minor(y, z, w), -minor(x, z, w), minor(x, y, w), -minor(x, y, z))
    // Dividing by the determinant's sign is what keeps a mirror from turning a layer over.
    return (cofactors * SIMD4(x.z, y.z, z.z, w.z)).sum() < 0 ? -cofactors : cofactors
  }

  /// Whether the viewer is behind the plane z = 0.
  package var showsReverse: Bool { viewer.z < 0 }
}

/// Exact at quarter turns, so that a layer that has turned all the way lies exactly flat.
func sineAndCosine(degrees: Double) -> (sine: Double, cosine: Double) {
  let turned = degrees.truncatingRemainder(dividingBy: 360)
  guard let quarters = Int(exactly: turned / 90) else { return (sin(turned * .pi / 180), cos(turned * .pi / 180)) }
  switch (quarters + 4) % 4 {
  case 0: return (0, 1)
  case 1: return (1, 0)
  case 2: return (0, -1)
  default: return (-1, 0)
  }
}

extension SIMD3<Double> {
  package var length: Double { (self * self).sum().squareRoot() }
}
