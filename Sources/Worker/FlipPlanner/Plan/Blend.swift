/// How a shader's colour joins the one in the target.
package struct Blend: Equatable, Sendable {
  /// What multiplies the colour that is in the target.
  package enum Kept: Sendable {
    case nothing, everything, whatAlphaLeaves, whatWeightLeaves, whatColorLeaves, shareOfAlpha
  }

  /// What multiplies the shader's colour.
  package enum Given: Sendable {
    case weight, targetAlpha, restOfTargetAlpha, targetColor, restOfTargetColor
  }

  package var kept: Kept
  /// Multiplies the shader's colour. On the linear rasterizer, a shader's own multiplication costs four times as much.
  package var weight = RGBA.one
  package var given = Given.weight
  /// Whether the shader's colour is taken away, and not added.
  package var isSubtracted = false

  package static let replace = Blend(kept: .nothing)
  static let over = Blend(kept: .whatAlphaLeaves)
  static let atop = Blend(kept: .whatAlphaLeaves, given: .targetAlpha)
  static let add = Blend(kept: .everything)

  /// Multiplies the target by the shader's alpha.
  static let mask = Blend(kept: .shareOfAlpha, weight: .zero)

  /// This blend for a colour that is tinted first. Nil when that takes a shader.
  func tinted(_ tint: RGBA, isOpaque: Bool) -> Blend? {
    guard kept == .whatAlphaLeaves, tint.alpha < 1 else { return Blend(kept: kept, weight: tint) }
    return isOpaque ? Blend(kept: .whatWeightLeaves, weight: tint) : nil
  }
}
