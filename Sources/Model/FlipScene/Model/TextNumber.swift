extension Text {
  /// What stands for the `number` in a string.
  static let numberMark = "{n}"
  private static let digitsInGroup = 3

  /// The text with its `number` in place of each `{n}`.
  package var showingNumber: Text { number.map { showing(written($0)) } ?? self }

  /// A text that is as wide as this one ever gets as it counts. Nil for one that does not count.
  package var atItsWidest: Text? {
    // Where digits differ in width, none is much wider than 0.
    widestNumber.map { showing(String(written($0).map { $0.isASCII && $0.isNumber ? "0" : $0 })) }
  }

  var mentionsNumber: Bool { ([string] + spans.map(\.string)).contains { $0.contains(Self.numberMark) } }

  /// With its `decimals`, `point` and `thousands`.
  func written(_ number: Double) -> String {
    let halves = (number.written(decimals: decimals) ?? "").split(separator: ".")
    var whole = Array(halves.first ?? "").map(String.init)
    let firstDigit = whole.first == "-" ? 1 : 0
    for index in stride(from: whole.count - Self.digitsInGroup, to: firstDigit, by: -Self.digitsInGroup) {
      whole.insert(thousands, at: index)
    }
    return whole.joined() + halves.dropFirst().map { point + $0 }.joined()
  }

  private func showing(_ digits: String) -> Text {
    var text = self
    text.string.replace(Self.numberMark, with: digits)
    for index in spans.indices { text.spans[index].string.replace(Self.numberMark, with: digits) }
    return text
  }
}

extension Face {
  var animatedNumbers: [Double] { animations.flatMap(\.allValues).compactMap(\.text?.number) }

  /// Its text, which knows how wide it gets if an animation makes it count.
  var countingText: Text? {
    guard var text else { return nil }
    let numbers = animatedNumbers
    guard !numbers.isEmpty else { return text }
    let own = text.number ?? 0
    text.number = own
    text.widestNumber = (numbers + [own]).max { [text] in text.written($0).count < text.written($1).count }
    return text
  }
}
