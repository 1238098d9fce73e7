import FlipPixels
import FlipScene
import Glibc

/// The colours of a foil as one row of pixels, which holds two periods so that any stretch of one lies in it.
///
/// A pixel has more colour than alpha. Laid over a face, it therefore adds light to what is dark, and takes only some of
/// what is light away, as a tint does. Dark print stays dark enough to read.
final class FoilRamp: Picture {
  static let periods = 2.0
  /// About the share of the row in which a colour changes from none to all.
  static let shortestSpan = 0.03

  private static let spectrum: [Color] = ["#ff2f8e", "#ff9a1f", "#f4ff3d", "#22ff9a", "#1fc8ff", "#7a4dff"].compactMap(
    Color.init)
  /// How often the colours come round in a period.
  private static let rounds = 5.0
  /// How much light is added, and how much of the face is hidden, where the foil is brightest.
  private static let strongest = (light: 0.56, cover: 0.36)
  /// What is left of that between the flares.
  private static let dimmest = 0.2
  /// Each flare's place in the period, its half width, its strength, and how white it is.
  private static let flares: [(place: Double, width: Double, strength: Double, whiteness: Double)] = [
    (0.16, 0.15, 0.8, 0), (0.5, 0.13, 0.7, 0), (0.82, 0.14, 0.8, 0),
    (0.19, 0.018, 0.2, 0.45), (0.235, 0.006, 0.16, 0.3), (0.47, 0.012, 0.2, 0.35), (0.79, 0.02, 0.2, 0.45),
    (0.75, 0.005, 0.14, 0.3),
  ]

  let key: String
  let size = SIMD2(Double(GradientRamp.length), 1)
  let isOpaque = false
  let isVector = false
  let finestLevel = 0
  private let colors: [RGBA]
  private let amount: Double

  /// With no colours, it is a spectrum.
  init(colors: [Color], amount: Double) {
    // The key holds whole bytes, so the pixels may depend on no more than those.
    self.colors = (colors.isEmpty ? Self.spectrum : colors).map {
      ($0.premultiplied * Double(UInt8.max)).rounded(.toNearestOrAwayFromZero) / Double(UInt8.max)
    }
    self.amount = amount.roundedToByteStep
    key = "foil \(self.amount) " + self.colors.map(\.hexadecimal).joined()
  }

  func decodedLevel(for level: Int) -> Int { 0 }

  func decode(level: Int) -> Bitmap {
    let row = (0..<GradientRamp.length).map { index -> SIMD4<UInt8> in
      let place = Double(index) / Double(GradientRamp.length - 1) * Self.periods
      let pixel = light(at: place - place.rounded(.down)) * amount * Double(UInt8.max)
      return SIMD4(pixel.clamped(lowerBound: .zero, upperBound: .one * Double(UInt8.max)), rounding: .toNearestOrEven)
    }
    return Bitmap(premultipliedRow: row)
  }

  /// `place` is in the period, from 0 to 1.
  private func light(at place: Double) -> RGBA {
    let among = place * Self.rounds * Double(colors.count)
    let before = colors[Int(among) % colors.count]
    let after = colors[(Int(among) + 1) % colors.count]
    // A cosine leaves no crease at a colour, which would show as a line.
    var color = before + (after - before) * (1 - cos((among - among.rounded(.down)) * .pi)) / 2
    var strength = Self.dimmest
    for flare in Self.flares {
      let distance = (place - flare.place).remainder(dividingBy: 1) / flare.width
      let bump = pow(max(1 - distance * distance, 0), 2)
      strength += flare.strength * bump
      color += (RGBA(repeating: color.alpha) - color) * flare.whiteness * bump
    }
    return color * RGBA(SIMD3(repeating: Self.strongest.light), Self.strongest.cover) * strength
  }
}
