import Shaders

/// `flat.frag`, the only shader that the linear rasterizer runs.
enum FlatProgram: Program {
  case solid(RGBA)
  /// The pass's one input, at the rectangles' texture coordinates.
  case copy
  /// The same, times a tint that no blend can apply.
  case tinted(RGBA)

  private static let family = ShaderFamily("flat", origin: .linear, source: Shaders.flat)

  var shader: Shader {
    switch self {
    case .solid: Self.family.shader(flags: ["SOLID"])
    case .copy: Self.family.shader(flags: [])
    case .tinted: Self.family.shader(flags: ["TINTED"])
    }
  }

  func setUniforms(_ uniforms: inout Uniforms) {
    switch self {
    case .solid(let color), .tinted(let color): uniforms.set("tint", Llvmpipe.uniform(for: color))
    case .copy: break
    }
  }

  var description: String {
    switch self {
    case .solid(let color): "solid \(color.hexadecimal)"
    case .copy: "copy"
    case .tinted(let tint): "copy × \(tint.hexadecimal)"
    }
  }
}
