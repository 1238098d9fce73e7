import Glibc

/// A sheet that is rolled around a cylinder, at one time.
///
/// The sheet has a space of its own. Its x runs along the curve and its y along the cylinder's axis, and the sheet
/// touches the plane z = 0 where x is 0.
package struct Cylinder: Sendable {
  /// From the sheet's space to the parent's.
  package var matrix: Matrix4
  /// In radians for each point of length. Above 0, the sheet curves toward z.
  package var curvature: Double
  /// Whether the sheet stays flat where x is below 0, as a leaf does next to its spine.
  package var startsFlat: Bool

  package init(matrix: Matrix4, curvature: Double, startsFlat: Bool = false) {
    self.matrix = matrix
    self.curvature = curvature
    self.startsFlat = startsFlat
  }

  /// The radians by which the sheet has turned at a length along it.
  package func angle(at length: Double) -> Double { startsFlat && length < 0 ? 0 : length * curvature }

  /// The x and the z that a length along the sheet has come to.
  package func section(at length: Double) -> SIMD2<Double> {
    let half = angle(at: length) / 2
    guard half != 0 else { return [length, 0] }
    // This is the chord, which stays exact as the curvature nears 0.
    return SIMD2(cos(half), sin(half)) * (length * sin(half) / half)
  }

  /// Where a point of the flat sheet lies in the parent, in homogeneous coordinates.
  package func place(of point: SIMD2<Double>) -> SIMD4<Double> {
    let section = section(at: point.x)
    return matrix * SIMD4(section.x, point.y, section.y, 1)
  }

  /// The same surface, with its lengths measured from another place along it.
  package func measured(from length: Double) -> Cylinder {
    let section = section(at: length)
    let turn = Matrix4.rotation(about: .y, degrees: -angle(at: length) * 180 / .pi)
    return Cylinder(matrix: matrix * .translation([section.x, 0], z: section.y) * turn, curvature: curvature)
  }
}

/// A layer that bends, with all that its two sides show. It is a class so that a flat layer stays small.
package final class PosedBend: Sendable {
  /// A face on one side of the sheet.
  package struct Side: Sendable {
    /// As it would lie with no bend, at full opacity and with no shadow.
    package var layer: PosedLayer
    /// From the face's coordinates to the flat sheet's.
    package var toSheet: Matrix4
    /// Below 1 while it dissolves into another face on its side.
    package var share = 1.0

    /// Whether it is on the side toward which the sheet's z points.
    package var facesUp: Bool { toSheet.z.z > 0 }
  }

  package let cylinder: Cylinder
  package let shade: Double
  package let sides: [Side]

  package init(_ cylinder: Cylinder, shade: Double, sides: [Side]) {
    self.cylinder = cylinder
    self.shade = shade
    self.sides = sides
  }

  /// What a `shade` leaves of a point's colours. `cosine` is that of the angle between its normal and the parent's z.
  package static func brightness(shade: Double, cosine: Double) -> Double {
    guard cosine.isFinite else { return 1 }
    return 1 - shade * max(1 - cosine * cosine, 0).squareRoot()
  }
}
