import FlipScene

extension Matrix4 {
  /// Where the matrix turns a direction in the layer's plane, with a length of 1. Zero when it has none left.
  func direction(of step: SIMD2<Double>) -> SIMD3<Double> {
    let turned = self * SIMD4(step.x, step.y, 0, 0)
    // Perspective adds a multiple of the layer's position to every direction, so that is subtracted again.
    let direction = SIMD3(turned.lowHalf - w.lowHalf * (turned.w / w.w), turned.z)
    let length = (direction * direction).sum().squareRoot()
    return length > 0 && length.isFinite ? direction / length : .zero
  }

  /// The sines of the slopes of the layer's two axes toward the viewer.
  var tilt: SIMD2<Double> {
    guard x.z != 0 || y.z != 0 else { return .zero }
    return SIMD2(direction(of: [1, 0]).z, direction(of: [0, 1]).z)
  }
}
