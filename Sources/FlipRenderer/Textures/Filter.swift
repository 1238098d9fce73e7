import FlipPixels
import Glibc

/// How to sample a picture so that a screen pixel gets the average of all that it covers.
///
/// The linear rasterizer takes one bilinear tap. So the averaging is done beforehand: the picture is halved along each
/// axis until a screen pixel spans 2 to 4 texels, and then softened by just what bilinear sampling leaves undone.
/// That is sharper than mipmaps, and the steps are too small to pop. Only a footprint that lies diagonally across the
/// picture needs more taps.
struct Filter {
  /// The width that is averaged along each axis, in eighths of an octave.
  var grade: SIMD2<Int>
  var taps = 1
  /// Between taps, in pixels of the picture.
  var step = SIMD2<Double>.zero

  private static let mostTaps = 8.0

  /// `extent` is the size of the part that shows. `spacing` is the least difference between two grades: a face in
  /// perspective uses many at once, so it takes them farther apart. `prefersOneTap` is for a rectangle that more taps
  /// would take off the linear rasterizer.
  init(footprint: Tangent, extent: SIMD2<Double>, least: Double, spacing: Int, prefersOneTap: Bool) {
    // A sliver's pixel covers more than the whole face, of which only the face counts.
    func limited(_ step: SIMD2<Double>) -> SIMD2<Double> {
      step / max(abs(step.x) / extent.x, abs(step.y) / extent.y, 1)
    }
    let (across, down) = (limited(footprint.across), limited(footprint.down))
    var squares = pointwiseMax(across * across + down * down, SIMD2(repeating: least * least))
    let slant = (across.x * across.y + down.x * down.y) / (squares.x * squares.y).squareRoot()
    // The share that goes to taps rises from nothing, so that their onset does not show.
    // It matters most on a steep face.
    let steepness = prefersOneTap ? 0 : min(max(squares.max() / squares.min() - 3, 0) / 4, 1)
    let share = min(abs(slant), 1) * min((abs(slant) - 0.45 + 0.35 * steepness) * 5, 1)
    if share > 0 {
      let count = min(max((share / max(1 - share, 1e-9)).squareRoot().rounded(.up), 2), Self.mostTaps)
      taps = Int(count)
      step = (squares * (share / (count * count - 1))).squareRoot() * SIMD2(1, slant < 0 ? -1 : 1)
      squares = pointwiseMax(squares * max(1 - share, share / (count * count)), SIMD2(repeating: least * least))
    }
    func rounded(_ square: Double) -> Int {
      PixelRect.floor(4 * log2(min(square, 1e18)) / Double(spacing) + 0.45) * spacing
    }
    grade = pointwiseMax(SIMD2(rounded(squares.x), rounded(squares.y)), SIMD2(repeating: -200))
  }
}

/// One prefiltered form of a picture.
struct Variant: Hashable {
  /// How often each axis is halved.
  var level: SIMD2<Int>
  /// Half the softening's variance along each axis, in 256ths of a texel squared.
  var weights: SIMD2<Int32>

  private static let largestLateLevel = 4 << 20

  init(grade: SIMD2<Int>, of picture: any Picture) {
    let (finest, isVector) = (picture.finestLevel, picture.isVector)
    // Halving later aliases less. That is worth its memory unless the picture is large.
    let late = picture.pixels(at: pointwiseMax((grade &- 8) &>> 3, SIMD2(repeating: finest)))
    let delay = late.x * late.y <= Self.largestLateLevel ? 8 : 4
    func axis(_ grade: Int, length: Double) -> (level: Int, weight: Int32) {
      let level = max(min((grade - delay) >> 3, PixelRect.floor(log2(length)) + 1), finest)
      // Variances add. In texels, and times 12: the footprint's is its width squared, and halving with bilinear
      // sampling supplies 3. An image's own square pixels add to what is wanted.
      let width = exp2(Double(grade) / 8 - Double(level))
      // A wide bell needs a little more variance than a box to hold back as much aliasing.
      let missing = width * width - 3 + 0.2 * max(width * width - 4, 0) + (isVector ? 0 : exp2(1 - 2 * Double(level)))
      let weight = min(max(missing / 24, width > 1.4 ? -0.05 : 0), 2 / 3)
      return (level, Int32((weight * 256).rounded()))
    }
    let (x, y) = (axis(grade.x, length: picture.size.x), axis(grade.y, length: picture.size.y))
    (level, weights) = ([x.level, y.level], [x.weight, y.weight])
  }
}
