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
    "Noto Color Emoji": "fonts-noto-color-emoji", "Noto ": "fonts-noto-core", "Open Sans": "fonts-open-sans",
    "Roboto Slab": "fonts-roboto-slab", "Roboto": "fonts-roboto", "Lato": "fonts-lato",
  ]
  /// What design programs write after a family's name.
  private static let styles: Set = [
    "thin", "light", "regular", "book", "medium", "semibold", "bold", "extrabold", "italic", "oblique", "bolditalic",
  ]

  /// Nil for a list of families that can be used.
  static func advice(onFamilies list: String, in fontSet: FontSet) -> String? {
    let names = FontSet.names(in: list)
    if let file = names.first(where: Asset.isFontPath) {
      return "a list of fonts takes only families; give the file \(Suggestion.quote(file)) alone"
    }
    guard fontSet.installedFamilies(among: list) == nil else { return nil }
    let quoted = Suggestion.quote(list)
    if names.count == 1, case let family = withoutStyle(names[0]), fontSet.installedFamilies(among: family) != nil {
      return "\(quoted) is no font family; write \(Suggestion.quote(family)), with a \"weight\" or \"italic\": true"
    }
    let candidates = names.lazy.flatMap { [$0] + fontSet.catalog.substitutes(for: $0) }
    let lack = names.count > 1 ? "none of the font families \(quoted) is" : "the font family \(quoted) is not"
    let install = candidates.compactMap(package).first ?? "the font"
    return "\(lack) installed; install \(install), give its file, or add a fallback, as in \"Brand, serif\""
  }

  /// "Arial" for "Arial Bold Italic" or "Arial-Bold".
  private static func withoutStyle(_ name: String) -> String {
    var words = name.split { $0 == " " || $0 == "-" }
    while let last = words.last, styles.contains(last.lowercased()) { words.removeLast() }
    return words.joined(separator: " ")
  }

  private static func package(of family: String) -> String? {
    packages.first { family.lowercased().hasPrefix($0.key.lowercased()) }?.value
  }

  /// The rest of a sentence that starts with the name of the text that has these characters.
  static func advice(onCharacters missing: Set<Unicode.Scalar>, in catalog: FontCatalog) -> String {
    let listed = missing.sorted().prefix(mostListedCharacters).map(describe).joined(separator: ", ")
    let more = missing.count > mostListedCharacters ? " and \(missing.count - mostListedCharacters) more" : ""
    let remedies = Set(missing.map { remedy(for: $0, in: catalog) }).sorted().joined(separator: ", and ")
    return "has \(listed)\(more), which no font has; \(remedies)"
  }

  private static func remedy(for character: Unicode.Scalar, in catalog: FontCatalog) -> String {
    let properties = character.properties
    if properties.generalCategory == .privateUse { return "set a private-use character in the font that it is from" }
    if properties.generalCategory == .unassigned { return "remove what is no character of Unicode" }
    if properties.isEmoji {
      return catalog.has(family: "Noto Color Emoji")
        ? "install a newer Noto Color Emoji" : "install fonts-noto-color-emoji"
    }
    let isEastAsian = g_unichar_iswide(character.value) != 0 || halfwidthForms.contains(character.value)
    guard isEastAsian else { return "install a font that has it, such as those of fonts-noto-core" }
    return catalog.has(family: "Noto Sans CJK JP")
      ? "install a font of rare characters, such as fonts-hanazono" : "install fonts-noto-cjk"
  }

  /// As in `"é" (U+00E9)`.
  private static func describe(_ character: Unicode.Scalar) -> String {
    let leastDigits = 4
    let digits = String(character.value, radix: 16, uppercase: true)
    let zeros = String(repeating: "0", count: max(leastDigits - digits.count, 0))
    return "\(Suggestion.quote(String(character))) (U+\(zeros)\(digits))"
  }
}
