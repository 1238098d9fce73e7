import Shaders

/// `bend.frag`.
struct BendProgram: Program {
  private static let family = ShaderFamily("bend", source: Shaders.bend)

  private let strip: BentStrip
  private let drawing: Drawing
  private let texture: SampledTexture
  private let taps: Int
  private let tier: RectangleBatches.ShaderTier

  init(_ strip: BentStrip, of drawing: Drawing, texture: SampledTexture, key: RectangleBatches.Key) {
    self.strip = strip
    self.drawing = drawing
    self.texture = texture
    taps = key.taps
    tier = key.tier
  }

  private var isEdge: Bool { tier >= .edge }

  var sheerCover: FoldCover.Sheer? { tier == .fold ? strip.cover.sheer : nil }

  var shader: Shader {
    // Each form takes time to compile, so all leaves of a book share one, with a gutter or without.
    let isLeaf = strip.view.startsFlat
    let choices = [
      ("EDGE", isEdge), ("FOLD", tier == .fold), ("STARTS_FLAT", isLeaf), ("GUTTER", isLeaf),
      ("SHADED", strip.shade > 0), ("SHEER_COVER", sheerCover != nil),
      ("GLOSS", strip.face.gloss != nil), ("TWO_TAPS", taps == 2), ("TAPS", taps > 2),
    ]
    return Self.family.shader(flags: choices.filter(\.1).map(\.0))
  }

  func setUniforms(_ uniforms: inout Uniforms) {
    let origin = ScreenPoint(drawing.bounds.centre.xy.rounded(.down))
    uniforms.set("origin", origin.xy, .zero)
    setCylinder(from: origin, in: &uniforms)
    setPicture(in: &uniforms)
    uniforms.set("tint", drawing.tint)
    guard isEdge else { return }
    // These stand in for ends that are nowhere near, and still tell the shader two directions.
    let far = Double(Int.farAway)
    let ends = strip.ends ?? [Line(1, 0, far), Line(-1, 0, far)]
    SideUniforms(ends, from: origin).setUniforms(&uniforms, as: "sideA", "sideB", "sideC")
    uniforms.set("outline", strip.face.rect.size / 2, [strip.face.radius, 0])
    uniforms.set("limit", [strip.cover.opaqueShare, strip.cover.sheer?.share ?? 0], .zero)
    if let sheerCover { set("toOutside", to: sheerCover.toPicture, in: sheerCover.texture, of: &uniforms) }
  }

  /// Sets the scale and the offset that lead from the face's points to texture coordinates.
  private func set(_ name: StaticString, to map: LayerToSource, in texture: SampledTexture, of uniforms: inout Uniforms)
  {
    let toPicture = map.tangent(at: .origin)
    let scale = SIMD2(toPicture.across.x, toPicture.down.y)
    uniforms.set(name, scale * texture.scale, toPicture.place.xy * texture.scale + texture.offset)
  }

  /// Any positive multiple of the ray's terms, or of the four columns, means the same. These stay in a float's range.
  private func setCylinder(from origin: ScreenPoint, in uniforms: inout Uniforms) {
    let view = strip.view
    let largestTerm = view.terms.prefix(2).map { $0.measured(from: origin).terms.length }.max() ?? 1
    let lines = view.terms.map { ScreenLine(terms: $0.terms / largestTerm) } + [strip.flatPart]
    SideUniforms(lines, from: origin).setUniforms(&uniforms, as: "rayA", "rayB", "rayC")

    let columns = [view.along, view.axis, view.normal, view.touching].map { $0 - SIMD3(origin.xy, 0) * $0.z }
    let scale = 1 / columns.prefix(3).reduce(0) { max($0, $1.length) }
    uniforms.set("along", SIMD4(columns[0] * scale, view.curvature / 2))
    uniforms.set("axis", SIMD4(columns[1] * scale, strip.shade))
    uniforms.set("normal", SIMD4(columns[2] * scale, strip.towardLight.x))
    uniforms.set("touching", SIMD4(columns[3] * scale, strip.towardLight.y))
  }

  private func setPicture(in uniforms: inout Uniforms) {
    let face = strip.face
    let toFace = strip.toFace.tangent(at: .origin)
    uniforms.set("toFace", toFace.across, toFace.down)
    uniforms.set("faceOffset", toFace.place.xy, face.layerSize / 2 - face.centre)

    set("toTexture", to: face.toPicture, in: texture, of: &uniforms)
    func inTexture(_ place: Point<SourceSpace>) -> SIMD2<Double> { place.xy * texture.scale + texture.offset }
    uniforms.set("window", inTexture(face.window.start), inTexture(face.window.end))
    uniforms.set("taps", [Double(taps), 1 / Double(taps)], .zero)
    if let gloss = face.gloss { gloss.setUniforms(&uniforms, for: face.layerSize, opacity: 1) }
    uniforms.set("gutter", gutter)
  }

  private var gutter: SIMD4<Double> {
    let face = strip.face
    guard let gutter = face.gutter else { return .zero }
    let reach = (gutter.end - gutter.start) * face.layerSize
    let slope = -reach / (reach * reach).sum()
    let end = gutter.end * face.layerSize - face.centre
    return SIMD4(lowHalf: slope, highHalf: [-(slope * end).sum(), gutter.darkness])
  }
}
