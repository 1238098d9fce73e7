/// An sRGB colour with straight alpha. Each part is in 0…1.
public struct Color: Hashable, Sendable {
  public var red: Double
  public var green: Double
  public var blue: Double
  public var alpha: Double

  public init(red: Double, green: Double, blue: Double, alpha: Double = 1) {
    (self.red, self.green, self.blue, self.alpha) = (red, green, blue, alpha)
  }

  /// Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, a CSS colour name or `transparent`.
  public init?(_ text: String) {
    let name = text.lowercased().split(separator: " ").joined()
    guard let hex = name.first == "#" ? name.dropFirst() : Self.named[name] else { return nil }
    let digits = hex.compactMap { $0.isASCII ? $0.hexDigitValue : nil }
    guard digits.count == hex.count, [3, 4, 6, 8].contains(digits.count) else { return nil }
    let bytes =
      digits.count < 6
      ? digits.map { $0 * 17 } : stride(from: 0, to: digits.count, by: 2).map { digits[$0] * 16 + digits[$0 + 1] }
    let parts = (bytes + [255]).map { Double($0) / 255 }
    self.init(red: parts[0], green: parts[1], blue: parts[2], alpha: parts[3])
  }

  public static let black = Color(red: 0, green: 0, blue: 0)
  public static let white = Color(red: 1, green: 1, blue: 1)
  public static let transparent = Color(red: 0, green: 0, blue: 0, alpha: 0)

  package var premultiplied: SIMD4<Double> { SIMD4(red, green, blue, 1) * alpha }
}
