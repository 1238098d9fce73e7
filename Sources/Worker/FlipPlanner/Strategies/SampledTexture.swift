import FlipPixels

/// A texture that holds part of a source, and the map from the source's pixels to texture coordinates.
struct SampledTexture {
  let texture: Pass.Input.Origin
  /// A place in the source, times `scale` and plus `offset`, is in texture coordinates.
  let scale: SIMD2<Double>
  let offset: SIMD2<Double>
  /// The size of a texel, in pixels of the source.
  private let texel: SIMD2<Double>

  init(_ painting: Painting) {
    self.init(.target(painting.target), size: painting.textureSize, corner: painting.corner, texel: .one)
  }

  init(_ texture: PictureTexture) {
    let spec = texture.spec
    let texel = spec.prefiltered.level.transposed(if: spec.isTransposed).powerOfTwo
    self.init(.picture(texture), size: spec.size, corner: spec.corner, texel: texel)
  }

  /// `corner` is the texel of the source that lies at the texture's top left.
  private init(_ texture: Pass.Input.Origin, size: SIMD2<Int>, corner: SIMD2<Int>, texel: SIMD2<Double>) {
    self.texture = texture
    self.texel = texel
    scale = 1 / (texel * SIMD2(size))
    offset = -SIMD2<Double>(corner) / SIMD2(size)
  }

  /// A rectangle that samples this texture by an affine fit. `tangent` is taken at the rectangle's centre.
  func fit(_ area: PixelRect, tangent: Tangent<SourceSpace>, isCopy: Bool = false) -> Rectangle {
    let size = SIMD2(Double(area.width), Double(area.height))
    let across = tangent.across * size.x * (isCopy ? Llvmpipe.copyStretch : 1)
    let down = tangent.down * size.y
    // True perspective departs from its tangent by a quarter of the bend. Shifting the fit by half of that halves the
    // error.
    let halfSag = tangent.bend * size / 8
    let toCorner = 0.5 + halfSag
    let nudge = texel * (isCopy ? 0 : Llvmpipe.roundingNudge)
    let start = tangent.place.xy - across * toCorner.x - down * toCorner.y + nudge
    return Rectangle(
      area, start: SIMD3(start * scale + offset, 1), across: SIMD3(across * scale, 0), down: SIMD3(down * scale, 0))
  }

  /// A rectangle that samples this texture in true perspective. `tangent` is taken at the rectangle's centre.
  func projection(_ area: PixelRect, tangent: Tangent<SourceSpace>) -> Rectangle {
    // The third coordinate is 1 at the centre, and changes by the bend. The first two are the place times the third.
    let centre = tangent.place.xy * scale + offset
    let across = SIMD3(tangent.across * scale + centre * tangent.bend.x, tangent.bend.x) * Double(area.width)
    let down = SIMD3(tangent.down * scale + centre * tangent.bend.y, tangent.bend.y) * Double(area.height)
    return Rectangle(area, start: SIMD3(centre, 1) - (across + down) / 2, across: across, down: down)
  }
}
