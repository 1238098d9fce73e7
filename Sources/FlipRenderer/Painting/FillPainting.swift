import FlipPixels

/// What a fill samples, and how.
private struct Sampling {
  enum Supply {
    case nothing
    case picture(any Picture)
    /// A scratch target, whose top left is this pixel of the source.
    case target(Target, corner: SIMD2<Int>)
  }

  var supply = Supply.nothing
  /// From the screen's pixels to the source's.
  var map = Homography()
  /// The part of the source that shows.
  var window = SIMD4<Double>.zero
  /// Whether the source is in the screen's own pixels, and is to be taken as it lies.
  var isScreen = false
}

extension Painter {
  func paint(_ fill: Fill, of drawing: Drawing, index: Int, on canvas: Canvas) throws {
    let sampling = try prepare(fill.source, of: drawing, index: index, on: canvas)
    // Taken out while it is filled, so that its arrays are not copied.
    var batches = Batches()
    swap(&batches, &self.batches)
    defer {
      batches.removeAll()
      swap(&batches, &self.batches)
      if case .target(let target, _) = sampling.supply { targets.giveBack(target) }
    }
    try sort(fill, of: drawing, index: index, sampling, grid: canvas.grid, into: &batches)
    for route in [Batches.Route.linear, .interior, .edge] {
      for (number, key) in batches.keys.enumerated() where key.route == route {
        let (rectangles, source) = (batches.rectangles[number], batches.sources[number])
        if route == .linear {
          try drawLinear(rectangles, source, fill, of: drawing, sampling)
        } else {
          try prepareFace(key, source, fill, of: drawing, sampling, on: canvas)
          context.draw(rectangles, blend: drawing.isAdded ? .add : .over)
        }
      }
    }
  }

  private func prepare(_ source: Fill.Source, of drawing: Drawing, index: Int, on canvas: Canvas) throws -> Sampling {
    func shown(_ supply: Sampling.Supply, _ toSource: Homography) -> Sampling {
      let window = SIMD4(lowHalf: toSource.apply(to: .zero), highHalf: toSource.apply(to: drawing.shape.size))
      return Sampling(supply: supply, map: toSource * drawing.shape.toLocal, window: window)
    }
    switch source {
    case .none: return Sampling()
    case .picture(let reference, let toPicture): return shown(.picture(reference.picture), toPicture)
    case .group(let group):
      let grid = canvas.grid.narrowed(to: drawing.bounds.intersection(canvas.grid.area), for: index)
      let target = try paintAside(group, tiles: grid)
      aim(at: canvas)
      return Sampling(supply: .target(target, corner: grid.corner), window: [0, 0, 1e6, 1e6], isScreen: true)
    case .effect(let effect):
      let target = try run(effect)
      aim(at: canvas)
      return shown(.target(target, corner: [-1, -1]), .scale(SIMD2(effect.from.size) / drawing.shape.size))
    }
  }

  private func sort(
    _ fill: Fill, of drawing: Drawing, index: Int, _ sampling: Sampling, grid: TileGrid, into batches: inout Batches
  ) throws {
    let (shape, map) = (drawing.shape, sampling.map)
    let outer = Region(shape.boundaries)
    let (extent, isHollow, isExact) = (
      sampling.window.highHalf - sampling.window.lowHalf, fill.isHollow, map.isWholeShift
    )
    var picture: (any Picture)?
    if case .picture(let found) = sampling.supply { picture = found }
    let (isVector, isTiled) = (picture?.isVector == true, picture.map(TextureStore.needsTiles) == true)
    // A see-through picture on a background takes two passes, which cannot share an opacity.
    let canBeLinear = drawing.tint.w == 1 || !needsTwoPasses(fill)
    var cell = CellSize(bend: .zero)
    func filter(_ footprint: Tangent) -> Filter {
      Filter(
        footprint: footprint, extent: extent, least: isVector ? 0x1p-16 : 1, spacing: map.isAffine ? 1 : 2,
        prefersOneTap: cell.isAffine)
    }
    let evenFilter = map.isAffine ? filter(map.tangent(at: .zero)) : nil
    var failure: (any Error)?

    func add(_ area: PixelRect, isInterior: Bool) throws {
      let tangent = map.tangent(at: isInterior ? area.centre : outer.pullingIn(area.centre))
      var key = Batches.Key(route: !isInterior ? .edge : cell.isAffine && canBeLinear ? .linear : .interior)
      var step = SIMD2<Double>.zero
      if let picture {
        let filter = evenFilter ?? filter(tangent)
        (key.grade, key.taps, step) = (filter.grade, filter.taps, filter.step)
        if filter.taps > 1, isInterior { key.route = .interior }
        if isTiled {
          key.tile = TextureStore.tileIndex(
            at: tangent.place, level: Variant(grade: key.grade, of: picture).level, of: picture)
        }
      }
      let number = try batches.index(of: key) { try source(for: key, sampling.supply) }
      let (scale, offset) = (batches.sources[number].scale, batches.sources[number].offset)
      guard key.route == .linear else { return batches.rectangles[number].add(area, start: step * scale) }
      let (width, height) = (Double(area.width), Double(area.height))
      let (across, down) = (tangent.across * width, tangent.down * height)
      // Half of the curve's sag goes to each side of the fit.
      var start =
        tangent.place - across * (0.5 + tangent.bend.x * width / 8) - down * (0.5 + tangent.bend.y * height / 8)
      start = start * scale + offset
      // The rasterizer truncates its weights to 256ths of a texel.
      if !isExact { start += 1 / (512 * SIMD2<Double>(batches.sources[number].texture.size)) }
      batches.rectangles[number].add(area, start: start, across: across * scale, down: down * scale)
    }

    Tessellator(outer: outer, inner: Region(shape.interior(border: fill.borderWidth)))
      .cover(drawing.bounds.intersection(grid.area)) { band in
        guard !map.isAffine else { return TileGrid.side }
        let bends = band.polygon.map { map.tangent(at: outer.pullingIn($0)).bend.magnitude }
        cell = CellSize(bend: bends.reduce(.zero, pointwiseMax))
        return cell.height
      } visit: { area, isInterior in
        guard !(isInterior && isHollow), failure == nil else { return }
        area.forEachCell(width: cell.width) { area in
          guard grid.shows(index, x: area.left, y: area.top) else { return }
          do { try add(area, isInterior: isInterior) } catch { failure = error }
        }
      }
    if let failure { throw failure }
  }

