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

  var picture: (any Picture)? { if case .picture(let picture) = supply { picture } else { nil } }
}

extension Painter {
  /// Paints a fill's source first, where that is a group or an effect.
  func sampling(of source: Fill.Source, for drawing: Drawing, index: Int, on canvas: Canvas) throws -> Sampling {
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
    case .backdrop(let backdrop):
      return Sampling(supply: .kept(backdrop.target.texture), window: [0, 0, 1e6, 1e6], isScreen: true)
    case .effect(let effect):
      let target = try run(effect)
      aim(at: canvas)
      return shown(.target(target, corner: [-1, -1]), .scale(SIMD2(effect.from.size) / drawing.shape.size))
    }
  }

  func source(for key: Batches.Key, _ supply: Sampling.Supply) throws -> Batches.Source {
    switch supply {
    case .nothing: return Batches.Source(blank, corner: .zero)
    case .target(let target, let corner): return Batches.Source(target.texture, corner: corner)
    case .kept(let texture): return Batches.Source(texture, corner: .zero)
    case .picture(let picture):
      let variant = Variant(grade: key.grade, of: picture)
      let tile = try textures.tile(key.tile, of: variant, of: picture)
      return Batches.Source(tile.texture, texel: variant.level.powerOfTwo, corner: tile.corner)
    }
  }
}
