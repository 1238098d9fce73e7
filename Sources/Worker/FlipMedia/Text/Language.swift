/// The language of a text, which picks its fonts and their forms.
struct Language {
  /// Noto's name for each region that has Han forms of its own.
  private static let hanRegions = ["ja": "JP", "ko": "KR", "zh-cn": "SC", "zh-tw": "TC", "zh-hk": "HK"]

  /// As fontconfig has it. That tells the forms of Chinese apart by region and not by script, and knows no regions of
  /// Japanese or Korean.
  let name: String

  /// From a BCP 47 tag.
  init(_ tag: String) {
    let subtags = tag.lowercased().split(separator: "-").map(String.init)
    switch subtags.first {
    case "ja", "ko": name = subtags[0]
    case "zh", "cmn", "yue": name = Self.chinese(Set(subtags))
    default: name = tag
    }
  }

  private static func chinese(_ subtags: Set<String>) -> String {
    if subtags.contains("hans") { return "zh-cn" }
    if !subtags.isDisjoint(with: ["hk", "mo", "yue"]) { return "zh-hk" }
    return subtags.isDisjoint(with: ["hant", "tw"]) ? "zh-cn" : "zh-tw"
  }

  /// The family to try for Han characters that `family` lacks. Nil for a language that has none.
  ///
  /// Left to itself, fontconfig may take any font that covers Japanese, even one that has only the Chinese forms.
  func hanFamily(beside family: String) -> String? {
    guard let region = Self.hanRegions[name] else { return nil }
    let words = family.lowercased().split { !$0.isLetter }
    let isSerif = words.contains("serif") && !words.contains("sans")
    return "Noto \(isSerif ? "Serif" : "Sans") CJK \(region)"
  }
}
