/// Rectangles, sorted by the shader and the texture that they need. Each batch becomes a pass.
struct RectangleBatches {
  /// The shader that a rectangle needs, from the cheapest to the dearest.
  enum ShaderTier: Comparable {
    /// An affine fit on the linear rasterizer.
    case linear
    /// True perspective.
    case interior
    /// True perspective, with the outline and the border.
    case edge
    /// The edge of a bent picture next to a fold, with several rays to a pixel.
    case fold
  }

  struct Key: Equatable {
    var tier = ShaderTier.linear
    /// Of the picture's filter.
    var grade = SIMD2<Int>.zero
    var taps = 1
    /// Which tile of the picture's level.
    var tile = SIMD2<Int>.zero
  }

  struct Batch {
    let key: Key
    /// Nil for a fill that has no source.
    let texture: SampledTexture?
    var rectangles: [Rectangle] = []
  }

  private(set) var all: [Batch] = []
  private let source: Sampling.Source
  private let isTransposed: Bool
  /// Neighbouring rectangles mostly go to one batch.
  private var recent = 0

  /// With `isTransposed`, keys and rectangles have x and y swapped, and so have the textures.
  init(of source: Sampling.Source, isTransposed: Bool = false) {
    self.source = source
    self.isTransposed = isTransposed
  }

  /// Adds a rectangle, which `place` maps to the batch's texture if that has one.
  mutating func add(_ area: PixelRect, to key: Key, place: (SampledTexture) -> Rectangle) {
    if all.isEmpty || all[recent].key != key { recent = all.lastIndex { $0.key == key } ?? startBatch(for: key) }
    all[recent].rectangles.append(all[recent].texture.map(place) ?? Rectangle(area))
  }

  /// Returns the new batch's index.
  private mutating func startBatch(for key: Key) -> Int {
    all.append(Batch(key: key, texture: texture(for: key)))
    return all.count - 1
  }

  private func texture(for key: Key) -> SampledTexture? {
    switch source {
    case .nothing: return nil
    case .painting(let painting): return SampledTexture(painting)
    case .picture(let picture):
      let prefiltered = PrefilteredLevel(grade: key.grade.transposed(if: isTransposed), of: picture)
      let tile = key.tile.transposed(if: isTransposed)
      return SampledTexture(PictureTexture(tile: tile, of: prefiltered, of: picture, isTransposed: isTransposed))
    }
  }
}
