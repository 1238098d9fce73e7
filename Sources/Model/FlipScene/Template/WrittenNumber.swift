/// A number as spreadsheets format one: 1.5, 1,5, 1 234,5, 1,234.5, 1E-3, 50%, $12.50, 12,50 € or (12.50).
struct WrittenNumber {
  /// A point or a comma that could mark thousands or decimals, and the digits on its two sides.
  struct Ambiguity {
    let mark: Character
    let groups: [Substring]
  }

  private enum Side { case before, after }

  /// Currencies that are written in letters. Any letters would also take the unit of `12 kg`.
  private static let currencyWords = Set(
    """
    USD EUR GBP JPY CNY RMB CHF CAD AUD NZD HKD SGD TWD KRW INR IDR MYR THB PHP VND SEK NOK DKK ISK PLN CZK HUF RON BGN \
    RUB UAH TRY ILS AED SAR ZAR BRL MXN ARS CLP COP kr kr. Kr Kr. zł Kč Ft lei Fr. TL Rs Rs. Rp RM руб руб. р. грн грн. \
    лв. 円 元 원
    """.split(separator: " "))
  /// The most capitals that name a country beside a sign, as in `US$` and `$CA`.
  private static let longestCountry = 3
  private static let minusSigns: Set<Character> = ["-", "\u{2212}", "\u{2013}"]

  /// At most one of the two is set.
  private(set) var value: Double?
  private(set) var ambiguity: Ambiguity?

  /// What is left to read.
  private var rest: Substring
  private var isNegative = false
  private var currencySide: Side?

  init(_ text: String, style: Cell.NumberStyle) {
    rest = Substring(text.trimmed)
    let isPercent = rest.last == "%"
    if isPercent { rest.removeLast() }
    // The sign may stand outside the currency or inside it, as in -$5 and $-5.
    let hasSign = takeSign()
    if !isPercent { takeCurrency() }
    if !hasSign { _ = takeSign() }
    if currencySide != nil { takeDashForZero() }
    guard let size = size(style: style) else { return }
    value = (isNegative ? -size : size) / (isPercent ? 100 : 1)
  }

  /// Accountants put a negative number in brackets.
  private mutating func takeSign() -> Bool {
    rest = rest.withoutOuterSpaces
    guard let first = rest.first, rest.dropFirst().first != nil else { return false }
    if first == "(", rest.last == ")" {
      rest.removeLast()
    } else if first != "+", !Self.minusSigns.contains(first) {
      return false
    }
    // A dash with only a currency after it is no sign, but the zero of `takeDashForZero`.
    guard rest.contains(where: \.isDigit) else { return false }
    isNegative = first != "+"
    rest = rest.dropFirst().withoutOuterSpaces
    return true
  }

  private mutating func takeCurrency() {
    func isOfName(_ character: Character) -> Bool { character.isLetter || character.isCurrencySymbol }
    let start = rest.prefix(while: isOfName)
    let dottedStart = rest.dropFirst(start.count).first == "." ? rest.prefix(start.count + 1) : start
    if let name = [dottedStart, start].first(where: Self.isCurrency) {
      rest = rest.dropFirst(name.count).withoutOuterSpaces
      currencySide = .before
      return
    }
    let dots = rest.last == "." ? 1 : 0
    let end = rest.suffix(rest.dropLast(dots).reversed().prefix(while: isOfName).count + dots)
    guard Self.isCurrency(end) else { return }
    rest = rest.dropLast(end.count).withoutOuterSpaces
    currencySide = .after
  }

  private static func isCurrency(_ name: Substring) -> Bool {
    if currencyWords.contains(name) { return true }
    let country = name.filter { !$0.isCurrencySymbol }
    return name.count == country.count + 1 && country.count <= longestCountry && country.allSatisfy(\.isUppercase)
  }

  /// A price may have a dash for no cents, as in `12,– €`, or for nothing at all, as in `$ -`.
  private mutating func takeDashForZero() {
    guard let last = rest.last, Self.minusSigns.contains(last) else { return }
    let before = rest.dropLast()
    if before.isEmpty || before.last == "," || before.last == "." { rest = before + "0" }
  }

  /// Reads the digits, with their marks and exponent.
  private mutating func size(style: Cell.NumberStyle) -> Double? {
    let mantissa = rest.prefix { $0.isDigit || ".,'’".contains($0) || $0.isWhitespace }
    let exponent = rest.dropFirst(mantissa.count)
    guard mantissa.contains(where: \.isDigit), exponent.isEmpty || exponent.first?.lowercased() == "e" else {
      return nil
    }
    let marks = mantissa.filter { !$0.isDigit }
    var groups = mantissa.split(omittingEmptySubsequences: false) { !$0.isDigit }
    var fraction: Substring = ""
    // A point or a comma that comes last, and only once, is the decimal mark, unless it could mark thousands too.
    if let last = marks.last, ".,".contains(last), !marks.dropLast().contains(last) {
      let couldBeEither = marks.count == 1 && exponent.isEmpty && Self.areThousands(groups)
      guard let isDecimal = couldBeEither ? isDecimal(last, in: style) : true else {
        ambiguity = Ambiguity(mark: last, groups: groups)
        return nil
      }
      if isDecimal { fraction = groups.removeLast() }
    }
    if groups.count != 1 {
      let groupMarks = Set(marks.prefix(groups.count - 1))
      guard Self.areThousands(groups), groupMarks.count == 1 else { return nil }
    }
    return Double("0\(groups.joined()).\(fraction)0\(exponent)").flatMap { $0.isFinite ? $0 : nil }
  }

  /// Judges the one mark of a number such as 1,234. Nil when it could be either.
  private func isDecimal(_ mark: Character, in style: Cell.NumberStyle) -> Bool? {
    let isOwn = mark == style.decimalMark
    if style.isCertain { return isOwn }
    guard let currencySide else { return isOwn ? true : nil }
    // Few prices have three decimals. A currency mostly follows the number where decimals have a comma.
    let usualSide: Side = style.decimalMark == "," ? .after : .before
    return !isOwn && currencySide == usualSide ? false : nil
  }

  /// India has groups of two before the last three digits.
  private static func areThousands(_ groups: [Substring]) -> Bool {
    guard let first = groups.first, (1...3).contains(first.count), first.first != "0" else { return false }
    let middle = Set(groups.dropFirst().dropLast().map(\.count))
    return groups.last?.count == 3 && (middle.isSubset(of: [3]) || (middle == [2] && first.count < 3))
  }
}

extension Character {
  fileprivate var isDigit: Bool { isASCII && isNumber }
}

extension Substring {
  /// Without white space at its ends, or the marks of direction that surround a price in Hebrew and Arabic.
  fileprivate var withoutOuterSpaces: Substring {
    func isContent(_ character: Character) -> Bool {
      !character.isWhitespace && character != "\u{200e}" && character != "\u{200f}"
    }
    guard let first = firstIndex(where: isContent), let last = lastIndex(where: isContent) else { return "" }
    return self[first...last]
  }
}
