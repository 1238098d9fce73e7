import FlipScene
import Glibc

/// Lengths on a bent sheet: x along its curve, and y along its axis.
enum SheetSpace {}

/// One side of a bent sheet as the screen sees it. `bend.frag` does for each pixel what `tangent(at:)` does here.
///
/// A *ruling* is a line of the sheet along the cylinder's axis, which stays straight on the screen. A pixel and the axis
/// span a plane that cuts the cylinder's cross-section in a line, A·x + B·z + C = 0, whose three terms are linear in the
/// pixel. With u = tan(θ ÷ 2) ÷ k for half the curvature k, the rulings on that line solve
///
///     k (B + k C) u² + A u + C = 0
///
/// This stays exact as the sheet flattens. The viewer sees one side of the sheet at one solution, and the other side at the
/// other. The terms have the sign that makes this side's solution the one at which the left side rises.
struct CylinderView: Hashable {
  /// Where the three axes and the origin of the sheet's space go on the screen, in homogeneous coordinates.
  let along: SIMD3<Double>
  let axis: SIMD3<Double>
  let normal: SIMD3<Double>
  let touching: SIMD3<Double>
  /// A, B and C.
  let terms: [ScreenLine]
  let curvature: Double
  let startsFlat: Bool
  /// In the sheet's space.
  private let viewer: SIMD4<Double>
  /// 1 for the side toward which the sheet's z points, and −1 for the other.
  private let side: Double

  /// `toScreen` is that of the plane that holds the sheet.
  init(_ cylinder: Cylinder, facingUp: Bool, toScreen: Homography<LayerSpace, ScreenSpace>) {
    func project(_ column: SIMD4<Double>) -> SIMD3<Double> {
      let flat = SIMD3(column.x, column.y, column.w)
      return SIMD3((toScreen.u.terms * flat).sum(), (toScreen.v.terms * flat).sum(), (toScreen.w.terms * flat).sum())
    }
    let matrix = cylinder.matrix
    let columns = [matrix.x, matrix.y, matrix.z, matrix.w].map(project)
    (along, axis, normal, touching) = (columns[0], columns[1], columns[2], columns[3])
    curvature = cylinder.curvature
    startsFlat = cylinder.startsFlat
    side = facingUp ? 1 : -1
    viewer = matrix.viewer

    let crossings = [along, normal, touching].map(axis.cross)
    // These are the viewer's x, z and w again, but for a factor whose sign tells whether the screen is mirrored.
    let minors = SIMD3((crossings[1] * touching).sum(), -(crossings[0] * touching).sum(), (crossings[0] * normal).sum())
    let isMirrored = (minors * SIMD3(viewer.x, viewer.z, viewer.w)).sum() < 0
    let sign = isMirrored ? side : -side
    terms = crossings.map { ScreenLine(terms: $0 * sign) }
  }

  /// The same curve, of which only the shape counts.
  private var curve: Cylinder { Cylinder(matrix: .identity, curvature: curvature, startsFlat: startsFlat) }

  /// In homogeneous coordinates, whose last is positive in front of the viewer.
  func onScreen(_ point: Point<SheetSpace>) -> SIMD3<Double> {
    let section = curve.section(at: point.x)
    let onSection: SIMD3<Double> = along * section.x + normal * section.y
    return onSection + axis * point.y + touching
  }

  /// A ruling on the screen. Next to it, the value is a distance that is positive toward greater lengths.
  func ruling(at length: Double) -> ScreenLine {
    let section = curve.section(at: length)
    let sum: SIMD3<Double> = terms[0].terms * section.x + terms[1].terms * section.y
    return -ScreenLine(terms: sum + terms[2].terms).normalized
  }

  /// The stretches of some lengths in which the viewer sees this side. They end at *folds*, where the sheet turns away.
  func visibleStretches(in lengths: ClosedRange<Double>) -> [ClosedRange<Double>] {
    let inner = folds.filter { lengths.lowerBound < $0 && $0 < lengths.upperBound }.sorted()
    let ends = [lengths.lowerBound] + inner + [lengths.upperBound]
    return zip(ends, ends.dropFirst()).filter { $0 < $1 && facesViewer(at: ($0 + $1) / 2) }.map { $0...$1 }
  }

  private func facesViewer(at length: Double) -> Bool {
    let angle = curve.angle(at: length)
    let height = viewer.z * cos(angle) - viewer.x * sin(angle) + viewer.w * curve.section(at: length).y
    return height * side > 0
  }

  /// The lengths at which the viewer lies in the sheet's tangent plane. That is a quadratic in u too.
  var folds: [Double] {
    let half = curvature / 2
    let square = viewer.w * half - viewer.z * half * half
    let linear = -2 * half * viewer.x
    let discriminant = linear * linear - 4 * square * viewer.z
    guard discriminant > 0 else { return [] }
    let larger = -(linear + (linear < 0 ? -1 : 1) * discriminant.squareRoot()) / 2
    let lengths = [larger / square, viewer.z / larger].map { atan($0 * half) / half }
    return lengths.filter { $0.isFinite && !(startsFlat && $0 < 0) }
  }

  /// What this side shows at a pixel. Nil where the ray misses it, or meets it behind the viewer.
  /// `isFlat` says that the ray is known to meet the part that is not bent.
  func tangent(at pixel: ScreenPoint, isFlat: Bool) -> Tangent<SheetSpace>? {
    let (a, b, c) = (terms[0].value(at: pixel), terms[1].value(at: pixel), terms[2].value(at: pixel))
    let half = isFlat ? 0 : curvature / 2
    let square = half * (b + c * half)
    let root = (a * a - 4 * square * c).squareRoot()
    let straight = a >= 0 ? -2 * c / (a + root) : (root - a) / (2 * square)
    let slope = straight * half
    let length = slope == 0 ? straight : atan(slope) / half
    let section = SIMD2(1, slope) * (straight / (1 + slope * slope))

    let onSection: SIMD3<Double> = along * section.x + normal * section.y + touching
    let backAlongAxis = pixel.xy * axis.z - SIMD2(axis.x, axis.y)
    let offPixel = SIMD2(onSection.x, onSection.y) - pixel.xy * onSection.z
    let height = (offPixel * backAlongAxis).sum() / (backAlongAxis * backAlongAxis).sum()
    let depth = onSection.z + axis.z * height

    let direction: SIMD3<Double> = along * (1 - 2 * half * section.y) + normal * (2 * half * section.x)
    let alongCurve = SIMD2(direction.x, direction.y) - pixel.xy * direction.z
    let scale = depth / (alongCurve.y * backAlongAxis.x - alongCurve.x * backAlongAxis.y)
    guard depth > 0, (scale + length).isFinite else { return nil }
    return Tangent(
      place: Point(x: length, y: height), across: -SIMD2(backAlongAxis.y, alongCurve.y) * scale,
      down: SIMD2(backAlongAxis.x, alongCurve.x) * scale, bend: .zero)
  }
}

extension SIMD3<Double> {
  fileprivate func cross(_ other: Self) -> Self {
    SIMD3(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
  }
}
