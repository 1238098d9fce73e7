import FlipPixels

/// An opaque picture under a filter's brightness, contrast and saturation. A pan over it then costs what any pan does.
final class RecolouredPicture: Picture {
  let key: String
  let isOpaque = true
  private let original: any Picture
  private let factors: SIMD3<Double>

  init(_ original: any Picture, by factors: SIMD3<Double>) {
    self.original = original
    self.factors = factors
    key = "recoloured \(factors.x) \(factors.y) \(factors.z) \(original.key)"
  }

  var size: SIMD2<Double> { original.size }
  var isVector: Bool { original.isVector }
  var finestLevel: Int { original.finestLevel }

  func decodedLevel(for level: Int) -> Int { original.decodedLevel(for: level) }

  func decode(level: Int) throws -> Bitmap { try original.decode(level: level).recoloured(by: SIMD3<Float>(factors)) }
}
