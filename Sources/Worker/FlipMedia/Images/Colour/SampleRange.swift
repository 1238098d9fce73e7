import CMedia

/// Which samples stand for white and for opaque. With floats, and with signed or 32-bit integers, programs disagree and
/// the file does not say, so the samples themselves are judged.
struct SampleRange {
  private(set) var white: Double
  private(set) var opaque: Double
  /// Whether the colours are linear light, unless a profile or a code says otherwise.
  private(set) var isLinear = false
  /// Whether alpha is unsigned, although it is handed over as signed. libvips does that to a Lab TIFF of sixteen bits.
  private(set) var alphaWraps = false
  private(set) var warning: String?

  /// The ranges that samples keep when a program widens a picture of eight or sixteen bits and does not scale it.
  private static let byteWhite = Double(UInt8.max)
  private static let narrowWhites = [byteWhite, Double(UInt16.max)]
  /// Resampling and sharpening push some samples past white, by up to this factor.
  private static let overshoot = 1.3
  /// Light above this is HDR, and not rounding.
  private static let brightestStandard = 1.05
  /// No HDR picture is this many times brighter than white on average.
  private static let brightestMean = 8.0

  /// The format's whole range.
  init(_ format: VipsBandFormat) {
    switch format {
    case VIPS_FORMAT_FLOAT, VIPS_FORMAT_DOUBLE:
      white = 1
      isLinear = true
    case VIPS_FORMAT_USHORT: white = Double(UInt16.max)
    case VIPS_FORMAT_SHORT: white = Double(Int16.max)
    case VIPS_FORMAT_UINT: white = Double(UInt32.max)
    case VIPS_FORMAT_INT: white = Double(Int32.max)
    default: white = Self.byteWhite
    }
    opaque = white
  }

  /// Reads the whole image.
  init(of image: Raster) throws {
    self.init(image.format)
    let survey = try Survey(image)
    if image.interpretation == VIPS_INTERPRETATION_LABS, survey.hasNegativeAlpha {
      alphaWraps = true
      opaque = Double(UInt16.max)
    } else if survey.alphaPeak > opaque * Self.overshoot || !image.hasFloats {
      let narrow = Self.narrowWhite(holding: survey.alphaPeak) ?? opaque
      opaque = image.hasFloats ? narrow : min(narrow, opaque)
    }
    // Lab, XYZ and CMYK have ranges of their own, which libvips knows.
    guard !image.hasOtherModel else { return }
    if image.hasFloats {
      judgeFloats(survey)
    } else if survey.peak > 0, let narrow = Self.narrowWhite(holding: survey.peak), narrow < white {
      white = narrow
      warning = "has integer samples far below their greatest value, which are taken as from 0 to \(Int(narrow))"
    }
  }

  private static func narrowWhite(holding peak: Double) -> Double? { narrowWhites.first { peak <= $0 * overshoot } }

  private mutating func judgeFloats(_ survey: Survey) {
    if survey.mean > Self.brightestMean, survey.peak <= Self.byteWhite * Self.overshoot {
      white = Self.byteWhite
      isLinear = false
      warning = "has floating-point samples far above 1, which are taken as sRGB from 0 to 255"
    } else if survey.peak > Self.brightestStandard {
      warning = "is HDR, and its samples above 1 are drawn as white; save it as sRGB to choose how"
    }
  }

  /// Figures of an image's finite samples. One NaN would spoil those that libvips gives.
  private struct Survey {
    var peak = 0.0
    var mean = 0.0
    var alphaPeak = 0.0
    var hasNegativeAlpha = false

    private static let stripRows = 16

    init(_ image: Raster) throws {
      let bands = image.bands
      let colourBands = image.colourBands
      var sum = 0.0
      var count = 0
      try image.applying("cast", ["format": "double"]).forEachStrip(rows: Self.stripRows) { pixels, _ in
        let samples = pixels.bindMemory(to: Double.self)
        for pixel in stride(from: 0, to: samples.count, by: bands) {
          for sample in samples[pixel..<pixel + min(colourBands, bands)] where sample.isFinite {
            peak = max(peak, sample)
            // A large negative number often marks a pixel that has no data.
            sum += max(sample, 0)
            count += 1
          }
          guard bands > colourBands, samples[pixel + colourBands].isFinite else { continue }
          if samples[pixel + colourBands] < 0 { hasNegativeAlpha = true }
          alphaPeak = max(alphaPeak, samples[pixel + colourBands])
        }
      }
      mean = sum / Double(max(count, 1))
    }
  }
}
