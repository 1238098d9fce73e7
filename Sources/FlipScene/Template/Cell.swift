import FlipJSON

/// A value of a row. Whether it counts as text or as a number is up to the key in which it lands.
package struct Cell: Sendable {
  package let text: String
  /// Whether the table's own decimal mark is a comma.
  private let hasDecimalComma: Bool
  /// The list that a row of a JSON table has here.
  package private(set) var list: JSON?

  package init(_ text: String, hasDecimalComma: Bool = false) {
    self.text = text
    self.hasDecimalComma = hasDecimalComma
  }

  /// A value of a JSON table, where null is an empty cell.
  package init(json: JSON) {
    self.init(json.isNull ? "" : json.text ?? json.compact)
    if json.items != nil { list = json }
  }

  var json: JSON { JSON(.cell(text: text, number: number)) }

  private enum Reading {
    case number(Double)
    case ambiguous
    case text
  }

  package var number: Double? { if case .number(let number) = reading { number } else { nil } }

  /// Says why text that looks like a number is not taken for one.
  package var doubt: String? {
    guard case .ambiguous = reading else { return nil }
    let name = hasDecimalComma ? "point" : "comma"
    let own = hasDecimalComma ? "," : "."
    let parts = text.split(separator: foreignMark)
    return "its \(name) could mark thousands or decimals, so write \(parts.joined()) or \(parts.joined(separator: own))"
  }

  /// Of the point and the comma, the one that is not the table's decimal mark.
  private var foreignMark: Character { hasDecimalComma ? "." : "," }

  /// Reads numbers as spreadsheets format them: 1.5, 1,5, 1 234,5, 1,234.5, 1E-3 and 50%.
  private var reading: Reading {
    var rest = Substring(text.trimmed)
    let isPercent = rest.last == "%"
    if isPercent { rest = Substring(String(rest.dropLast()).trimmed) }
    let isNegative = rest.first == "-" || rest.first == "\u{2212}"
    if isNegative || rest.first == "+" { rest.removeFirst() }
    let mantissa = rest.prefix { $0.isDigit || ".,'’".contains($0) || $0.isWhitespace }
    let exponent = rest.dropFirst(mantissa.count)
    guard mantissa.contains(where: \.isDigit), exponent.isEmpty || exponent.first?.lowercased() == "e" else {
      return .text
    }
    let marks = mantissa.filter { !$0.isDigit }
    var groups = mantissa.split(omittingEmptySubsequences: false) { !$0.isDigit }
    if marks == String(foreignMark), exponent.isEmpty, Self.areThousands(groups) { return .ambiguous }
    var fraction: Substring = ""
    // A point or a comma that comes last, and only once, is the decimal mark.
    if let last = marks.last, ".,".contains(last), !marks.dropLast().contains(last) { fraction = groups.removeLast() }
    if groups.count != 1 {
      let groupMarks = Set(marks.prefix(groups.count - 1))
      guard Self.areThousands(groups), groupMarks.count == 1 else { return .text }
    }
    guard let size = Double("0\(groups.joined()).\(fraction)0\(exponent)"), size.isFinite else { return .text }
    return .number((isNegative ? -size : size) / (isPercent ? 100 : 1))
  }

  private static func areThousands(_ groups: [Substring]) -> Bool {
    guard let first = groups.first, (1...3).contains(first.count), first.first != "0" else { return false }
    return groups.dropFirst().allSatisfy { $0.count == 3 }
  }
}

extension Character {
  fileprivate var isDigit: Bool { isASCII && isNumber }
}

extension String {
  /// Without the white space at its ends, including the invisible kinds that come with pasted text.
  package var trimmed: String {
    let scalars = unicodeScalars
    guard let first = scalars.firstIndex(where: \.isContent), let last = scalars.lastIndex(where: \.isContent) else {
      return ""
    }
    return String(scalars[first...last])
  }

  var isBlank: Bool { !unicodeScalars.contains(where: \.isContent) }
}

extension Unicode.Scalar {
  fileprivate var isContent: Bool { !properties.isWhitespace && self != "\u{200b}" && self != "\u{feff}" }
}
