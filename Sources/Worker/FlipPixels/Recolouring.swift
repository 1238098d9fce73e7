extension Bitmap {
  /// The shares of blue, green and red in grey.
  private static let greyShares = SIMD4<Float>(0.072, 0.715, 0.213, 0)

  /// A copy of an opaque bitmap, changed as `composite.frag` would. `factors` are brightness, contrast and saturation.
  package func recoloured(by factors: SIMD3<Float>) -> Bitmap {
    let result = Bitmap(width: width, height: height)
    let white = Float(UInt8.max)
    func clamped(_ value: Float) -> Float { min(max(value, 0), white) }
    func contrasted(_ level: UInt8) -> Float {
      clamped((clamped(Float(level) * factors.x) - white / 2) * factors.y + white / 2)
    }
    let shares = Self.greyShares
    let (source, target) = (storage, result.storage)
    for start in stride(from: 0, to: byteCount, by: Self.bytesPerPixel) {
      let (blue, green, red) = (contrasted(source[start]), contrasted(source[start + 1]), contrasted(source[start + 2]))
      let grey = blue * shares.x + green * shares.y + red * shares.z
      func saturated(_ level: Float) -> UInt8 { UInt8(clamped(grey + (level - grey) * factors.z + 0.5)) }
      target[start] = saturated(blue)
      target[start + 1] = saturated(green)
      target[start + 2] = saturated(red)
      target[start + 3] = .max
    }
    return result
  }
}
