import CCodecs
import FlipScene

/// How one frame trades exact colours for a smaller file.
struct GIFCompression {
  /// The share of a pixel's error that the row below makes up for, in sixteenths. More hides bands better and costs
  /// bytes, so a held frame gets more.
  private static let diffusedShare: Int32 = 7
  private static let diffusedShareWhenHeld: Int32 = 13
  private static let toleranceDivisorWhenHeld = 2

  /// At the usual `lossy`, the tolerance is this many times the palette's error, plus half of that error within these
  /// bounds. That makes photos smaller than ffmpeg's two-pass palette does, with about its error and less banding.
  private static let toleranceFactor = 4
  private static let leastExtraTolerance = 4
  private static let mostExtraTolerance = 12
  /// Beyond the usual `lossy`, the tolerance also grows by the square of the excess divided by this.
  private static let excessDivisor = 8

  /// From 0 to 100: how far a pixel may stray from its nearest colour.
  let lossy: Int
  /// Whether a pixel's error is made up for in the next row. Without that, the dither is a fixed pattern.
  let diffusesError: Bool
  /// Whether to search for the longest string of near colours, and not take the nearest at each step.
  let looksAhead: Bool
  /// Whether the frame may stay on screen for long, and so is worth more bytes.
  let isHeld: Bool

  /// `paletteError` is the mean squared distance of a pixel from its nearest colour.
  func kernelOptions(paletteError: Int) -> flipd_gif_options {
    let share = isHeld ? Self.diffusedShareWhenHeld : Self.diffusedShare
    // Colours that lie evenly have an error of a quarter of their spacing squared.
    let colorSpacing = 2 * Double(paletteError).squareRoot()
    return flipd_gif_options(
      tolerance: Int32(tolerance(paletteError: paletteError)), diffused_share: diffusesError ? share : 0,
      dither_size: Int32(colorSpacing), is_lossy: lossy > 0, looks_ahead: looksAhead)
  }

  /// The tolerance follows the palette's own error, so that a picture with a close palette stays close.
  private func tolerance(paletteError: Int) -> Int {
    let extra = min(max(paletteError / 2, Self.leastExtraTolerance), Self.mostExtraTolerance)
    let usual = Self.toleranceFactor * paletteError + extra
    let excess = max(lossy - RenderPlan.usualLossy, 0)
    let tolerance = usual * lossy / RenderPlan.usualLossy + excess * excess / Self.excessDivisor
    return isHeld ? tolerance / Self.toleranceDivisorWhenHeld : tolerance
  }
}
