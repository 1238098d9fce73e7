import Shaders

/// `flat.frag`, the only shader that the linear rasterizer runs.
enum FlatProgram: Program {
  case solid(RGBA)
  /// The pass's one input, at the rectangles' texture coordinates.
  case copy
  /// The same, times a tint that no blend can apply.
  case tinted(RGBA)

  private static let solidShader = Shader("flat", origin: .linear, source: Shaders.flat, flags: ["SOLID"])
  private static let copyShader = Shader("flat", origin: .linear, source: Shaders.flat)
  private static let tintedShader = Shader("flat", origin: .linear, source: Shaders.flat, flags: ["TINTED"])

  var shader: Shader {
    switch self {
    case .solid: Self.solidShader
    case .copy: Self.copyShader
    case .tinted: Self.tintedShader
    }
  }

  func list(_ uniforms: inout Uniforms) {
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
