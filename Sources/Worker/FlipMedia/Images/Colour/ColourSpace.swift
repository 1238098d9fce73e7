import CMedia

/// A curve for each channel that turns samples into light, and a matrix that turns that light into sRGB's.
struct ColourSpace {
  private enum Definition {
    case sRGB
    case named(Transfer, Primaries, isFullRange: Bool)
    case profile([UInt8])
  }

  private let definition: Definition
  /// What is lost on the way to sRGB. It is the rest of a sentence that starts with the file's name.
  private(set) var warning: String?

  static let linear = ColourSpace(gamma: 1, primaries: .sRGB)

  /// Many programs write about this gamma when they mean sRGB.
  private static let usualGamma = 2.2
  private static let gammaTolerance = 0.05
  /// Video's narrow range, in samples of eight bits.
  private static let narrowBlack = 16.0
  private static let narrowWhite = 235.0

  var isSRGB: Bool { if case .sRGB = definition { true } else { false } }

  /// By the codes of ITU-T H.273, as in PNG's cICP and in the nclx of HEIC and AVIF.
  init(primariesCode: Int, transferCode: Int, isFullRange: Bool = true, television: Transfer = .sRGB) {
    guard let primaries = Primaries.coded(primariesCode),
      let transfer = Transfer(code: transferCode, television: television)
    else {
      definition = .sRGB
      warning =
        "names its colours by codes that flipd does not know (primaries \(primariesCode), transfer \(transferCode)), "
        + "and is drawn as sRGB; save it as sRGB or with an ICC profile"
      return
    }
    let isPlain = transfer == .sRGB && primaries.areSRGB && isFullRange
    definition = isPlain ? .sRGB : .named(transfer, primaries, isFullRange: isFullRange)
    if transfer.isHDR { warning = "is HDR, and its highlights are dimmed to fit sRGB; save it as sRGB to choose how" }
  }

  /// As in PNG's gAMA and cHRM.
  init(gamma: Double, primaries: Primaries) {
    let isPlain = abs(gamma / Self.usualGamma - 1) < Self.gammaTolerance && primaries.areSRGB
    definition = isPlain ? .sRGB : .named(.gamma(gamma), primaries, isFullRange: true)
  }

  /// Nil unless the profile is made of curves and a matrix, and is for this many colour bands.
  init?(profile bytes: [UInt8], bands: Int) {
    guard let profile = cmsOpenProfileFromMem(bytes, cmsUInt32Number(clamping: bytes.count)) else { return nil }
    defer { cmsCloseProfile(profile) }
    guard cmsIsMatrixShaper(profile) != 0, cmsIsTag(profile, cmsSigAToB0Tag) == 0,
      cmsGetColorSpace(profile) == (bands == 1 ? cmsSigGrayData : cmsSigRgbData)
    else { return nil }
    definition = .profile(bytes)
  }

  /// Eight-bit sRGB from one or three bands of eight or sixteen bits.
  func converting(_ image: Raster) throws -> Raster {
    let bits = image.format == VIPS_FORMAT_UCHAR ? UInt8.bitWidth : UInt16.bitWidth
    let steps = 1 << bits
    let (table, matrix) = tables(steps: steps)
    var light = try image.applying("maplut", with: Raster(numbers: table, width: steps, bands: 3), as: "lut")
    if let matrix, image.bands == 3 {
      light = try light.applying("recomb", with: Raster(numbers: matrix, width: 3, bands: 1), as: "m")
    }
    return try light.applying("copy", ["interpretation": "scrgb"]).applying("scRGB2sRGB")
  }

  /// A sample of the narrow range in the full one.
  private static func widened(_ sample: Double) -> Double {
    let level = sample * Double(UInt8.max)
    return min(max((level - narrowBlack) / (narrowWhite - narrowBlack), 0), 1)
  }

  /// The light of each sample in red, green and blue, and the matrix unless it would change nothing.
  private func tables(steps: Int) -> (light: [Float], matrix: [Float]?) {
    func table(_ light: (_ sample: Double) -> SIMD3<Float>) -> [Float] {
      var table = [Float](repeating: 0, count: 3 * steps)
      for step in 0..<steps {
        let value = light(Double(step) / Double(steps - 1))
        table[3 * step] = value.x
        table[3 * step + 1] = value.y
        table[3 * step + 2] = value.z
      }
      return table
    }
    switch definition {
    case .sRGB: return (table { SIMD3(repeating: Float(Transfer.sRGB.light(of: $0))) }, nil)
    case .named(let transfer, let primaries, let isFullRange):
      let light = table { sample in
        let full = isFullRange ? sample : Self.widened(sample)
        return SIMD3(repeating: Float(transfer.light(of: full)))
      }
      return (light, primaries.areSRGB ? nil : primaries.matrix)
    case .profile(let bytes):
      guard let profile = cmsOpenProfileFromMem(bytes, cmsUInt32Number(clamping: bytes.count)) else {
        return Self.linear.tables(steps: steps)
      }
      defer { cmsCloseProfile(profile) }
      let isGrey = cmsGetColorSpace(profile) == cmsSigGrayData
      let curves = [cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag].map {
        OpaquePointer(cmsReadTag(profile, isGrey ? cmsSigGrayTRCTag : $0))
      }
      let light = table { sample in
        func light(_ channel: Int) -> Float {
          curves[channel].map { cmsEvalToneCurveFloat($0, Float(sample)) } ?? Float(Transfer.sRGB.light(of: sample))
        }
        return [light(0), light(1), light(2)]
      }
      return (light, isGrey ? nil : Primaries.matrix(of: profile))
    }
  }
}
