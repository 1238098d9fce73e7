import FlipScene

/// The one shadow of the two sides of a cube transition. It lies around the box, and under neither side.
enum BoxShadow {
  /// A side and what it draws apart from its shadow.
  typealias Side = (composer: LayerComposer, body: [Drawing])

  /// The shadow of a side that is nearly edge-on would be a dark spike. So it fades out once the side is narrower than
  /// this share of the other.
  private static let narrowShare = 0.3

  /// Blurring is linear, so the shadow of two shapes that do not overlap is the sum of their own.
  static func drawings(_ first: Side, _ second: Side) throws -> [Drawing] {
    if let shadow = first.composer.layer.shadow {
      if shadow.plane == .parent { return try first.composer.shadowOnParent(with: second.composer) }
      if shadow.shape == .content {
        func cast(by side: LayerComposer) throws -> [Drawing] {
          try side.contentShadow(shadow).faded(to: side.layer.opacity)
        }
        return try cast(by: first.composer).adding(cast(by: second.composer))
      }
    }
    func alpha(of side: Side) -> Double { side.composer.edgeAlpha(of: side.body) * side.composer.layer.opacity }
    let faceAlpha = min(alpha(of: first), alpha(of: second))
    let ofFirst = shadow(of: first.composer, beside: second.composer, faceAlpha: faceAlpha)
    let ofSecond = shadow(of: second.composer, beside: first.composer, faceAlpha: faceAlpha)
    return ofFirst.adding(ofSecond)
  }

  private static func shadow(of side: LayerComposer, beside other: LayerComposer, faceAlpha: Double) -> [Drawing] {
    let neighbour = CastShadow.Neighbour(
      shape: Shape(toLocal: other.stage.toLocal, size: other.layer.size, radius: other.layer.cornerRadius),
      presence: other.layer.boxSide?.presence ?? 1)
    let fullWidth = max(narrowShare * other.outline.thickness, .leastNormalMagnitude)
    let share = min(side.outline.thickness / fullWidth, 1)
    return side.shadow(faceAlpha: faceAlpha, beside: neighbour).faded(to: side.layer.opacity * share)
  }
}

extension LayerComposer {
  /// Whether the layer has a shadow that the sides of a cube can share, which is one that no effect changes.
  var hasSharableShadow: Bool {
    guard let shadow = layer.shadow else { return false }
    guard let looks = layer.looks else { return true }
    return looks.blend == .normal && (shadow.plane == .parent || (looks.filter == nil && looks.mask == nil))
  }
}
