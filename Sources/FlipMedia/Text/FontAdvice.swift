import CMedia
import FlipJSON
import FlipScene

/// Says what a text's fonts lack, and what to install.
enum FontAdvice {
  private static let mostListedCharacters = 10
  /// Of Japanese and Korean letters.
  private static let halfwidthForms: ClosedRange<UInt32> = 0xFF61...0xFFDC
  /// Debian's packages, by the start of a family's name.
  private static let packages: KeyValuePairs = [
    "Liberation ": "fonts-liberation", "Carlito": "fonts-crosextra-carlito", "Caladea": "fonts-crosextra-caladea",
    "DejaVu ": "fonts-dejavu", "Noto Sans CJK": "fonts-noto-cjk", "Noto Serif CJK": "fonts-noto-cjk",
    "Noto Color Emoji": "fonts-noto-color-emoji", "Noto ": "fonts-noto-core",
  ]

  /// Nil for a list of families that can be used.
  static func advice(onFamilies list: String, in book: FontBook) -> String? {
    let names = FontBook.names(in: list)
    if let file = names.first(where: Asset.isFontPath) {
      return "a list of fonts takes only families; give the file \(Suggestion.quote(file)) alone"
    }
    guard book.installedFamilies(among: list) == nil else { return nil }
    let candidates = names.lazy.flatMap { [$0] + book.catalog.substitutes(for: $0) }
    let package = candidates.compactMap { name in packages.first { name.hasPrefix($0.key) }?.value }.first
    let quoted = Suggestion.quote(list)
    let lack = names.count > 1 ? "none of the font families \(quoted) is" : "the font family \(quoted) is not"
    let install = package.map { "install \($0)" } ?? "install the font"
    return "\(lack) installed; \(install), give its file, or add a fallback, as in \"Brand, serif\""
  }

  /// Goes on from the text that has the characters.
  static func advice(onCharacters missing: Set<Unicode.Scalar>) -> String {
    let listed = missing.sorted().prefix(mostListedCharacters).map(describe).joined(separator: ", ")
    let more = missing.count > mostListedCharacters ? " and \(missing.count - mostListedCharacters) more" : ""
    let remedies = Set(missing.map(remedy)).sorted().joined(separator: ", and ")
    return "has \(listed)\(more), which no font has; \(remedies)"
  }

  private static func remedy(for character: Unicode.Scalar) -> String {
    let properties = character.properties
    if properties.generalCategory == .privateUse { return "set a private-use character in the font that it is from" }
    if properties.generalCategory == .unassigned { return "remove what is no character of Unicode" }
    if properties.isEmoji { return "install fonts-noto-color-emoji" }
    let isEastAsian = g_unichar_iswide(character.value) != 0 || halfwidthForms.contains(character.value)
    return isEastAsian ? "install fonts-noto-cjk" : "install a font that has it, such as those of fonts-noto-core"
  }

  /// As in `"é" (U+00E9)`.
  private static func describe(_ character: Unicode.Scalar) -> String {
    let leastDigits = 4
    let digits = String(character.value, radix: 16, uppercase: true)
    let zeros = String(repeating: "0", count: max(leastDigits - digits.count, 0))
    return "\(Suggestion.quote(String(character))) (U+\(zeros)\(digits))"
  }
}
