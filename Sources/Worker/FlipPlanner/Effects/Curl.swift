import FlipScene
import Shaders

/// The band of a curling sheet in which its roll and the roll's shadows lie. The drawing's shape is the whole page.
///
/// Only this band needs `curl.frag`. Before it the sheet lies flat and is drawn as any face is, and beyond it the
/// page that is uncovered shows.
struct Curl: Effect {
  /// Clear pixels around the flat face.
  fileprivate static let margin = 2
  /// Rows of the rectangles that cover the band.
  private static let stripHeight = 16

  var face: FlatFace
  /// The flat face as a cached picture. It is set for an opaque sheet that never changes.
  var kept: PictureReference?
  var roll: CurlRoll
  /// Its left side is where the flat part of the sheet ends.
  var band: Shape
  /// For a sheet with clear parts, which cast no shadow: the flat pixels by which its alpha is blurred.
  var shadowDeviation: SIMD2<Double>?

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    if let kept {
      let texture = PictureTexture(
        tile: .zero, of: PrefilteredLevel(level: .zero), of: kept.picture, isTransposed: false)
      let program = CurlProgram(curl: self, drawing: placed.drawing, sheet: SampledTexture(texture))
      return run(program, on: [Pass.Input(texture: .picture(texture))], for: placed, in: &plan)
    }
    let flat = plan.paintOffscreen(face)
    var inputs = [Pass.Input(texture: .target(flat.target))]
    var program = CurlProgram(curl: self, drawing: placed.drawing, sheet: SampledTexture(flat))
    if let shadowDeviation {
      var blur = GaussianBlur(of: flat, area: PixelRect(size: face.size).grown(by: -Self.margin), edges: .mirrored)
      blur.run(deviation: shadowDeviation, isResampled: true, in: &plan)
      inputs.append(Pass.Input(texture: .target(blur.painting.target), sampler: "blurred"))
      program.blur = blur
    }
    run(program, on: inputs, for: placed, in: &plan)
  }

  private func run(_ program: CurlProgram, on inputs: [Pass.Input], for placed: CanvasDrawing, in plan: inout FramePlan)
  {
    var program = program
    let parts = rectangles(of: placed)
    for (rectangles, hasRoll) in [(parts.shaded, false), (parts.rolled, true)] {
      program.hasRoll = hasRoll
      plan.add(
        Pass(
          target: placed.canvas.target, inputs: inputs, program: program, blend: placed.drawing.blend,
          rectangles: rectangles))
    }
  }

  /// The parts of the band that the roll may cover, and those that only its shadows do.
  private func rectangles(of placed: CanvasDrawing) -> (rolled: [Rectangle], shaded: [Rectangle]) {
    let alongRoll = roll.frame * placed.drawing.shape.toLocal
    // The extra pixel is for the roll's smooth edge.
    let sides = [1.0, -1.0].map { alongRoll.pullBack(Line($0, 0, roll.reach)).normalized.pushedOut(by: 1) }
    let rolled = Region(sides)
    var parts: (rolled: [Rectangle], shaded: [Rectangle]) = ([], [])
    for strip in Region(band.boundaries).strips(in: placed.bounds, height: Self.stripHeight) {
      let core = rolled.touched(in: strip)
      placed.forEachUncoveredPart(of: core) { parts.rolled.append(Rectangle($0)) }
      func addShaded(_ area: PixelRect) { placed.forEachUncoveredPart(of: area) { parts.shaded.append(Rectangle($0)) } }
      if core.isEmpty { addShaded(strip) } else { strip.forEachPart(outside: core, addShaded) }
    }
    return parts
  }
}

extension LayerComposer {
  /// The last share of the transition, over which the roll fades out.
  private static let curlFadeShare = 0.12
  /// The blur of a sheet's shadow, in the roll's radii.
  private static let curlShadowSoftness = 0.5

  /// One face, rolled this far off another.
  func curl(_ upper: PosedFace, off lower: PosedFace, progress: Double) throws -> [Drawing] {
    guard layer.size.min() > 0 else { return [] }
    let roll = CurlRoll(over: layer.size, seenFrom: layer.matrix.viewer, progress: progress)
    var alongRoll = stage
    alongRoll.toLocal = roll.frame * stage.toLocal
    alongRoll.seams = []
    let band = alongRoll.shape(roll.band)
    let face = try flat(upper, margin: Curl.margin)
    var curl = Curl(face: face, roll: roll, band: band)
    let isOpaque = face.group.drawings.first.map { $0.isOpaque && $0.shape.size == layer.size } == true
    if !isOpaque { curl.shadowDeviation = Self.curlShadowSoftness * roll.radius * SIMD2(face.size) / layer.size }
    if isOpaque { curl.kept = kept(face, of: upper) }

    let page = try sheet(of: lower)
    // The lower face reaches a pixel under an opaque sheet, so that no seam shows.
    let uncovered = page.cut(by: alongRoll.toLocal.u.normalized.pushedOut(by: isOpaque ? 1 : 0))
    let lying = try sheet(of: upper).cut(by: -band.toLocal.u, isFarPart: true)
    let whole = uncovered + lying + stage.drawing(.effect(curl), outline, reach: band)
    let faded = 1 - (1 - progress) / Self.curlFadeShare
    return faded > 0 ? whole.dissolving(into: page, share: faded) : whole
  }

  /// A face that is cut to the rectangle and sees nothing under it, as its flat painting does.
  private func sheet(of face: PosedFace) throws -> [Drawing] {
    guard !layer.clips, !face.sublayers.isEmpty else { return try drawings(of: face).hidingBeneath() }
    return try withoutOutline.clipping { inner in try on(inner.stage).drawings(of: face) }.hidingBeneath()
  }
}

/// `curl.frag`.
private struct CurlProgram: Program {
  private static let family = ShaderFamily("curl", source: Shaders.curl)

  let curl: Curl
  let drawing: Drawing
  /// Holds the flat face.
  let sheet: SampledTexture
  /// Of the flat face, if it has clear parts.
  var blur: GaussianBlur?
  var hasRoll = true

  var shader: Shader { Self.family.shader(flags: (hasRoll ? ["ROLL"] : []) + (blur == nil ? [] : ["CLEAR_PARTS"])) }

  func setUniforms(_ uniforms: inout Uniforms) {
    let pixels = SIMD2<Double>(curl.face.size)
    let pixelsPerPoint = (pixels - 2 * Double(Curl.margin)) / drawing.shape.size
    var page = drawing
    page.shape.limit = curl.band.limit
    let coverage = Coverage(of: page)
    coverage.setUniforms(&uniforms)
    SideUniforms(curl.band.sides(), from: coverage.origin).setUniforms(&uniforms, as: "bandA", "bandB", "bandC")
    uniforms.set("toTexture", pixelsPerPoint * sheet.scale, pixels / 2 * sheet.scale + sheet.offset)
    uniforms.set("window", sheet.scale + sheet.offset, (pixels - 1) * sheet.scale + sheet.offset)
    uniforms.set("roll", CurlRoll.direction, [curl.roll.axis, curl.roll.radius])
    uniforms.set("viewer", curl.roll.viewer)
    uniforms.set("tint", drawing.tint)
    guard let blur else { return }
    let texture = SampledTexture(blur.painting)
    let toBlurred = blur.fromOriginal.tangent(at: Point(pixels / 2))
    let scale = SIMD2(toBlurred.across.x, toBlurred.down.y) * pixelsPerPoint
    uniforms.set("toBlurred", scale * texture.scale, toBlurred.place.xy * texture.scale + texture.offset)
  }
}
