// CSS's `rgb()` and `hsl()`. As there, a part that is out of range is clamped.

extension Color {
  private static let degreesPerTurn = 360.0
  /// "grad" stands before "rad", which it ends in.
  private static let angleUnits: [(name: String, perTurn: Double)] = [
    ("deg", degreesPerTurn), ("grad", 400), ("rad", 2 * .pi), ("turn", 1), ("", degreesPerTurn),
  ]

  /// Reads a call such as `rgb(255, 0, 0)` or `hsl(120 50% 50% / 0.5)`, in lower case.
  init?(function text: String) {
    let halves = text.split(separator: "(", omittingEmptySubsequences: false)
    guard halves.count == 2, let name = halves[0].onlyWord else { return nil }
    let inside = halves[1].split(separator: ")", omittingEmptySubsequences: false)
    guard inside.count == 2, inside[1].words.isEmpty, let parts = Self.arguments(in: inside[0]) else { return nil }
    guard let alpha = parts.count > 3 ? parts[3].fraction(of: 1) : 1 else { return nil }
    switch name {
    case "rgb", "rgba":
      let channels = parts.prefix(3).compactMap { $0.fraction(of: 255) }
      guard channels.count == 3 else { return nil }
      self.init(red: channels[0], green: channels[1], blue: channels[2], alpha: alpha)
    case "hsl", "hsla":
      guard let hue = Self.turns(in: parts[0]) else { return nil }
      guard let saturation = parts[1].fraction(of: 100), let lightness = parts[2].fraction(of: 100) else { return nil }
      self.init(hue: hue, saturation: saturation, lightness: lightness, alpha: alpha)
    default:
      return nil
    }
  }

  /// The formula of CSS Color 4, with the hue in turns.
  private init(hue: Double, saturation: Double, lightness: Double, alpha: Double) {
    let reach = saturation * min(lightness, 1 - lightness)
    func channel(_ offset: Double) -> Double {
      let twelfths = (offset + 12 * (hue - hue.rounded(.down))).truncatingRemainder(dividingBy: 12)
      let wave = max(-1, min(twelfths - 3, 9 - twelfths, 1))
      return min(max(lightness - reach * wave, 0), 1)
    }
    self.init(red: channel(0), green: channel(8), blue: channel(4), alpha: alpha)
  }

  /// Three parts and perhaps an alpha, written `a, b, c, alpha` or `a b c / alpha`.
  private static func arguments(in text: Substring) -> [Substring]? {
    if text.contains(",") {
      let pieces = text.split(separator: ",", omittingEmptySubsequences: false)
      let parts = pieces.compactMap(\.onlyWord)
      return parts.count == pieces.count && (3...4).contains(parts.count) ? parts : nil
    }
    let halves = text.split(separator: "/", omittingEmptySubsequences: false)
    var parts = halves[0].words
    guard parts.count == 3, halves.count <= 2 else { return nil }
    if halves.count == 2 {
      guard let alpha = halves[1].onlyWord else { return nil }
      parts.append(alpha)
    }
    return parts.map { $0 == "none" ? "0" : $0 }
  }

  private static func turns(in angle: Substring) -> Double? {
    guard let unit = angleUnits.first(where: { angle.hasSuffix($0.name) }) else { return nil }
    return angle.dropLast(unit.name.count).decimal.map { $0 / unit.perTurn }
  }
}

extension Substring {
  fileprivate var words: [Substring] { split(whereSeparator: \.isWhitespace) }

  fileprivate var onlyWord: Substring? {
    let words = words
    return words.count == 1 ? words[0] : nil
  }

  /// Swift would also read hexadecimal, `inf` and `nan`, which CSS does not.
  fileprivate var decimal: Double? {
    guard allSatisfy("0123456789+-.e".contains), let number = Double(self), number.isFinite else { return nil }
    return number
  }

  /// A percentage, or a number out of `whole`, in 0…1.
  fileprivate func fraction(of whole: Double) -> Double? {
    let share = last == "%" ? dropLast().decimal.map { $0 / 100 } : decimal.map { $0 / whole }
    return share.map { Swift.min(Swift.max($0, 0), 1) }
  }
}
