import Glibc

/// How to sample a picture so that a screen pixel gets the average of all that it covers, which is its *footprint*.
///
/// The linear rasterizer takes one bilinear tap. So the averaging is done beforehand: the picture is halved along each
/// axis until a screen pixel spans 2 to 4 texels, and then softened by just what bilinear sampling leaves undone.
/// That is sharper than mipmaps, and the steps are too small to pop. Only a footprint that lies diagonally across the
/// picture needs more taps.
///
/// A *grade* is a footprint's width on a logarithmic scale, in eighths of an octave. It picks the `PrefilteredLevel` that is
/// sampled.
struct FootprintFilter {
  /// What all the filters of one fill have in common.
  struct Rules {
    /// The size of the part of the picture that shows.
    var extent: SIMD2<Double>
    /// The narrowest footprint that counts, in pixels of the picture.
    var leastWidth: Double
    var isVector: Bool
    /// The least difference between two grades.
    var spacing: Int

    /// A vector picture is drawn at whatever level a footprint needs, down to this.
    private static let leastVectorWidth = 0x1p-16

    init(extent: SIMD2<Double>, isVector: Bool, hasPerspective: Bool) {
      self.extent = extent
      self.isVector = isVector
      leastWidth = isVector ? Self.leastVectorWidth : 1
      spacing = hasPerspective ? Tuning.perspectiveGradeSpacing : 1
    }
  }

  static let gradesPerOctave = 8
  /// Bounds that keep a footprint of any size in the range of the arithmetic.
  private static let leastGrade = -200
  private static let largestSquare = 1e18
  /// Grades round up at this share of a step. At a half, footprints of round sizes would flicker between two.
  private static let roundingPoint = 0.45

  /// The width that is averaged along each axis, in eighths of an octave.
  private(set) var grade = SIMD2<Int>.zero
  private(set) var taps = 1
  /// Between taps, in pixels of the picture.
  private(set) var step = SIMD2<Double>.zero

  /// The filter for a source that is not a picture, and so has no prefiltered levels.
  init() {}

  /// `prefersOneTap` is for a rectangle that more taps would take off the linear rasterizer.
  init(footprint: Tangent<SourceSpace>, rules: Rules, prefersOneTap: Bool) {
    // A pixel on a sliver covers more than the whole face, so its footprint is limited to the face.
    func limited(_ step: SIMD2<Double>) -> SIMD2<Double> {
      step / max(abs(step.x) / rules.extent.x, abs(step.y) / rules.extent.y, 1)
    }
    let across = limited(footprint.across)
    let down = limited(footprint.down)
    let leastSquares = SIMD2(repeating: rules.leastWidth * rules.leastWidth)
    // The footprint's width along each of the picture's axes, squared.
    var squares = pointwiseMax(across * across + down * down, leastSquares)
    // From -1 to 1, and 0 for a footprint that lies along the axes.
    let slant = (across.x * across.y + down.x * down.y) / (squares.x * squares.y).squareRoot()
    if !rules.isVector { squares += Self.wideningForRotation(across: across, down: down) }
    let share = Self.shareForTaps(slant: abs(slant), squares: squares, prefersOneTap: prefersOneTap)
    if share > 0 {
      let lengthOverWidth = (share / max(1 - share, .leastNormalMagnitude)).squareRoot()
      let count = lengthOverWidth.rounded(.up).clamped(from: 2, to: Tuning.mostTaps)
      taps = Int(count)
      step = (squares * (share / (count * count - 1))).squareRoot() * SIMD2(1, slant < 0 ? -1 : 1)
      squares = pointwiseMax(squares * max(1 - share, share / (count * count)), leastSquares)
    }
    grade.x = Self.grade(ofSquare: squares.x, spacing: rules.spacing)
    grade.y = Self.grade(ofSquare: squares.y, spacing: rules.spacing)
  }

  /// What is added to a footprint's squared widths when the picture is rotated on the screen, and near its own size.
  ///
  /// An upright picture at its own size is not filtered, so that it stays exact. Once it spins, its pixels fall anywhere
  /// between the screen's, and hard edges crawl unless a screen pixel's whole width is averaged.
  private static func wideningForRotation(across: SIMD2<Double>, down: SIMD2<Double>) -> SIMD2<Double> {
    // It fades in over the first three degrees, so that nothing pops.
    let fullSkew = 0.05
    func skew(_ step: SIMD2<Double>) -> Double {
      abs(step.x * step.y) / max((step * step).sum(), .leastNormalMagnitude)
    }
    let onset = min(min(skew(across), skew(down)) / fullSkew, 1)
    guard onset > 0 else { return .zero }
    let squares = across * across + down * down
    // A picture that shrinks is filtered anyway, so it needs less and less of this.
    return onset * pointwiseMin(squares, 1 / squares)
  }

  /// The share of a footprint's variance that is left to taps. It rises from nothing, so that their onset does not show.
  private static func shareForTaps(slant: Double, squares: SIMD2<Double>, prefersOneTap: Bool) -> Double {
    let onset = 0.45
    let rise = 5.0
    // Taps matter most on a steep face, so they start sooner as one square grows from 3 to 7 times the other.
    let steepRatios = (from: 3.0, span: 4.0)
    let soonerWhenSteep = 0.35
    let ratio = squares.max() / squares.min()
    let steepness = prefersOneTap ? 0 : ((ratio - steepRatios.from) / steepRatios.span).clamped(from: 0, to: 1)
    let pastOnset = slant - onset + soonerWhenSteep * steepness
    let fadeIn = min(pastOnset * rise, 1)
    return min(slant, 1) * fadeIn
  }

  private static func grade(ofSquare square: Double, spacing: Int) -> Int {
    let exact = Double(gradesPerOctave / 2) * log2(min(square, largestSquare))
    return max(Int(flooring: exact / Double(spacing) + roundingPoint) * spacing, leastGrade)
  }
}
