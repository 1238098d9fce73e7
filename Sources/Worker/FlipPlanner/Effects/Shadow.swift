import FlipScene
import Shaders

/// The shadow of the drawing's shape, which `shadow.frag` works out from the outline with no blur pass.
struct CastShadow: Effect {
  /// The other side of a cube transition, under which the shadow does not lie either.
  struct Neighbour: Hashable {
    var shape: Shape
    /// How far it has faded in.
    var presence: Double
  }

  /// The blur reaches this many deviations. Beyond them it rounds to nothing in a byte.
  fileprivate static let reachInDeviations = 2.9
  /// A round corner no longer shows in the blur this many deviations away.
  private static let cornerReachInDeviations = 2.5

  var color: RGBA
  var offset: SIMD2<Double>
  var deviation: Double
  /// How much of what lies under the face's edge the face hides.
  var faceAlpha: Double
  /// All of the plane that the blur reaches.
  var reach: Shape
  var neighbour: Neighbour?

  var paintsOffscreen: Bool { false }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let shape = placed.drawing.shape
    // Away from the corners, and under a face that hides it, the shadow is a product of two edges.
    let canBePlain = faceAlpha == 1 && shape.limit == nil && neighbour == nil
    let toCentre = shape.toLocal.measuring(from: shape.size / 2 + offset)
    var plain: [Rectangle] = []
    var full: [Rectangle] = []
    let tessellator = Tessellator(outer: Region(reach.boundaries), inner: Region(shape.interior(border: 0)))
    tessellator.cover(within: placed.bounds, stripHeight: Tuning.shadowCellSide) { area, part in
      // No shadow lies under the face.
      guard part == .edge else { return }
      area.forEachCell(width: Tuning.shadowCellSide) { cell in
        guard placed.shows(within: cell) else { return }
        if canBePlain, isAwayFromCorners(cell, of: shape, toCentre: toCentre) {
          plain.append(Rectangle(cell))
        } else {
          full.append(Rectangle(cell))
        }
      }
    }
    for (rectangles, hasCorners) in [(plain, false), (full, true)] {
      let program = ShadowProgram(self, of: placed.drawing, hasCorners: hasCorners)
      plan.add(
        Pass(target: placed.canvas.target, program: program, blend: placed.drawing.blend, rectangles: rectangles))
    }
  }

  private func isAwayFromCorners(_ area: PixelRect, of shape: Shape, toCentre: ScreenToLayer) -> Bool {
    guard shape.radius != 0 else { return true }
    let straight = shape.size / 2 - shape.radius - Self.cornerReachInDeviations * deviation
    let tangent = toCentre.tangent(at: area.centre)
    let padded = area.grown(by: 1)
    let spread = tangent.across.magnitude * Double(padded.width) + tangent.down.magnitude * Double(padded.height)
    // Half of the spread lies on each side of the centre. The rest allows for perspective.
    let shareOnOneSide = 0.6
    return any(tangent.place.xy.magnitude + spread * shareOnOneSide .< straight)
  }
}

extension LayerComposer {
  /// The layer's shadow, if it has one, for a body that is drawn with this opacity.
  func shadow(under body: [Drawing], opacity: Double = 1) throws -> [Drawing] {
    guard let shadow = layer.shadow, !isFaceTurnedAway else { return [] }
    switch shadow.shape {
    case .box: return self.shadow(faceAlpha: edgeAlpha(of: body) * opacity)
    case .content: return try contentShadow(shadow)
    }
  }

  /// `faceAlpha` is how much of what lies under its edge the face hides.
  func shadow(faceAlpha: Double, beside neighbour: CastShadow.Neighbour? = nil) -> [Drawing] {
    guard let shadow = layer.shadow, shadow.color.alpha > 0 else { return [] }
    var stage = stage
    stage.brightness = 1
    stage.seams = []
    let margin = CastShadow.reachInDeviations * shadow.radius
    var reach = stage.shape(Rect(origin: shadow.offset - margin, size: layer.size + 2 * margin))
    // A pixel's own width adds to the blur.
    reach.bleed = SIMD4(repeating: 0.5)
    let cast = CastShadow(
      color: shadow.color.premultiplied, offset: shadow.offset, deviation: shadow.radius, faceAlpha: faceAlpha,
      reach: reach, neighbour: neighbour)
    return stage.drawing(.effect(cast), stage.shape(rect, radius: layer.cornerRadius), reach: reach)
  }

  /// How opaque the face is at its edge.
  func edgeAlpha(of body: [Drawing]) -> Double {
    if let ground = body.first, ground.isOpaque, ground.shape.size == layer.size { return 1 }
    // An image may have clear parts at its edge. Only a face that surely has none may count as fully opaque, since no
    // shadow is cut out for such a face.
    let nearlyOpaque = 0.99
    func alpha(_ face: PosedFace) -> Double { face.image?.covers(layer.size) == true ? 1 : face.base.alpha }
    switch layer.content {
    case .face(let face): return nearlyOpaque * alpha(face)
    case .change(let change): return nearlyOpaque * min(alpha(change.from), alpha(change.to))
    }
  }
}

/// `shadow.frag`.
private struct ShadowProgram: Program {
  private static let family = ShaderFamily("shadow", source: Shaders.shadow)

  let shader: Shader
  private let shadow: CastShadow
  private let coverage: Coverage
  private let tint: RGBA

  init(_ shadow: CastShadow, of drawing: Drawing, hasCorners: Bool) {
    self.shadow = shadow
    coverage = Coverage(of: drawing)
    tint = shadow.color * drawing.tint
    let flags = shadow.neighbour != nil ? ["CORNERS", "NEIGHBOUR"] : hasCorners ? ["CORNERS"] : []
    shader = Self.family.shader(flags: flags)
  }

  func setUniforms(_ uniforms: inout Uniforms) {
    coverage.setUniforms(&uniforms)
    uniforms.set("blur", shadow.offset, [shadow.deviation, shadow.faceAlpha])
    uniforms.set("tint", tint)
    guard let neighbour = shadow.neighbour else { return }
    let origin = coverage.origin
    SideUniforms(neighbour.shape.sides(), from: origin).setUniforms(&uniforms, as: "besideA", "besideB", "besideC")
    MapUniforms(neighbour.shape.toCentred, from: origin).setUniforms(&uniforms, as: "besideU", "besideV", "besideW")
    uniforms.set("neighbour", [neighbour.presence, 0, 0, 0])
  }
}
