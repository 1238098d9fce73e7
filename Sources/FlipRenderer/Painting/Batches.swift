/// The rectangles of one fill, sorted by the shader and the texture that they need.
struct Batches {
  enum Route: Int {
    /// An affine fit on the linear rasterizer.
    case linear
    case interior
    case edge
  }

  struct Key: Equatable {
    var route: Route
    var grade = SIMD2<Int>.zero
    var tile = SIMD2<Int>.zero
    var taps = 1

    /// Which band of its tile a rectangle is in, from 1, when bands are rasterized one after another.
    var band = 0

    /// Batches of one pass use one shader.
    var pass: Int { 2 * route.rawValue + (taps > 1 ? 1 : 0) }
  }

  /// From pixels of the picture to texture coordinates.
  struct Source {
    let texture: Texture
    let texel: SIMD2<Double>
    let scale: SIMD2<Double>
    let offset: SIMD2<Double>

    /// `texel` is the size of a texel in pixels of the picture, and `corner` the texel at the texture's top left.
    init(_ texture: Texture, texel: SIMD2<Double> = .one, corner: SIMD2<Int>) {
      let size = SIMD2<Double>(texture.size)
      (self.texture, self.texel, scale, offset) = (texture, texel, 1 / (texel * size), -SIMD2<Double>(corner) / size)
    }
  }

  private(set) var keys: [Key] = []
  private(set) var sources: [Source] = []
  /// May be longer than `keys`: the spare ones keep their memory.
  var rectangles: [Rectangles] = []
  private var recent = 0

  mutating func removeAll() {
    keys.removeAll(keepingCapacity: true)
    sources.removeAll(keepingCapacity: true)
  }

  mutating func index(of key: Key, source: (Key) throws -> Source) rethrows -> Int {
    if recent < keys.count, keys[recent] == key { return recent }
    if let known = keys.lastIndex(of: key) {
      recent = known
      return known
    }
    sources.append(try source(key))
    keys.append(key)
    recent = keys.count - 1
    if recent < rectangles.count { rectangles[recent].removeAll() } else { rectangles.append(Rectangles()) }
    return recent
  }
}