  private func source(for key: Batches.Key, _ supply: Sampling.Supply) throws -> Batches.Source {
    switch supply {
    case .nothing: return Batches.Source(blank, corner: .zero)
    case .target(let target, let corner): return Batches.Source(target.texture, corner: corner)
    case .picture(let picture):
      let variant = Variant(grade: key.grade, of: picture)
      let tile = try textures.tile(key.tile, of: variant, of: picture)
      return Batches.Source(tile.texture, texel: variant.level.powerOfTwo, corner: tile.corner)
    }
  }

  private func needsTwoPasses(_ fill: Fill) -> Bool {
    fill.background.w > 0 && fill.source != .none && !Fill(source: fill.source).isOpaque
  }

  private func drawLinear(
    _ rectangles: Rectangles, _ source: Batches.Source, _ fill: Fill, of drawing: Drawing, _ sampling: Sampling
  )
    throws
  {
    let blend: Blend = drawing.isAdded ? .add : drawing.isOpaque ? .replace : .over
    if case .nothing = sampling.supply {
      return try drawSolid(rectangles, color: fill.background * drawing.tint, blend: blend)
    }
    let isSecondPass = needsTwoPasses(fill)
    if isSecondPass { try drawSolid(rectangles, color: fill.background * drawing.tint, blend: blend) }
    try programs.use(drawing.tint == .one ? .copy : .tinted).set(.tint, drawing.tint.forLinearRasterizer)
    let isExact = sampling.map.isWholeShift && source.scale * SIMD2(source.texture.size) == .one
    context.bind(source.texture, nearest: isExact)
    context.draw(rectangles, blend: isSecondPass ? .over : blend)
  }

  private func prepareFace(
    _ key: Batches.Key, _ source: Batches.Source, _ fill: Fill, of drawing: Drawing, _ sampling: Sampling,
    on canvas: Canvas
  ) throws {
    let shape = drawing.shape
    var detail = ProgramLibrary.Detail.inside
    var corners: [SIMD2<Double>]?
    if key.route == .edge {
      corners =
        shape.thickness < Shape.sliver && !shape.toLocal.isAxisAligned && shape.bleed == .zero ? shape.corners : nil
      detail = corners != nil ? .thin : shape.radius > 0 || fill.borderWidth > 0 || shape.limit != nil ? .styled : .edge
    }
    let program = try programs.use(.face(detail, taps: key.taps > 1))
    let origin = describe(drawing, to: program, on: canvas, isFarPart: fill.isFarPart)
    program.set(sampling.map, from: origin, as: (.pictureU, .pictureV, .pictureW))
    program.set(.window, sampling.window)
    program.set(.toTexture, SIMD4(lowHalf: source.scale, highHalf: source.offset))
    let weight = source.texture === blank ? 0 : 1 / Double(key.taps)
    program.set(.taps, [Double(key.taps), weight, sampling.isScreen ? 0 : 1, 0])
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
    context.bind(source.texture)
  }
}
