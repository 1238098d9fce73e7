import FlipScene
import Shaders

/// A user's shader that mixes two faces of one size. Its result fills the drawing's shape.
struct ShaderTransition: Effect {
  /// `transition.frag` repeats the result's edge for this many pixels.
  private static let margin = 1

  /// The job's name for the shader.
  var path: String
  var source: String
  var samplers: [String: PictureReference]
  var progress: Double
  /// The layer's width over its height.
  var ratio: Double
  var from: FlatFace
  var to: FlatFace
  /// The border, with nothing inside it.
  var frame: Fill

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let mixed = mix(into: &plan)
    var fill = frame
    fill.source = .painting(mixed, toPainting: .scale(SIMD2(from.size) / placed.drawing.shape.size))
    var filled = placed
    filled.drawing.kind = .fill(fill)
    plan.paint(filled)
  }

  /// Paints both faces flat, and runs the shader over them.
  private func mix(into plan: inout FramePlan) -> Painting {
    let old = plan.paintOffscreen(from)
    let new = plan.paintOffscreen(to)
    var inputs = [
      Pass.Input(texture: .target(old.target), sampler: "flipd_from"),
      Pass.Input(texture: .target(new.target), sampler: "flipd_to"),
    ]
    for (name, image) in samplers.sorted(by: { $0.key < $1.key }) {
      inputs.append(Pass.Input(texture: .picture(PictureTexture(whole: image.picture)), sampler: name))
    }
    let program = TransitionProgram(
      shader: Shader(transition: source, path: path), faceSize: SIMD2(from.size), textureSize: SIMD2(old.textureSize),
      progress: progress, ratio: ratio)
    let area = PixelRect(size: from.size &+ 2 * Self.margin)
    let target = plan.add(RenderTarget.scratch(holding: area))
    plan.add(Pass(target: target, inputs: inputs, program: program, blend: .replace, rectangles: [Rectangle(area)]))
    return Painting(target: target, textureSize: plan[target].size, corner: SIMD2(repeating: -Self.margin))
  }
}

extension LayerComposer {
  func shaderTransition(_ change: PosedChange, progress: Double, path: String, uniforms: [String: Transition.Uniform])
    throws -> [Drawing]
  {
    guard layer.size.min() > 0 else { return [] }
    let shader = try stage.assets.shader(path, uniforms: uniforms)
    let transition = ShaderTransition(
      path: path, source: shader.source, samplers: shader.samplers.mapValues(PictureReference.init),
      progress: progress, ratio: layer.size.x / layer.size.y, from: try withoutOutline.flat(change.from),
      to: try withoutOutline.flat(change.to), frame: bordered())
    return stage.drawing(.effect(transition), outline)
  }
}

extension Shader {
  /// A user's transition in the gl-transitions format. The compiler's messages count lines from the start of `source`.
  package convenience init(transition source: String, path: String) {
    self.init(path, origin: .user, source: Shaders.transition + "#line 1\n" + source)
  }
}

/// `transition.frag`, followed by a user's text.
private struct TransitionProgram: Program {
  let shader: Shader
  let faceSize: SIMD2<Double>
  /// Of the targets that hold the faces.
  let textureSize: SIMD2<Double>
  let progress: Double
  let ratio: Double

  func setUniforms(_ uniforms: inout Uniforms) {
    uniforms.set("flipd_size", faceSize, 1 / textureSize)
    uniforms.set("flipd_moment", [progress, ratio], .zero)
  }
}
