import FlipScene

/// A face painted head-on in pixels of its own, for a shader to sample.
struct FlatFace: Hashable {
  /// With its margin.
  var size: SIMD2<Int>
  var group: Group
}

extension LayerComposer {
  /// The face lying flat, with `margin` clear pixels around it.
  func flat(_ face: PosedFace, margin: Int = 0) throws -> FlatFace {
    let size = flatSize
    let scale = layer.size / SIMD2(size)
    var flat = self
    flat.stage = stage.flattened(
      clip: PixelRect(corner: SIMD2(repeating: margin), size: size),
      toLocal: .scale(scale, then: -scale * Double(margin)))
    flat.stage.isFine = stage.isFine || isResampled
    return FlatFace(size: size &+ 2 * margin, group: Group(drawings: try flat.drawings(of: face)))
  }

  private var isResampled: Bool { !Shape(toLocal: stage.toLocal, size: layer.size).isPixelAligned }

  /// The pixels in which to paint the face flat: the screen's own when they line up, and otherwise finer ones.
  private var flatSize: SIMD2<Int> {
    let outline = Shape(toLocal: stage.toLocal, size: layer.size)
    let screenSide = Double(stage.clip.size.max())
    var extent = SIMD2(repeating: screenSide)
    if let corners = outline.corners {
      func distance(_ from: Int, _ to: Int) -> Double { (corners[to] - corners[from]).length }
      extent.x = max(distance(0, 1), distance(3, 2))
      extent.y = max(distance(0, 3), distance(1, 2))
    }
    if isResampled, !stage.isFine { extent *= Tuning.flatFaceFineness }
    let limits = Tuning.flatFaceSideLimits
    let longest = (Tuning.flatFaceFineness * screenSide).clamped(from: limits.lowerBound, to: limits.upperBound)
    // A side that is no number comes out as one pixel.
    func side(_ length: Double) -> Int { max(Int(flooring: min(length, longest) + 0.5), 1) }
    return SIMD2(side(extent.x), side(extent.y))
  }
}
