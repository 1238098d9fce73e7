import FlipScene

/// The font and the colour of captions and cards.
package struct Lettering {
  /// Text with less luma than this needs a light ground.
  private static let leastLightLuma = 0.4
  private static let lumaWeights = SIMD3(0.299, 0.587, 0.114)

  package var font: String?
  package var color = Color.white

  /// Black or white, whichever the text stands out from.
  func ground(alpha: Double) -> Color {
    let isLight = (SIMD3(color.red, color.green, color.blue) * Self.lumaWeights).sum() >= Self.leastLightLuma
    let level = isLight ? 0.0 : 1
    return Color(red: level, green: level, blue: level, alpha: alpha)
  }

  func text(_ words: String) -> Text {
    var text = CaptionDirection.text(of: words)
    text.font = font ?? text.font
    text.color = color
    return text
  }
}
