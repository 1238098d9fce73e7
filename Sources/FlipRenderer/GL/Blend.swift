import COpenGL

/// How a shader's colour joins the one in the target.
struct Blend: Equatable {
  /// How much stays of what is in the target.
  enum Kept { case nothing, everything, whatAlphaLeaves, whatWeightLeaves }

  var kept: Kept
  /// Multiplies the shader's colour. On the linear rasterizer, a shader's own multiplication costs four times as much.
  var weight = SIMD4<Double>.one

  static let replace = Blend(kept: .nothing)
  static let over = Blend(kept: .whatAlphaLeaves)
  static let add = Blend(kept: .everything)

  /// This blend for a colour that is tinted first. Nil when that takes a shader.
  func tinted(_ tint: SIMD4<Double>, isOpaque: Bool) -> Blend? {
    guard kept == .whatAlphaLeaves, tint.w < 1 else { return Blend(kept: kept, weight: tint) }
    return isOpaque ? Blend(kept: .whatWeightLeaves, weight: tint) : nil
  }

  func apply(with gl: GLFunctions) {
    (self == .replace ? gl.Disable : gl.Enable)(GLenum(GL_BLEND))
    let share =
      switch kept {
      case .nothing: GL_ZERO
      case .everything: GL_ONE
      case .whatAlphaLeaves: GL_ONE_MINUS_SRC_ALPHA
      case .whatWeightLeaves: GL_ONE_MINUS_CONSTANT_ALPHA
      }
    gl.BlendFunc(GLenum(weight == .one ? GL_ONE : GL_CONSTANT_COLOR), GLenum(share))
    let color = SIMD4<Float>(weight)
    gl.BlendColor(color.x, color.y, color.z, color.w)
  }
}
