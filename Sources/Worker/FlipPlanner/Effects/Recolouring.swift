import FlipScene

/// Drawings under a filter's brightness, contrast and saturation.
struct Recolouring: Effect {
  var content: Group
  /// In the order in which they act.
  var factors: SIMD3<Double>

  var groups: [Group] { [content] }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let first = plan.paintOffscreen(content, for: placed)
    plan.add(CompositeProgram(operation: .recolour, first: first, settings: SIMD4(factors, 0)).pass(for: placed))
  }
}

extension LayerComposer {
  /// A larger factor changes no byte, and would leave the range of a shader's floats.
  private static let largestColourFactor = 1e6

  /// The drawings in the colours of the layer's filter.
  func recoloured(_ drawings: [Drawing]) -> [Drawing] {
    guard let filter = layer.looks?.filter else { return drawings }
    let factors = SIMD3(filter.brightness, filter.contrast, filter.saturation)
    guard factors != .one else { return drawings }
    if let kept = keptRecoloured(drawings, by: factors) { return [kept] }
    let effect = Recolouring(
      content: Group(drawings: drawings, hidesBeneath: true),
      factors: pointwiseMin(factors, SIMD3(repeating: Self.largestColourFactor)))
    return effect.drawing(in: drawings.bounds)
  }

  /// A lone opaque image whose colours are changed once, before it is resampled. Nil for any other drawings.
  private func keptRecoloured(_ drawings: [Drawing], by factors: SIMD3<Double>) -> Drawing? {
    let raised = pointwiseMax(factors, .one)
    guard layer.activity.hasStillStyle, raised.x * raised.y * raised.z <= Tuning.mostKeptColourGain,
      drawings.count == 1, var drawing = drawings.first, drawing.tint == .one, var fill = drawing.fill,
      fill.borderWidth == 0, case .picture(let reference, let toPicture) = fill.source,
      reference.picture.isOpaque, !reference.picture.isFleeting,
      !reference.picture.isHuge
    else { return nil }
    let picture = RecolouredPicture(reference.picture, by: factors)
    fill.source = .picture(PictureReference(picture: picture), toPicture: toPicture)
    drawing.kind = .fill(fill)
    return drawing
  }
}
