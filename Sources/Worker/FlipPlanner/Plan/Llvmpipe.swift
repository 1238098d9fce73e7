/// What plans have to know about llvmpipe.
///
/// It has two rasterizers. The *linear* one copies and scales several times as fast as the general one, and rounds
/// differently. llvmpipe chooses it by itself, tile by tile, and only when all of this holds:
///
/// 1. Targets and textures are unsized `GL_RGBA`, uploaded as `GL_BGRA`, with no mipmaps, depth or multisampling. Only
///    a `deep` target is of another kind.
/// 2. Everything in the tile, whatever its shader, is a screen-aligned rectangle whose values are exactly affine in
///    32-bit floats. Anything else is drawn as triangles, and takes the whole tile off the linear rasterizer.
/// 3. The pass's shader only samples one texture and multiplies, as `flat.frag` does. Any blend will do.
///
/// `Pass.keepsTilesLinear` checks the second, and `Pass.isLinear` the third.
package enum Llvmpipe {
  /// The side of a tile, in pixels.
  static let tileSide = 64
  /// The longest side of a texture, in pixels.
  package static let longestSide = 16_384

  /// Repeated edge texels before and after a texture's rows and columns, with which the samplers need not clamp.
  /// A scanline starts and ends outside its picture, and is sampled four pixels at a time.
  static let aprons = (before: SIMD2(8, 2), after: SIMD2(20, 2))

  /// The linear rasterizer truncates its weights to 256ths of a texel. This share of a texel makes it round them.
  static let roundingNudge = 1.0 / 512
  /// It copies whole rows only if a step, truncated to 16 bits, is exactly one texel. Stretching the step by this
  /// factor keeps it from being truncated to less.
  static let copyStretch = 1 + 0x1p-17

  /// Sums of multiples of this are exact in floats, up to 8.
  private static let coordinateStep = 0x1p-21

  /// The nearest texture coordinates that keep a rectangle exactly affine.
  static func snapped(_ value: SIMD3<Double>) -> SIMD3<Float> {
    func snapped(_ value: Double) -> Float { Float((value / coordinateStep + 0.5).rounded(.down) * coordinateStep) }
    return SIMD3(snapped(value.x), snapped(value.y), snapped(value.z))
  }

  /// The linear rasterizer truncates a uniform to a byte, so this is the nearest byte and a little more.
  static func uniform(for color: RGBA) -> RGBA {
    let byteSteps = Double(UInt8.max)
    let bytes = (color * byteSteps).rounded(.toNearestOrAwayFromZero)
    return pointwiseMin((bytes + 0.25) / byteSteps, .one)
  }

  /// llvmpipe compiles every shader anew for a side that is a power of two, so such a side is made a little longer.
  static func textureSize(holding size: SIMD2<Int>) -> SIMD2<Int> {
    let extra = 5
    func side(_ length: Int) -> Int { length.nonzeroBitCount == 1 && length < longestSide ? length + extra : length }
    return SIMD2(side(size.x), side(size.y))
  }
}

extension Pass {
  /// Whether llvmpipe sees all its rectangles as such. Every pass must keep to this, or a pixel's bytes would depend on
  /// what else is painted in its tile.
  var keepsTilesLinear: Bool { rectangles.allSatisfy(\.isExactlyAffine) }

  /// Whether the linear rasterizer runs its shader.
  var isLinear: Bool { program.shader.origin == .linear && inputs.count <= 1 }
}

extension Rectangle {
  fileprivate var isExactlyAffine: Bool {
    atBottomRight - atBottomLeft == atTopRight - atTopLeft && atBottomRight - atTopRight == atBottomLeft - atTopLeft
  }
}
