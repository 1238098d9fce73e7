import FlipJSON

// A text's `number` and its `reveal`.
extension Field {
  private static let decimalCounts = 0...15
  private static let longestMark = 8
  private static let mostNumberMarks = 100

  func readNumber(into text: inout Text) {
    text.number = self["number"]?.number()
    text.decimals = self["decimals"]?.integer(in: Self.decimalCounts) ?? text.decimals
    text.point = self["point"]?.markInNumber() ?? text.point
    text.thousands = self["thousands"]?.markInNumber() ?? text.thousands
  }

  /// Each `{n}` grows, so many of them would pass the limit on a text's bytes.
  func checkNumberMarks(in text: Text) {
    guard text.wholeString.ranges(of: Text.numberMark).count > Self.mostNumberMarks else { return }
    report("a text shows its number at most \(Self.mostNumberMarks) times")
  }

  private func markInNumber() -> String? {
    guard let mark = json.text, mark.utf8.count <= Self.longestMark else { return expected("a mark, such as \",\"") }
    return mark
  }

  func textChanges() -> Text.Changes? {
    guard json.members != nil else {
      return fail("of a text, only its \"number\" can be animated", remedy: "change its words with a transition")
    }
    let isValid = isObject(of: ["number"]) { key in
      Keys.text.contains(key) ? "\"\(key)\" cannot be animated; set it outside the animation. Only \"number\" can" : nil
    }
    return isValid ? Text.Changes(number: self["number"]?.number()) : nil
  }

  func reveal() -> Text.Reveal? {
    guard !isNone, isObject(of: Keys.reveal) else { return nil }
    var reveal = Text.Reveal()
    reveal.by = self["by"]?.choice() ?? reveal.by
    reveal.stagger = self["stagger"]?.nonNegative()
    reveal.start = self["start"]?.number() ?? reveal.start
    reveal.delay = self["delay"]?.number() ?? reveal.delay
    reveal.duration = self["duration"]?.nonNegative()
    reveal.easing = self["easing"]?.easing()
    reveal.from = self["from"]?.valuesOfRevealedPart()
    checkThatSpringEnds(reveal.easing)
    return reveal
  }

  private func valuesOfRevealedPart() -> Values? {
    let isValid = isObject(of: Keys.ofRevealedPart) { key in
      guard Keys.layer.contains(key) else { return nil }
      return "a part of a text has no \"\(key)\"; it can come in from \(Keys.ofRevealedPart.joined(separator: ", "))"
    }
    return isValid ? animatedValues() : nil
  }
}
