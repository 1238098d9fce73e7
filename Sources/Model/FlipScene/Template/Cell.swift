import FlipJSON

/// A value of a row. Whether it counts as text or as a number is up to the key in which it lands.
package struct Cell: Sendable {
  /// How a table writes its numbers.
  package struct NumberStyle: Sendable {
    let decimalMark: Character
    /// Whether that mark is known, and not only likely.
    let isCertain: Bool

    package init(decimalMark: Character = ".", isCertain: Bool = false) {
      self.decimalMark = decimalMark
      self.isCertain = isCertain
    }
  }

  package let text: String
  private let style: NumberStyle
  /// The list that a row of a JSON table has here.
  package private(set) var list: JSON?

  package init(_ text: String, style: NumberStyle = NumberStyle()) {
    self.text = text
    self.style = style
  }

  /// A value of a JSON table, where null is an empty cell.
  package init(json: JSON) {
    self.init(json.isNull ? "" : json.text ?? json.compact)
    if json.items != nil { list = json }
  }

  var json: JSON { JSON(.cell(text: text, number: number)) }

  package var number: Double? { WrittenNumber(text, style: style).value }

  /// Says why text that looks like a number is not taken for one.
  package var ambiguityNote: String? {
    guard let ambiguity = WrittenNumber(text, style: style).ambiguity else { return nil }
    let name = ambiguity.mark == "." ? "point" : "comma"
    let asDecimal = ambiguity.groups.joined(separator: String(style.decimalMark))
    return "its \(name) could mark thousands or decimals, so write \(ambiguity.groups.joined()) or \(asDecimal)"
  }

  /// Says that it holds a spreadsheet's error, such as `#N/A`, in place of a value.
  package var failure: String? {
    let word = text.trimmed
    guard CellErrors.contains(word) else { return nil }
    return "is the spreadsheet's error \(Suggestion.clip(word)); mend its formula, or type a value there"
  }
}
