import CMedia

/// The chromaticities of a colour space's red, green, blue and white.
struct Primaries {
  var red: SIMD2<Double>
  var green: SIMD2<Double>
  var blue: SIMD2<Double>
  var white: SIMD2<Double> = [0.3127, 0.3290]

  static let sRGB = Primaries(red: [0.64, 0.33], green: [0.30, 0.60], blue: [0.15, 0.06])
  static let displayP3Code = 12
  /// Files round chromaticities by up to this much.
  private static let tolerance = 0.002

  /// By their code in ITU-T H.273. A file that leaves them unspecified means sRGB's.
  static func coded(_ code: Int) -> Primaries? {
    switch code {
    case 0, 1, 2: sRGB
    // ITU-R BT.470 System M
    case 4: Primaries(red: [0.67, 0.33], green: [0.21, 0.71], blue: [0.14, 0.08], white: [0.310, 0.316])
    // PAL and SECAM
    case 5: Primaries(red: [0.64, 0.33], green: [0.29, 0.60], blue: [0.15, 0.06])
    // NTSC and SMPTE 240
    case 6, 7: Primaries(red: [0.630, 0.340], green: [0.310, 0.595], blue: [0.155, 0.070])
    // Film
    case 8: Primaries(red: [0.681, 0.319], green: [0.243, 0.692], blue: [0.145, 0.049], white: [0.310, 0.316])
    // ITU-R BT.2020
    case 9: Primaries(red: [0.708, 0.292], green: [0.170, 0.797], blue: [0.131, 0.046])
    // DCI-P3
    case 11: Primaries(red: [0.680, 0.320], green: [0.265, 0.690], blue: [0.150, 0.060], white: [0.314, 0.351])
    case displayP3Code: Primaries(red: [0.680, 0.320], green: [0.265, 0.690], blue: [0.150, 0.060])
    // EBU Tech. 3213
    case 22: Primaries(red: [0.630, 0.340], green: [0.295, 0.605], blue: [0.155, 0.077])
    default: nil
    }
  }

  /// Whether these are sRGB's, as nearly as files write them.
  var areSRGB: Bool {
    zip([red, green, blue, white], [Self.sRGB.red, Self.sRGB.green, Self.sRGB.blue, Self.sRGB.white])
      .allSatisfy { abs($0.x - $1.x) < Self.tolerance && abs($0.y - $1.y) < Self.tolerance }
  }

  /// The matrix from linear light in these primaries to linear sRGB, row by row. Nil if they span no colours.
  var matrix: [Float]? {
    guard let profile = linearProfile() else { return nil }
    defer { cmsCloseProfile(profile) }
    return Self.matrix(of: profile)
  }

  /// The same matrix for a profile of three curves and a matrix.
  static func matrix(of profile: cmsHPROFILE) -> [Float]? {
    guard let target = sRGB.linearProfile() else { return nil }
    defer { cmsCloseProfile(target) }
    let intent = cmsUInt32Number(INTENT_RELATIVE_COLORIMETRIC)
    guard let transform = cmsCreateTransform(profile, FLIPD_RGB_DOUBLES, target, FLIPD_RGB_DOUBLES, intent, 0) else {
      return nil
    }
    defer { cmsDeleteTransform(transform) }
    // What becomes of pure red, green and blue is the matrix's columns.
    let corners: [Double] = [1, 0, 0, 0, 1, 0, 0, 0, 1]
    var columns = corners
    cmsDoTransform(transform, corners, &columns, 3)
    guard columns.allSatisfy(\.isFinite) else { return nil }
    return (0..<3).flatMap { row in (0..<3).map { column in Float(columns[3 * column + row]) } }
  }

  private func linearProfile() -> cmsHPROFILE? {
    func point(_ place: SIMD2<Double>) -> cmsCIExyY { cmsCIExyY(x: place.x, y: place.y, Y: 1) }
    guard white.y > 0, let line = cmsBuildGamma(nil, 1) else { return nil }
    defer { cmsFreeToneCurve(line) }
    var whitePoint = point(white)
    var corners = cmsCIExyYTRIPLE(Red: point(red), Green: point(green), Blue: point(blue))
    return cmsCreateRGBProfile(&whitePoint, &corners, [line, line, line])
  }
}
