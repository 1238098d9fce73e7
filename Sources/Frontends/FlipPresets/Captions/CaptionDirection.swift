import FlipScene

/// Which way a caption runs. Its first letter does not tell, since a Hebrew or Arabic one may start with "iPhone".
enum CaptionDirection {
  /// Hebrew, Arabic and the other scripts that run from right to left.
  private static let rightToLeftBlocks: [ClosedRange<UInt32>] = [
    0x0590...0x08FF, 0xFB1D...0xFDFF, 0xFE70...0xFEFC, 0x10800...0x10FFF, 0x1E800...0x1EFFF,
  ]
  /// Hebrew and Arabic leave out most vowels, so one of their letters says as much as this many Latin ones.
  private static let letterWeight = 1.5
  private static let rightToLeftMark = "\u{200F}"

  /// The caption as a text whose paragraphs each run the way of their language.
  static func text(of caption: String) -> Text {
    let paragraphs = caption.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
    guard paragraphs.contains(where: runsRightToLeft) else { return Text(caption) }
    if paragraphs.allSatisfy({ runsRightToLeft($0) || !$0.contains(where: \.isLetter) }) {
      return Text(caption) { $0.direction = .rightToLeft }
    }
    // A text has one `direction`, so in a caption of two languages a mark turns each paragraph that needs it.
    return Text(paragraphs.map { (runsRightToLeft($0) ? rightToLeftMark : "") + $0 }.joined(separator: "\n"))
  }

  /// It does if it starts that way, if most of its words run that way, or if the others are only a name.
  private static func runsRightToLeft(_ paragraph: Substring) -> Bool {
    let words = paragraph.split(whereSeparator: \.isWhitespace).filter { $0.contains(where: \.isLetter) }
    let others = words.filter { !$0.contains(where: isRightToLeft) }
    guard others.count < words.count else { return false }
    if paragraph.first(where: \.isLetter).map(isRightToLeft) == true { return true }
    if others.count == 1 || words.count > 2 * others.count { return true }
    guard others.allSatisfy({ $0.contains(where: \.isUppercase) }) else { return false }
    // Capitals alone do not tell "Tel Aviv" from "Happy Birthday", so the letters are weighed.
    let ownLetters = Double(paragraph.count(where: isRightToLeft))
    let otherLetters = Double(others.joined().count(where: \.isLetter))
    return others.contains(where: isProductName) || ownLetters * letterWeight >= otherLetters
  }

  /// Such as "iPhone" or "S24".
  private static func isProductName(_ word: Substring) -> Bool {
    zip(word, word.dropFirst()).contains { ($0.isLowercase && $1.isUppercase) || ($0.isLetter && $1.isNumber) }
  }

  private static func isRightToLeft(_ character: Character) -> Bool {
    character.isLetter
      && character.unicodeScalars.contains { scalar in
        rightToLeftBlocks.contains { $0.contains(scalar.value) }
      }
  }
}
