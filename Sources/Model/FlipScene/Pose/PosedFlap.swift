/// The half of a face that falls in a `flap`, as the viewer sees it on the layer's plane.
package struct PosedFlap: Sendable {
  /// The flap sinks into the layer's plane once the layer's `facing` is below this, so that nothing jumps edge-on.
  private static let sinking = 0.25
  /// A flap that swings past its end bounces off the half beneath.
  private static let turns = 0.0...180

  /// From the face that it shows to the layer's plane.
  package let matrix: Matrix4
  /// Whether the viewer sees its reverse, which is the new face's lower half.
  package let showsNewFace: Bool
  package let brightness: Double
  /// Of the angle by which it has fallen.
  package let sine: Double
  package let cosine: Double

  init(progress: Double, shade: Double, _ moment: LayerMoment) {
    let degrees = Self.turns.upperBound * min(max(1 - abs(1 - progress), 0), 1)
    (sine, cosine) = sineAndCosine(degrees: degrees)
    brightness = 1 - shade * sine
    let size = moment.asParent.size
    // A layer's scale leaves z alone, but a larger flap rises higher.
    let rise = abs(moment.scaledSize.y / size.y) * min(abs(moment.facing) / Self.sinking, 1)
    let viewer = moment.matrix.viewer
    let towardViewer = viewer.z == 0 || !rise.isFinite ? .zero : SIMD4(viewer.x, viewer.y, 0, viewer.w) / abs(viewer.z)
    func projected(turnedBy degrees: Double) -> Matrix4 {
      Matrix4(z: -towardViewer * rise) * Matrix4.rotation(about: .x, degrees: -degrees).about(size / 2)
    }
    let upper = projected(turnedBy: degrees)
    // The upper half's picture is mirrored once the viewer has passed its plane.
    let hinge = upper * SIMD4(lowHalf: size / 2, highHalf: [0, 1])
    showsNewFace = upper.y.y * hinge.w - hinge.y * upper.y.w < 0
    matrix = showsNewFace ? projected(turnedBy: degrees - Self.turns.upperBound) : upper
  }
}
