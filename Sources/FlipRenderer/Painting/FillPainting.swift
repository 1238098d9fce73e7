extension Painter {
  func paint(_ fill: Fill, of drawing: Drawing, index: Int, on canvas: Canvas) throws {
    let sampling = try sampling(of: fill.source, for: drawing, index: index, on: canvas)
    defer { if case .target(let target, _) = sampling.supply { targets.giveBack(target) } }
    var (fill, drawing) = (fill, drawing)
    if sampling.shade != .one {
      (fill.background, fill.borderColor) = (fill.background * sampling.shade, fill.borderColor * sampling.shade)
      drawing.tint = .one
    }
    if drawing.tint == .one, !fill.needsTwoPasses { deliver(sampling, index: index, from: canvas) }
    aim(at: canvas)
    let mosaic = Mosaic(fill, of: drawing, sampling)
    let supply = sampling.supply
    try withBatches { batches in
      try mosaic.lay(index: index, in: canvas.grid, into: &batches) { try source(for: $0, supply) }
      try draw(batches, fill, of: drawing, sampling)
    }
  }

  /// Reads the final part of a source straight into the frame, which spares copying it to the canvas first.
  private func deliver(_ sampling: Sampling, index: Int, from canvas: Canvas) {
    guard let frame = canvas.frame, sampling.isScreen, case .target(_, let corner) = sampling.supply else { return }
    let later = canvas.group.drawings[(index + 1)...]
    for run in canvas.grid.deliverCover(of: index, isFinal: { core in !later.contains { $0.bounds.overlaps(core) } }) {
      readback.copy(run, corner: corner, isTransposed: sampling.map == .transposition, to: frame)
    }
  }

  private func draw(_ batches: Batches, _ fill: Fill, of drawing: Drawing, _ sampling: Sampling) throws {
    let blend: Blend = drawing.isAdded ? .add : drawing.isOpaque ? .replace : .over
    var face: (program: Program, pass: Int)?
    for number in batches.keys.indices.sorted(by: { batches.keys[$0].pass < batches.keys[$1].pass }) {
      let (key, rectangles, source) = (batches.keys[number], batches.rectangles[number], batches.sources[number])
      if key.route == .linear {
        try drawLinear(rectangles, source, fill, tint: drawing.tint, blend: blend, sampling)
        if key.band > 0 { context.finish() }
        continue
      }
      let program =
        try face.flatMap { $0.pass == key.pass ? $0.program : nil }
        ?? useFace(for: key, fill, of: drawing, sampling)
      face = (program, key.pass)
      program.set(.toTexture, SIMD4(lowHalf: source.scale, highHalf: source.offset))
      program.set(
        .taps, [Double(key.taps), source.texture === blank ? 0 : 1 / Double(key.taps), sampling.isScreen ? 0 : 1, 0])
      context.bind(source.texture, nearest: sampling.isScreen)
      context.draw(rectangles, blend: key.route == .edge && blend == .replace ? .over : blend)
    }
  }

  private func drawLinear(
    _ rectangles: Rectangles, _ source: Batches.Source, _ fill: Fill, tint: SIMD4<Double>, blend: Blend,
    _ sampling: Sampling
  ) throws {
    if fill.source == .none || fill.needsTwoPasses {
      try drawSolid(rectangles, color: fill.background * tint, blend: blend)
    }
    guard fill.source != .none else { return }
    let blend = fill.needsTwoPasses ? .over : blend
    let weighted = blend.tinted(tint, isOpaque: fill.isOpaque && !fill.needsTwoPasses)
    try programs.use(weighted == nil ? .tinted : .copy).set(.tint, tint.forLinearRasterizer)
    context.bind(source.texture, nearest: sampling.isCopy)
    context.draw(rectangles, blend: weighted ?? blend)
  }

  /// Sets up `face.frag` with all that does not depend on the texture.
  private func useFace(for key: Batches.Key, _ fill: Fill, of drawing: Drawing, _ sampling: Sampling) throws -> Program
  {
    let shape = drawing.shape
    var detail = ProgramLibrary.Detail.inside
    var corners: [SIMD2<Double>]?
    if key.route == .edge {
      corners =
        !shape.toLocal.isAxisAligned && shape.bleed == .zero && shape.thickness < Shape.sliver ? shape.corners : nil
      detail = corners != nil ? .thin : shape.radius > 0 || fill.borderWidth > 0 || shape.limit != nil ? .styled : .edge
    }
    let program = try programs.use(.face(detail, taps: key.taps > 1))
    let origin = describe(drawing, to: program, isFarPart: fill.isFarPart)
    program.set(sampling.map, from: origin, as: (.pictureU, .pictureV, .pictureW))
    program.set(.window, sampling.window)
    program.set(.background, fill.background)
    program.set(.tint, drawing.tint)
    program.set(.outline, SIMD4(lowHalf: shape.size / 2, highHalf: [shape.radius, fill.borderWidth]))
    if fill.borderWidth > 0 {
      program.set(shape.sides(inset: fill.borderWidth), from: origin, as: (.innerA, .innerB, .innerC))
      program.set(.borderColor, fill.borderColor)
    }
    if let corners {
      program.set(.cornersX, SIMD4(corners.map { $0.x - origin.x }))
      program.set(.cornersY, SIMD4(corners.map { $0.y - origin.y }))
    }
    return program
  }
}
