/// How a shader's colour joins the one in the target.
package struct Blend: Hashable, Sendable {
  /// What multiplies the colour that is in the target. Alpha and colour are the shader's.
  package enum TargetFactor: Sendable {
    case zero, one, oneMinusAlpha, oneMinusWeight, oneMinusColor, alpha
  }

  /// What multiplies the shader's colour.
  package enum SourceFactor: Sendable {
    case weight, targetAlpha, oneMinusTargetAlpha, targetColor, oneMinusTargetColor
  }

  package var targetFactor: TargetFactor
  /// Multiplies the shader's colour. On the linear rasterizer, a shader's own multiplication costs four times as much.
  package var weight = RGBA.one
  package var sourceFactor = SourceFactor.weight
  /// Whether the shader's colour is taken away, and not added.
  package var isSubtracted = false

  package static let replace = Blend(targetFactor: .zero)
  static let over = Blend(targetFactor: .oneMinusAlpha)
  static let atop = Blend(targetFactor: .oneMinusAlpha, sourceFactor: .targetAlpha)
  static let add = Blend(targetFactor: .one)

  /// Multiplies the target by the shader's alpha.
  static let mask = Blend(targetFactor: .alpha, weight: .zero)
  /// Multiplies the target by what the shader's alpha leaves.
  static let erase = Blend(targetFactor: .oneMinusAlpha, weight: .zero)

  /// This blend for a colour that is tinted first. Nil when that takes a shader.
  func tinted(_ tint: RGBA, isOpaque: Bool) -> Blend? {
    guard targetFactor == .oneMinusAlpha, tint.alpha < 1 else { return Blend(targetFactor: targetFactor, weight: tint) }
    return isOpaque ? Blend(targetFactor: .oneMinusWeight, weight: tint) : nil
  }
}
