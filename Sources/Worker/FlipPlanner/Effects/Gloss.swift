import FlipScene
import Shaders

/// The reflection of a long light, which sweeps across the drawing's shape as that turns.
struct Gloss: Effect {
  /// Across the band, for places that run from -1 to 1 over the face.
  var direction: SIMD2<Double>
  /// How far along `direction` the band's middle lies.
  var centre: Double
  /// From 0 to 1.
  var strength: Double

  var paintsOffscreen: Bool { false }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    plan.fillShape(of: placed, blend: placed.drawing.blend) { isEdge in
      GlossProgram(gloss: self, drawing: placed.drawing, isEdge: isEdge)
    }
  }

  /// Sets the uniform of `sheen.glsl`, for a layer of this size.
  func setUniforms(_ uniforms: inout Uniforms, for size: SIMD2<Double>, opacity: Double) {
    uniforms.set("band", direction / (size / 2), [centre, strength * opacity])
  }
}

extension LayerComposer {
  /// The sine of the angle at which the gloss has faded in fully.
  private static let glossOnset = 0.2
  /// Where the band's middle lies at no angle, and how far it moves for the sine of the angle. It enters at the side that
  /// is turned toward the viewer, and crosses the centre at about 27°.
  private static let glossSweep = (start: 1.0, speed: -2.2)
  /// The cosine and sine of the angle by which the band leans from the axis of the turn.
  private static let glossLean = SIMD2(0.87, 0.5)

  /// How much of the layer's gloss shows at its angle, from 0 to 1.
  var glossStrength: Double {
    let onset = min(stage.tilt.length / Self.glossOnset, 1)
    let eased = onset * onset * (3 - 2 * onset)
    return (layer.looks?.gloss ?? 0) * eased
  }

  /// Nil while none shows.
  var gloss: Gloss? {
    let strength = glossStrength
    guard strength > 0 else { return nil }
    let sine = min(stage.tilt.length, 1)
    let slope = stage.tilt.direction
    let lean = Self.glossLean
    let direction = slope * lean.x + SIMD2(-slope.y, slope.x) * lean.y
    return Gloss(direction: direction, centre: Self.glossSweep.start + Self.glossSweep.speed * sine, strength: strength)
  }

  /// The body under the layer's foil and gloss, as far as those show.
  func lit(_ body: [Drawing]) throws -> [Drawing] {
    let light = try foil() + (gloss.map { stage.drawing(.effect($0), outline) } ?? [])
    return light.isEmpty ? body : body.lit(by: light, isOpaque: edgeAlpha(of: body) == 1)
  }
}

/// `gloss.frag`.
private struct GlossProgram: Program {
  private static let family = ShaderFamily("gloss", source: Shaders.gloss)

  let gloss: Gloss
  let drawing: Drawing
  let isEdge: Bool

  var shader: Shader { Self.family.shader(flags: isEdge ? ["EDGE"] : []) }

  func setUniforms(_ uniforms: inout Uniforms) {
    Coverage(of: drawing).setUniforms(&uniforms)
    gloss.setUniforms(&uniforms, for: drawing.shape.size, opacity: drawing.tint.alpha)
  }
}
