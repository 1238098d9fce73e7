import FlipPixels

/// A texture that is made from a picture. Its pixels follow from this value alone, so it can be kept or made again.
package struct PictureTexture: Hashable {
  /// Which of a picture's textures it is: the level, the orientation, and the part of the level.
  package struct Spec: Hashable {
    package let prefiltered: PrefilteredLevel
    /// Whether the picture's columns are the texture's rows. `corner` and `size` are then transposed too.
    package let isTransposed: Bool
    /// The texel of the level that lies at the top left. Outside the level, its edges repeat.
    package let corner: SIMD2<Int>
    package let size: SIMD2<Int>
  }

  package let picture: any Picture
  package let spec: Spec

  /// One tile of a prefiltered level, with its aprons. `tile` is what `tile(at:level:of:)` gives.
  init(tile: SIMD2<Int>, of prefiltered: PrefilteredLevel, of picture: any Picture, isTransposed: Bool) {
    let pixels = picture.pixels(at: prefiltered.level).transposed(if: isTransposed)
    let start = tile.transposed(if: isTransposed) &* Tuning.textureTileSide
    let corner = pointwiseMax(start &- Tuning.textureTileOverlap, .zero &- Llvmpipe.aprons.before)
    let levelEnd = pixels &+ Llvmpipe.aprons.after
    let tileEnd = pointwiseMin(start &+ Tuning.textureTileSide &+ Tuning.textureTileOverlap, levelEnd)
    let end = levelEnd.replacing(with: tileEnd, where: pixels .> Tuning.longestWholeLevel)
    self.picture = picture
    spec = Spec(
      prefiltered: prefiltered, isTransposed: isTransposed, corner: corner,
      size: Llvmpipe.textureSize(holding: end &- corner))
  }

  /// The whole picture and nothing around it, halved until it has at most so many texels along a side.
  init(whole picture: any Picture, longestSide: Int = Tuning.longestWholeLevel) {
    var level = SIMD2(repeating: max(picture.finestLevel, 0))
    while picture.pixels(at: level).max() > longestSide { level &+= 1 }
    self.picture = picture
    spec = Spec(
      prefiltered: PrefilteredLevel(level: level), isTransposed: false, corner: .zero, size: picture.pixels(at: level))
  }

  /// Whether a level is too large for one texture.
  static func hasTiles(at level: SIMD2<Int>, of picture: any Picture) -> Bool {
    picture.pixels(at: level).max() > Tuning.longestWholeLevel
  }

  /// The column and row of the tile of a level that holds a point.
  static func tile(at place: Point<SourceSpace>, level: SIMD2<Int>, of picture: any Picture) -> SIMD2<Int> {
    let pixels = picture.pixels(at: level)
    let texel = place.xy / level.powerOfTwo
    var tile = SIMD2<Int>.zero
    for axis in tile.indices where pixels[axis] > Tuning.longestWholeLevel {
      let last = (pixels[axis] - 1) / Tuning.textureTileSide
      tile[axis] = Int(flooring: texel[axis] / Double(Tuning.textureTileSide)).clamped(from: 0, to: last)
    }
    return tile
  }

  package static func == (a: Self, b: Self) -> Bool {
    a.spec == b.spec && (a.picture === b.picture || a.picture.key == b.picture.key)
  }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(picture.key)
    hasher.combine(spec)
  }
}

extension Picture {
  /// Whether its finest levels are too large to be kept whole.
  package var isHuge: Bool { size.x * size.y > Double(Tuning.hugePicture.leastPixels) }
}
