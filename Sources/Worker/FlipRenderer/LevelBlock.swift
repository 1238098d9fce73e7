import FlipPixels
import FlipPlanner

/// The part of a huge level that one texture is made from. Whole, such a level would not fit a worker's memory.
struct LevelBlock {
  /// Softening reads this many texels past a texture, at most.
  private static let margin = 4

  let picture: any DivisiblePicture
  /// The level that is decoded, and the part of it.
  let level: Int
  let box: PixelBox
  /// Where the block starts in the texture's own level.
  let corner: SIMD2<Int>
  /// How often the texture's level is halved from that one, which is along one axis only.
  private let halvings: SIMD2<Int>

  /// Nil for a texture whose level is kept whole.
  init?(under texture: PictureTexture) {
    let spec = texture.spec
    level = spec.prefiltered.level.min()
    let pixels = texture.picture.pixels(at: [level, level])
    guard texture.picture.isHuge, pixels.max() > Tuning.longestWholeLevel,
      pixels.x * pixels.y > Tuning.hugePicture.largestWholeLevel, let picture = texture.picture as? any DivisiblePicture
    else {
      return nil
    }
    self.picture = picture
    halvings = spec.prefiltered.level &- level
    let start = spec.corner.transposed(if: spec.isTransposed)
    corner = pointwiseMax(start &- Self.margin, .zero)
    let first = corner &<< halvings
    let end = pointwiseMin((start &+ spec.size.transposed(if: spec.isTransposed) &+ Self.margin) &<< halvings, pixels)
    box = PixelBox(columns: first.x..<end.x, rows: first.y..<end.y)
  }

  var part: PictureCache.Key.Part { .block(box, level: halvings &+ level) }

  /// The block at the texture's own level.
  func decode() throws -> Bitmap {
    var bitmap = try picture.decode(level: level, part: box)
    for _ in 0..<halvings.max() { bitmap = bitmap.halved(across: halvings.x > 0, down: halvings.y > 0) }
    return bitmap
  }
}
