import FlipPixels

/// What a fill samples, and how.
struct Sampling {
  enum Supply {
    case nothing
    case picture(any Picture)
    /// A scratch target, whose top left is this pixel of the source.
    case target(Target, corner: SIMD2<Int>)
    case kept(Texture)
  }

  var supply = Supply.nothing
  /// From the screen's pixels to the source's.
  var map = Homography()
  /// The part of the source that shows.
  var window = SIMD4<Double>.zero
  /// Whether the source is in the screen's own pixels, and is to be taken as it lies.
  var isScreen = false
  /// The part of the drawing's tint that the source has already.
  var shade = SIMD4<Double>.one

  static func screen(_ supply: Supply, isTransposed: Bool = false) -> Sampling {
    Sampling(
      supply: supply, map: isTransposed ? .transposition : Homography(), window: [0, 0, 1e6, 1e6], isScreen: true)
  }

  var extent: SIMD2<Double> { window.highHalf - window.lowHalf }
  var picture: (any Picture)? { if case .picture(let picture) = supply { picture } else { nil } }

  /// Whether pixels are taken as they are, so that it does not matter how the fill is cut. A vector picture never is:
  /// it is sampled from a finer level.
  var isCopy: Bool { isScreen || map.isWholeShift && picture?.isVector != true }
}

extension Painter {
  /// Paints a fill's source first, where it needs that. The target that it is painted in is left current.
  func sampling(of source: Fill.Source, for drawing: Drawing, index: Int, on canvas: Canvas) throws -> Sampling {
    func shown(_ supply: Sampling.Supply, _ toSource: Homography) -> Sampling {
      let window = SIMD4(lowHalf: toSource.apply(to: .zero), highHalf: toSource.apply(to: drawing.shape.size))
      return Sampling(supply: supply, map: toSource * drawing.shape.toLocal, window: window)
    }
    switch source {
    case .none: return Sampling()
    case .picture(let reference, let toPicture):
      let direct = shown(.picture(reference.picture), toPicture)
      guard let lines = Scanlines(drawing, direct, within: canvas.grid.area) else { return direct }
      let shade = drawing.tint.w == 1 ? drawing.tint : .one
      let target = try paintAside(lines, of: direct, shade: shade) { canvas.grid.shows(index, within: $0) }
      var drawn = Sampling.screen(.target(target, corner: lines.area.corner), isTransposed: lines.isTransposed)
      drawn.shade = shade
      return drawn
    case .group(let group):
      let grid = canvas.grid.narrowed(to: drawing.bounds.intersection(canvas.grid.area), for: index)
      let target = try paintAside(group, tiles: grid)
      return .screen(.target(target, corner: grid.corner))
    case .backdrop(let backdrop): return .screen(.kept(backdrop.target.texture))
    case .effect(let effect):
      let target = try run(effect)
      return shown(.target(target, corner: [-1, -1]), .scale(SIMD2(effect.from.size) / drawing.shape.size))
    }
  }

  func source(for key: Batches.Key, _ supply: Sampling.Supply, isTransposed: Bool = false) throws -> Batches.Source {
    switch supply {
    case .nothing: return Batches.Source(blank, corner: .zero)
    case .target(let target, let corner): return Batches.Source(target.texture, corner: corner)
    case .kept(let texture): return Batches.Source(texture, corner: .zero)
    case .picture(let picture):
      let variant = Variant(grade: isTransposed ? key.grade.transposed : key.grade, of: picture)
      let tile = try textures.tile(key.tile, of: variant, of: picture, isTransposed: isTransposed)
      let level = isTransposed ? variant.level.transposed : variant.level
      return Batches.Source(tile.texture, texel: level.powerOfTwo, corner: tile.corner)
    }
  }
}
