/// What a layer's thickness does to its matrix.
///
/// The slab is pushed back by half its thickness before the layer turns, so that it turns about its middle, and the face
/// is then raised by as much. Both shifts are added to the matrix of the thin layer, where at rest they cancel exactly.
struct Slab {
  var thickness = 0.0
  /// Where the chain sends the z axis, before the layer's own turns.
  var depthAxis = SIMD4<Double>.zero

  /// Whether the viewer is behind the slab's middle plane. `thin` is the matrix with no thickness.
  func showsReverse(_ thin: Matrix4) -> Bool { middle(thin).showsReverse }

  /// The cosine of the angle between the middle plane's normal and the way from its origin to the viewer.
  func facing(_ thin: Matrix4) -> Double {
    let viewer = middle(thin).viewer
    let distance = (viewer.x * viewer.x + viewer.y * viewer.y + viewer.z * viewer.z).squareRoot()
    return distance > 0 ? viewer.z / distance : 0
  }

  /// The matrix of the face on the viewer's side, with the slab from its z = 0 to z = −thickness.
  func face(_ thin: Matrix4) -> Matrix4 {
    guard thickness > 0 else { return thin }
    var face = thin
    // A front that shows mirrored has not been turned over, so its z axis still points away.
    if showsReverse(thin) { face.z = -face.z }
    return front(face)
  }

  /// The same for the face toward which the z axis points, wherever the viewer is.
  func front(_ thin: Matrix4) -> Matrix4 {
    guard thickness > 0 else { return thin }
    var front = thin
    front.w += (thin.z - depthAxis) * (thickness / 2)
    return front
  }

  private func middle(_ thin: Matrix4) -> Matrix4 {
    guard thickness > 0 else { return thin }
    var middle = thin
    middle.w -= depthAxis * (thickness / 2)
    return middle
  }
}
