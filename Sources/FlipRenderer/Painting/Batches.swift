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

  /// The linear rasterizer truncates its weights to 256ths of a texel. This share of a texel makes it round them.
  private static let nudge = 1.0 / 512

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

  /// Adds a rectangle for the linear rasterizer. `tangent` is taken at its centre.
  mutating func addFit(_ area: PixelRect, tangent: Tangent, isCopy: Bool, to number: Int) {
    let (scale, offset) = (sources[number].scale, sources[number].offset)
    let size = SIMD2(Double(area.width), Double(area.height))
    // The rasterizer copies whole rows only if the step, truncated to 16 bits, is exactly one texel.
    let (across, down) = (tangent.across * size.x * (isCopy ? 1 + 0x1p-17 : 1), tangent.down * size.y)
    // Half of the curve's sag goes to each side of the fit.
    let back = 0.5 + tangent.bend * size / 8
    let start = tangent.place - across * back.x - down * back.y + sources[number].texel * (isCopy ? 0 : Self.nudge)
    rectangles[number].add(area, start: start * scale + offset, across: across * scale, down: down * scale)
  }
}
