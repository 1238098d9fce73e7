import FlipScene

/// What the canvas holds under the drawing's shape, blurred.
struct BackdropBlur: Effect {
  /// In pixels of the screen.
  var deviation: SIMD2<Double>

  var readsNeighbours: Bool { true }
  var isWorthKeeping: Bool { true }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    var blur = GaussianBlur(of: gather(under: placed, into: &plan), area: placed.bounds, edges: .mirrored)
    blur.run(deviation: deviation, isResampled: false, in: &plan)
    let sampling = Sampling(
      source: .painting(blur.painting), map: blur.fromOriginal * ScreenToSource(), window: blur.window)
    plan.paintMosaic(of: sampling, as: Fill(source: .backdrop(blur.painting, isOpaque: false)), of: placed)
  }

  /// The drawing's canvas as it is now, over those of the groups around it.
  private func gather(under placed: CanvasDrawing, into plan: inout FramePlan) -> Painting {
    // Always blurring a copy makes texture coordinates round alike, whether the canvas is the frame or the cached
    // backdrop.
    let target = plan.add(RenderTarget.scratch(holding: placed.bounds))
    for (index, source) in (placed.canvas.beneath + [placed.canvas.target]).enumerated() {
      plan.copy([placed.bounds], from: source, to: target, blend: index == 0 ? .replace : .over)
    }
    return plan.painting(in: target)
  }
}

extension LayerComposer {
  /// What lies under the layer's outline, under its `backdropBlur`.
  func blurredBackdrop() -> [Drawing] {
    guard let deviation = layer.looks?.backdropBlur, deviation > 0, !isFaceTurnedAway else { return [] }
    let outline = outline
    let bounds = outline.bounds(within: stage.clip)
    guard let toScreen = stage.toLocal.inverse, !bounds.isEmpty else { return [] }
    // The blur runs along the screen's axes, as wide as the layer's plane makes it in its middle.
    let middle = Region(outline.boundaries).pullingIn(bounds.centre)
    let tangent = toScreen.tangent(at: stage.toLocal.apply(to: middle))
    let scale = (tangent.across * tangent.across + tangent.down * tangent.down).squareRoot()
    // A wider blur than this leaves one flat colour.
    let inPixels = pointwiseMin(scale * deviation, SIMD2(bounds.size))
    guard inPixels.sum().isFinite else { return [] }
    var unshaded = stage
    unshaded.brightness = 1
    return unshaded.drawing(.effect(BackdropBlur(deviation: inPixels)), outline)
  }
}

extension [Drawing] {
  /// The same drawings, in which a blurred backdrop sees nothing that lies under them all.
  func hidingBeneath() -> [Drawing] {
    guard readsBeneath else { return self }
    return [Group(drawings: self, hidesBeneath: true).drawing(in: bounds)]
  }
}
