import Shaders

/// `composite.frag`: works out each pixel from the same pixel of one or two paintings of the screen.
struct CompositeProgram: Program {
  enum Operation: String {
    /// The first with other colours. `settings` has the brightness, the contrast and the saturation.
    case recolour = "RECOLOUR"
    /// The first, mixed with the second, which is what it is about to be laid over.
    case overlay = "OVERLAY"
    /// The first, strengthened so that no seam shows when a face of `coverage` is laid over it next. `settings` has
    /// that face's alpha.
    case beside = "BESIDE"
  }

  private static let family = ShaderFamily("composite", source: Shaders.composite)

  let operation: Operation
  let first: Painting
  var second: Painting?
  var settings = SIMD4<Double>.zero
  var coverage: Coverage?
  var tint = RGBA.one

  var shader: Shader { Self.family.shader(flags: [operation.rawValue]) }

  func setUniforms(_ uniforms: inout Uniforms) {
    let origin = coverage?.origin ?? .origin
    func toTexture(_ painting: Painting) -> SIMD4<Double> {
      let texture = SampledTexture(painting)
      return SIMD4(lowHalf: texture.scale, highHalf: texture.offset + origin.xy * texture.scale)
    }
    coverage?.setUniforms(&uniforms)
    uniforms.set("toFirst", toTexture(first))
    if let second { uniforms.set("toSecond", toTexture(second)) }
    uniforms.set("settings", settings)
    uniforms.set("tint", tint)
  }

  /// The pass that runs it over some rectangles.
  func pass(into target: TargetID, blend: Blend, rectangles: [Rectangle]) -> Pass {
    var inputs = [Pass.Input(texture: .target(first.target), isNearest: true, sampler: "first")]
    if let second { inputs.append(Pass.Input(texture: .target(second.target), isNearest: true, sampler: "second")) }
    return Pass(target: target, inputs: inputs, program: self, blend: blend, rectangles: rectangles)
  }

  /// The pass that paints a drawing with it.
  func pass(for placed: CanvasDrawing, rectangles: [Rectangle]? = nil) -> Pass {
    var tinted = self
    tinted.tint = placed.drawing.tint
    let rectangles = rectangles ?? placed.uncoveredParts.map(Rectangle.init)
    return tinted.pass(into: placed.canvas.target, blend: placed.drawing.blend, rectangles: rectangles)
  }
}
