import FlipPixels

/// Gives each rectangle of one fill its shader, its texture and its place in that texture, and makes passes of them.
///
/// How the fill is cut into rectangles is up to its `PaintStrategy`.
struct FillPasses {
  let tessellator: Tessellator
  private let fill: Fill
  private let placed: CanvasDrawing
  private let sampling: Sampling
  private let isCopy: Bool
  private let filterRules: FootprintFilter.Rules?
  /// The one filter of a fill that has no perspective, or no picture.
  private var evenFilter: FootprintFilter?
  /// Set when some filter may need a level of the picture that is too large for one texture.
  private var tiledPicture: (any Picture)?
  /// A background and a source are two passes on the linear rasterizer, which cannot share an opacity.
  private let canBeLinear: Bool
  private var batches: RectangleBatches

  init(_ sampling: Sampling, as fill: Fill, of placed: CanvasDrawing) {
    self.fill = fill
    self.placed = placed
    self.sampling = sampling
    tessellator = Tessellator(placed.drawing.shape, borderWidth: fill.borderWidth)
    isCopy = sampling.isCopy
    filterRules = sampling.filterRules
    canBeLinear = placed.drawing.tint.alpha == 1 || !fill.needsTwoPasses
    batches = RectangleBatches(of: sampling.source)
    if filterRules == nil || sampling.map.isAffine {
      evenFilter = filter(for: sampling.map.tangent(at: .origin), prefersOneTap: true)
    }
    if let picture = sampling.picture {
      let finest = evenFilter.map { PrefilteredLevel(grade: $0.grade, of: picture).level }
      let hasTiles = PictureTexture.hasTiles(at: finest ?? SIMD2(repeating: picture.finestLevel), of: picture)
      tiledPicture = hasTiles ? picture : nil
    }
  }

  /// Whether one texture holds all of the source, so that a rectangle may have any length.
  var hasOneTile: Bool { tiledPicture == nil }

  /// What the shape touches of each row of tiles in which something is to be painted.
  var tileRows: [PixelRect] {
    tessellator.outer.tileRows(in: placed.bounds).filter(placed.canvas.grid.damaged.overlaps)
  }

  /// Adds a rectangle. `isAffine` says whether an affine fit over it is close enough.
  mutating func add(_ area: PixelRect, _ part: Tessellator.Part, isAffine: Bool) {
    if part == .interior, fill.isHollow { return }
    let map = sampling.map
    // The centre of an edge's rectangle may lie far off a steep face.
    let centre = part == .interior || map.isAffine ? area.centre : tessellator.outer.pullingIn(area.centre)
    let tangent = map.tangent(at: centre)
    let filter = evenFilter ?? filter(for: tangent, prefersOneTap: isAffine)
    var key = RectangleBatches.Key(tier: .edge, grade: filter.grade, taps: filter.taps)
    if part == .interior { key.tier = isAffine && canBeLinear && filter.taps == 1 ? .linear : .interior }
    if let tiledPicture {
      let level = PrefilteredLevel(grade: filter.grade, of: tiledPicture).level
      key.tile = PictureTexture.tile(at: tangent.place, level: level, of: tiledPicture)
    }
    // An edge samples off its pixels' centres, so its shader needs the whole map, unless the source is the screen's.
    let carriesPlaces = part == .interior || sampling.isScreen
    batches.add(area, to: key) { [isCopy] texture in
      if key.tier == .linear { return texture.fit(area, tangent: tangent, isCopy: isCopy) }
      var rectangle = carriesPlaces ? texture.projection(area, tangent: tangent) : Rectangle(area)
      rectangle.tapStep = SIMD2(filter.step * texture.scale)
      return rectangle
    }
  }

  /// Cuts a rectangle into cells of this width, and adds those that have to be painted.
  mutating func addCells(of area: PixelRect, _ part: Tessellator.Part, width: Int, isAffine: Bool) {
    area.forEachCell(width: width) { cell in
      if placed.shows(within: cell) { add(cell, part, isAffine: isAffine) }
    }
  }

  private func filter(for footprint: Tangent<SourceSpace>, prefersOneTap: Bool) -> FootprintFilter {
    guard let filterRules else { return FootprintFilter() }
    return FootprintFilter(footprint: footprint, rules: filterRules, prefersOneTap: prefersOneTap)
  }

  // MARK: Passes

  /// Adds the passes, with those of one shader side by side. `bandHeight` is for the linear ones.
  func finish(into plan: inout FramePlan, bandHeight: Int? = nil) {
    for batch in batches.all where batch.key.tier == .linear { addLinear(batch, bandHeight: bandHeight, to: &plan) }
    addFaces(on: .interior, to: &plan)
    addFaces(on: .edge, to: &plan)
  }

  private var interiorBlend: Blend { placed.drawing.isOpaque ? .replace : placed.drawing.blend }

  private func addLinear(_ batch: RectangleBatches.Batch, bandHeight: Int?, to plan: inout FramePlan) {
    let target = placed.canvas.target
    let tint = placed.drawing.tint
    if !fill.hasSource || fill.needsTwoPasses {
      let program = FlatProgram.solid(fill.background * tint)
      plan.add(Pass(target: target, program: program, blend: interiorBlend, rectangles: batch.rectangles))
    }
    guard let texture = batch.texture?.texture else { return }
    let blend = fill.needsTwoPasses ? .over : interiorBlend
    let weighted = blend.tinted(tint, isOpaque: fill.isOpaque && !fill.needsTwoPasses)
    plan.add(
      Pass(
        target: target, inputs: [Pass.Input(texture: texture, isNearest: isCopy)],
        program: weighted == nil ? FlatProgram.tinted(tint) : FlatProgram.copy, blend: weighted ?? blend,
        rectangles: batch.rectangles, bandHeight: bandHeight))
  }

  private func addFaces(on tier: RectangleBatches.ShaderTier, to plan: inout FramePlan) {
    let routed = batches.all.filter { $0.key.tier == tier }.sorted { $0.key.taps < $1.key.taps }
    guard !routed.isEmpty else { return }
    var program = FaceProgram(fill, of: placed.drawing, sampling: sampling, isEdge: tier == .edge)
    var blend = tier == .edge ? placed.drawing.blend : interiorBlend
    if tier == .interior, fill.hasSource, !fill.needsTwoPasses,
      let weighted = blend.tinted(placed.drawing.tint, isOpaque: fill.isOpaque)
    {
      program.detail = .bare
      blend = weighted
    }
    let isNearest = tier == .edge ? sampling.isScreen : isCopy
    for batch in routed {
      program.texture = batch.texture
      program.taps = batch.key.taps
      let inputs = batch.texture.map { [Pass.Input(texture: $0.texture, isNearest: isNearest)] } ?? []
      plan.add(
        Pass(target: placed.canvas.target, inputs: inputs, program: program, blend: blend, rectangles: batch.rectangles)
      )
    }
  }
}
