import FlipPixels
import FlipWire

/// The colours that the frames of one piece share. The index after the last colour is the clear one.
///
/// An error here is the mean squared distance of some pixels from their nearest colours.
package final class GIFPalette {
  /// How many pixels are sampled to measure an error.
  private static let errorSamples = 4000
  /// An error that the eye does not notice.
  private static let invisibleError = 6
  /// A shared palette may have this many times the error of a piece's own.
  private static let allowedErrorRatio = 2
  /// From each of these errors on, the palette is so coarse that one more of a channel's low bits hardly changes which
  /// colour is nearest. Ignoring that bit lets more pixels share a search.
  private static let errorsForIgnoredBits = [4, 16]

  private let colors: ColorTable
  /// The error on the frames that the palette was chosen for, apart from their pixels with exact colours.
  private let ownError: Int

  init(for updates: [GIFUpdate], settings: CodecSettings) throws {
    let colors = try ColorTable()
    let error = try PaletteChooser(for: updates, settings: settings).fill(colors)
    colors.prepareCache(ignoredBits: Self.errorsForIgnoredBits.count { error >= $0 })
    self.colors = colors
    ownError = error
  }

  /// Whether this palette may replace `tailored`, which was chosen for these frames. A palette that has all of their
  /// colours is never replaced.
  func isNearlyAsGood(as tailored: GIFPalette, for updates: [GIFUpdate]) -> Bool {
    let counts = ColorSampler.countColors(in: updates, samples: Self.errorSamples)
    let tailoredError = tailored.error(on: counts)
    guard colors.count > 0, tailoredError > 0 else { return false }
    return error(on: counts) <= Self.allowedErrorRatio * tailoredError + Self.invisibleError
  }

  /// Whether the colours that the palette lacks would not be missed in these frames.
  func hasNoVisibleError(on updates: [GIFUpdate]) -> Bool {
    let counts = ColorSampler.countColors(in: updates, samples: Self.errorSamples)
    return error(on: counts) <= Self.invisibleError
  }

  /// It is rounded up, so that 0 means that no sampled colour is missing.
  private func error(on counts: [ColorCount]) -> Int {
    let samples = counts.totalSamples
    guard samples > 0 else { return 0 }
    var total = 0
    for count in counts {
      let nearest = colors[colors.nearestIndex(to: count.color)]
      total += count.color.squaredDistance(to: nearest) * Int(count.samples)
    }
    return (total + samples - 1) / samples
  }

  var clearIndex: UInt8 { UInt8(colors.count) }
  var indexBits: Int { colors.indexBits }

  /// Red, green and blue for every index that `indexBits` can hold, as the file has them.
  private(set) lazy var tableBytes: [UInt8] = {
    var bytes: [UInt8] = []
    for index in 0..<1 << indexBits { bytes.append(littleEndian: Int(colors[index].word), size: Pixels.rgb) }
    return bytes
  }()

  /// Appends a frame's image data.
  func compress(_ update: GIFUpdate, on canvas: GIFCanvas?, by compression: GIFCompression, to bytes: inout [UInt8])
    throws
  {
    try colors.compress(update, on: canvas, options: compression.kernelOptions(paletteError: ownError), to: &bytes)
  }
}
