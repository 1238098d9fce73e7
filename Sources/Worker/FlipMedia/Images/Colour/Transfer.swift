import Glibc

/// How a sample from 0 to 1 stands for light, in which sRGB's white is 1.
enum Transfer: Equatable {
  case sRGB
  case gamma(Double)
  /// The perceptual quantizer of ITU-R BT.2100.
  case pq
  /// The hybrid log-gamma of ITU-R BT.2100.
  case hlg

  /// The light of white paper in an HDR picture, by ITU-R BT.2408, in candelas a square metre.
  private static let referenceWhite = 203.0
  /// HDR light up to this is kept, which takes in a grey card. All that is brighter is squeezed in between it and white.
  private static let knee = 0.25

  /// By its code in ITU-T H.273. `television` stands for the curves of cameras, which do not say how to show them.
  init?(code: Int, television: Transfer) {
    switch code {
    case 0, 2, 13: self = .sRGB
    case 1, 6, 7, 11, 12, 14, 15: self = television
    case 4: self = .gamma(2.2)
    case 5: self = .gamma(2.8)
    case 8: self = .gamma(1)
    case 16: self = .pq
    case 18: self = .hlg
    default: return nil
    }
  }

  var isHDR: Bool { self == .pq || self == .hlg }

  /// From 0 to 1. The highlights of HDR are squeezed into that range too.
  func light(of sample: Double) -> Double {
    switch self {
    case .sRGB: Self.sRGBLight(of: sample)
    case .gamma(let exponent): pow(sample, exponent)
    case .pq: Self.squeezed(Self.pqLuminance(of: sample), peak: Self.pqLuminance(of: 1))
    case .hlg: Self.squeezed(Self.hlgLuminance(of: sample), peak: Self.hlgLuminance(of: 1))
    }
  }

  /// By IEC 61966-2-1.
  private static func sRGBLight(of sample: Double) -> Double {
    let endOfLine = 0.04045
    let slope = 12.92
    let offset = 0.055
    let scale = 1.055
    let exponent = 2.4
    return sample <= endOfLine ? sample / slope : pow((sample + offset) / scale, exponent)
  }

  /// In candelas a square metre. The constants have their names from ITU-R BT.2100.
  private static func pqLuminance(of sample: Double) -> Double {
    let peak = 10_000.0
    let m1 = 0.1593017578125
    let m2 = 78.84375
    let c1 = 0.8359375
    let c2 = 18.8515625
    let c3 = 18.6875
    let root = pow(sample, 1 / m2)
    return peak * pow(max(root - c1, 0) / (c2 - c3 * root), 1 / m1)
  }

  /// In candelas a square metre, on the reference screen of ITU-R BT.2100, which names the constants.
  private static func hlgLuminance(of sample: Double) -> Double {
    let peak = 1000.0
    let screenGamma = 1.2
    let a = 0.17883277
    let b = 0.28466892
    let c = 0.55991073
    let scene = sample <= 0.5 ? sample * sample / 3 : (exp((sample - c) / a) + b) / 12
    return peak * pow(scene, screenGamma)
  }

  /// Reinhard's curve from the knee on. It reaches white only at the peak, and is still rising there, so that clouds
  /// keep their shapes.
  private static func squeezed(_ luminance: Double, peak: Double) -> Double {
    func excess(of luminance: Double) -> Double { (luminance / referenceWhite - knee) / (1 - knee) }
    let (own, highest) = (excess(of: luminance), excess(of: peak))
    guard own > 0 else { return luminance / referenceWhite }
    return min(knee + (1 - knee) * own * (1 + own / (highest * highest)) / (1 + own), 1)
  }
}
