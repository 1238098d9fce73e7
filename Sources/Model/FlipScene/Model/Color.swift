/// An sRGB colour with straight alpha. Each part is in 0…1.
public struct Color: Hashable, Sendable {
  /// The red part, not multiplied by alpha.
  public var red: Double
  /// The green part, not multiplied by alpha.
  public var green: Double
  /// The blue part, not multiplied by alpha.
  public var blue: Double
  /// From 0, which is transparent, to 1, which is opaque.
  public var alpha: Double

  /// A colour of these parts. One outside 0…1 is a mistake when the job is checked.
  public init(red: Double, green: Double, blue: Double, alpha: Double = 1) {
    self.red = red
    self.green = green
    self.blue = blue
    self.alpha = alpha
  }

  /// Reads `#rgb`, `#rgba`, `#rrggbb`, `#rrggbbaa`, a CSS colour name, `transparent`, or CSS's `rgb()`, `rgba()`,
  /// `hsl()` or `hsla()`. Nil for any other text.
  public init?(_ text: String) {
    if text.utf8.contains(UInt8(ascii: "(")) {
      self.init(function: text.lowercased())
      return
    }
    let name = text.lowercased().split(separator: " ").joined()
    guard let hex = name.first == "#" ? name.dropFirst() : Self.named[name] else { return nil }
    let digits = hex.compactMap { $0.isASCII ? $0.hexDigitValue : nil }
    guard digits.count == hex.count, [3, 4, 6, 8].contains(digits.count) else { return nil }
    let isShort = digits.count < 6
    // In the short forms each digit stands for two, so `f` is `ff`.
    let doubled = isShort ? digits.flatMap { [$0, $0] } : digits
    let parts = stride(from: 0, to: doubled.count, by: 2).map { Double(doubled[$0] * 16 + doubled[$0 + 1]) / 255 }
    self.init(red: parts[0], green: parts[1], blue: parts[2], alpha: parts.count > 3 ? parts[3] : 1)
  }

  /// Opaque black.
  public static let black = Color(red: 0, green: 0, blue: 0)
  /// Opaque white.
  public static let white = Color(red: 1, green: 1, blue: 1)
  /// Shows nothing.
  public static let transparent = Color(red: 0, green: 0, blue: 0, alpha: 0)

  /// Red, green and blue multiplied by alpha, and then alpha.
  package var premultiplied: SIMD4<Double> { SIMD4(red, green, blue, 1) * alpha }

  init(premultiplied parts: SIMD4<Double>) {
    let straight = parts.w > 0 ? parts / parts.w : .zero
    self.init(red: straight.x, green: straight.y, blue: straight.z, alpha: parts.w)
  }
}
