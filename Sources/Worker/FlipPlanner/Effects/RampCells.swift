import FlipScene

/// The interior of a linear gradient as rectangles that read its ramp by an affine fit, on the linear rasterizer.
struct RampCells {
  /// In lengths of the ramp from the gradient's start. Farther off, the rasterizer's fixed-point coordinates would
  /// overflow.
  private static let farthestPlace = 3.5
  /// The levels by which a fit may be wrong.
  private static let tolerance = 0.3

  private(set) var rectangles: [Rectangle] = []

  /// Nil for a gradient that needs its shader.
  init?(of gradient: PosedGradient, reading ramp: PictureTexture, in placed: CanvasDrawing) {
    let shape = placed.drawing.shape
    guard gradient.kind == .linear, !gradient.isSharp, let corners = shape.corners else { return nil }
    let startToEnd = gradient.end - gradient.start
    let perShare = startToEnd / (startToEnd * startToEnd).sum()
    let perPoint = perShare / shape.size
    let along = Line<LayerSpace>(perPoint.x, perPoint.y, -(gradient.start * perShare).sum())
    let map = LayerToSource(u: along, v: Line(0, 0, 0)) * shape.toLocal
    let tangents = corners.map(map.tangent)
    guard tangents.allSatisfy({ abs($0.place.x) < Self.farthestPlace }) else { return nil }

    // A slow change of colour hides a misplaced point, so its cells may be larger than a picture's.
    let steepest = tangents.map { SIMD2($0.across.x, $0.down.x).length }.max() ?? 0
    let levelsPerPixel = steepest * Double(UInt8.max) / gradient.shortestSpan
    let bend = tangents.map(\.bend.magnitude).reduce(.zero, pointwiseMax)
    let cell = MosaicCellSize(bend: bend * Tuning.fitTolerance * levelsPerPixel / Self.tolerance)
    guard cell.isAffine else { return nil }

    let texture = SampledTexture(ramp)
    let toRamp =
      Homography<SourceSpace, SourceSpace>.scale([Double(GradientRamp.length - 1), 1], then: [0.5, 0.5]) * map
    Tessellator(shape, borderWidth: 0).cover(within: placed.bounds) { area, part in
      guard part == .interior else { return }
      for top in stride(from: area.top, to: area.bottom, by: cell.height) {
        area.rows(from: top, to: min(top + cell.height, area.bottom)).forEachCell(width: cell.width) { cell in
          if placed.shows(within: cell) {
            rectangles.append(texture.fit(cell, tangent: toRamp.tangent(at: cell.centre)))
          }
        }
      }
    }
  }
}
