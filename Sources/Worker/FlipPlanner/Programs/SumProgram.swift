import Shaders

/// `sum.frag`: the same pixel of several paintings, added up. They lie in targets of one size, at one place.
///
/// Writing to a target of 16 bits costs more than reading four of 8, so paintings are added several at a time.
struct SumProgram: Program {
  /// More would save little, and each holds a target as large as all that moves.
  static let mostPaintings = 4
  private static let family = ShaderFamily("sum", source: Shaders.sum)
  private static let samplers = ["first", "second", "third", "fourth"]

  let paintings: [Painting]
  /// Multiplies their sum.
  let weight: Double
  /// A sum of other paintings, which is added as it is.
  var earlier: Painting?

  private var namedPaintings: [(painting: Painting, name: String)] {
    zip(paintings, Self.samplers).map { ($0, $1) } + (earlier.map { [($0, "earlier")] } ?? [])
  }

  var shader: Shader { Self.family.shader(flags: namedPaintings.map { $0.name.uppercased() }) }

  func setUniforms(_ uniforms: inout Uniforms) {
    let texture = SampledTexture(paintings[0])
    uniforms.set("toTexture", texture.scale, texture.offset)
    uniforms.set("weight", RGBA(repeating: weight))
  }

  func pass(into target: TargetID, blend: Blend, rectangles: [Rectangle]) -> Pass {
    let inputs = namedPaintings.map {
      Pass.Input(texture: .target($0.painting.target), isNearest: true, sampler: $0.name)
    }
    return Pass(target: target, inputs: inputs, program: self, blend: blend, rectangles: rectangles)
  }
}
