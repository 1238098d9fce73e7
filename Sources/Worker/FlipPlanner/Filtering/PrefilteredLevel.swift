import FlipPixels
import Glibc

/// A picture, halved and softened along each axis so that one bilinear tap averages a whole footprint. This value only
/// names that form, and `TextureStore` makes its pixels.
package struct PrefilteredLevel: Hashable {
  /// How often each axis is halved.
  package var level: SIMD2<Int>
  /// Half the softening's variance along each axis, in 256ths of a texel squared.
  package var weights = SIMD2<Int32>.zero

  init(level: SIMD2<Int>) { self.level = level }

  /// The level in which one bilinear tap averages a footprint of this grade.
  init(grade: SIMD2<Int>, of picture: any Picture) {
    let finest = picture.finestLevel
    let octave = FootprintFilter.gradesPerOctave
    func octaves(_ grade: Int) -> Int { grade.roundedDown(toMultipleOf: octave) / octave }
    // Softening a finer level aliases less than halving it, but takes more memory. So halving is put off by an octave,
    // or by half of one for a picture that is large or was painted finely for this very use.
    let lateLevel = SIMD2(max(octaves(grade.x) - 1, finest), max(octaves(grade.y) - 1, finest))
    let late = picture.pixels(at: lateLevel)
    let halvesLate = late.x * late.y <= Tuning.largestLateLevel && !picture.isMadeToMeasure
    let delay = halvesLate ? octave : octave / 2
    level = .zero
    for axis in grade.indices {
      let coarsest = Int(flooring: log2(picture.size[axis])) + 1
      level[axis] = max(min(octaves(grade[axis] - delay), coarsest), finest)
      // A page that perspective enlarges is not drawn again while it still has a texel for each pixel.
      if picture.isPrint, level[axis] == -2, grade[axis] >= -octave { level[axis] = -1 }
      weights[axis] = Self.weight(grade: grade[axis], level: level[axis], of: picture)
    }
  }

  /// The softening that a level needs on top of what halving and sampling do.
  ///
  /// Variances add. They are counted here in twelfths of a texel squared, so that a box's is its width squared.
  private static func weight(grade: Int, level: Int, of picture: any Picture) -> Int32 {
    let width = exp2(Double(grade) / Double(FootprintFilter.gradesPerOctave) - Double(level))
    let wanted = width * width
    let ofHalvingAndSampling = 3.0
    // A wide bell needs a little more variance than a box to hold back as much aliasing.
    let wideBell = (from: 4.0, share: 0.2)
    let ofBell = wideBell.share * max(wanted - wideBell.from, 0)
    // An image's own square pixels add to what is wanted.
    let ofImagePixels = picture.isVector ? 0 : exp2(1 - 2 * Double(level))
    // Poppler puts lines of print on whole pixels, and half of a page's lie between the screen's. This makes up for it.
    let crispness = picture.isPrint ? 2.0 : 0
    let missing = wanted - ofHalvingAndSampling + ofBell + ofImagePixels - crispness
    // A weight below zero sharpens. That is kept slight, and away from pictures that are shown near their own size.
    let sharpening = (fromWidth: 1.4, weight: -0.05)
    let least = width > sharpening.fromWidth ? sharpening.weight : 0
    let most = 2.0 / 3
    let twelfthsPerWeight = 24.0
    let weight = (missing / twelfthsPerWeight).clamped(from: least, to: most)
    return Int32((weight * Double(Bitmap.wholeWeight)).rounded())
  }
}

extension Picture {
  /// Whether it is a page of a PDF.
  fileprivate var isPrint: Bool { isVector && isMadeToMeasure }
}
