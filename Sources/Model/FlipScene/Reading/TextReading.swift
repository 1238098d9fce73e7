import FlipJSON

extension Keys {
  package static let text = [
    "string", "spans", "font", "size", "weight", "italic", "color", "outline", "letterSpacing", "lineHeight", "align",
    "verticalAlign", "padding", "maxLines", "shrink", "box", "language", "direction", "number", "decimals", "point",
    "thousands", "reveal",
  ]
  package static let reveal = ["by", "stagger", "start", "delay", "duration", "easing", "from"]
  /// The keys that a part of a text can come in from.
  package static let ofRevealedPart = ["translate", "rotateX", "rotateY", "rotateZ", "scale", "opacity", "filter"]
  package static let span = ["string", "font", "size", "weight", "italic", "color"]
  package static let textOutline = ["width", "color"]
  package static let textBox = ["color", "padding", "cornerRadius"]
}

extension Text {
  /// Reads a text as a job file has it. Nil if it has a mistake.
  package init?(json: JSON) {
    let field = Field(root: json, limits: Limits())
    guard let text = field.text(), field.findings.mistakes.isEmpty else { return nil }
    self = text
  }
}

extension Field {
  private static let fontSizes = 0.01...100_000
  private static let fontWeights = 1...1000
  private static let lineHeights = 0.1...10
  private static let mostTextBytes = 100_000
  private static let mostSpans = 1000
  private static let longestLanguageTag = 64

  /// Names from CSS and UIKit, with what does their work in a text.
  private static let foreignTextKeys = [
    "bold": "\"weight\": 700", "fontStyle": "\"italic\": true", "stroke": "\"outline\"", "lang": "\"language\"",
    "dir": "\"direction\"", "kern": "\"letterSpacing\"", "numberOfLines": "\"maxLines\"",
    "background": "\"box\": {\"color\": …}",
  ]

  func text() -> Text? {
    if json.members == nil { return plainText().map { Text($0) } }
    let isValid = isObject(of: Keys.text) { key in
      Self.foreignTextKeys[key].map { "unknown key \"\(key)\"; here it is \($0)" }
    }
    guard isValid else { return nil }
    if self["string"] == nil, self["spans"] == nil { report("the key \"string\" is missing; add the text to show") }
    if self["string"] != nil { self["spans"]?.report("\"spans\" stands in place of \"string\"; give only one of them") }

    var text = Text(self["string"]?.plainText() ?? "")
    text.spans = self["spans"]?.spans() ?? []
    text.font = self["font"]?.fileName() ?? text.font
    text.size = self["size"]?.number(in: Self.fontSizes) ?? text.size
    text.weight = self["weight"]?.integer(in: Self.fontWeights) ?? text.weight
    text.italic = self["italic"]?.bool() ?? text.italic
    text.color = self["color"]?.color() ?? text.color
    let largestSize = text.spans.map { $0.size ?? text.size }.max() ?? text.size
    text.outline = self["outline"]?.outline(forSize: largestSize)
    text.letterSpacing = self["letterSpacing"]?.points(in: Text.letterSpacings, times: largestSize) ?? 0
    text.lineHeight = self["lineHeight"]?.lineHeight()
    text.align = self["align"]?.choice() ?? text.align
    text.verticalAlign = self["verticalAlign"]?.verticalAlignment() ?? text.verticalAlign
    text.padding = self["padding"]?.padding() ?? text.padding
    text.maxLines = self["maxLines"]?.integer(in: 1...Self.largestWhole)
    if let shrink = self["shrink"]?.bool() { text.shrink = shrink }
    text.box = self["box"]?.box()
    text.language = self["language"]?.languageTag()
    text.direction = self["direction"]?.choice() ?? text.direction
    readNumber(into: &text)
    text.reveal = self["reveal"]?.reveal()
    return text
  }

  private func plainText() -> String? {
    guard let text = textOrNumber() else { return nil }
    return hasRoom(forBytes: text.utf8.count) ? text : nil
  }

  private func hasRoom(forBytes count: Int) -> Bool {
    if count > Self.mostTextBytes {
      report("a text may have \(Self.mostTextBytes) bytes at most; split it over layers")
    }
    return count <= Self.mostTextBytes
  }

  private func spans() -> [Text.Span]? {
    if let count = json.items?.count, count > Self.mostSpans {
      return fail("a text may have \(Self.mostSpans) spans at most, not \(count); split it over layers")
    }
    guard let spans = list(of: "spans", { $0.span() }) else { return nil }
    return hasRoom(forBytes: spans.reduce(0) { $0 + $1.string.utf8.count }) ? spans : nil
  }

  private func span() -> Text.Span? {
    if json.members == nil { return expected("an object, as in {\"string\": \"Hello\", \"weight\": 700}") }
    let isValid = isObject(of: Keys.span) { key in
      guard key != "spans" else { return "spans do not nest; list them one after another" }
      return Keys.text.contains(key) ? "\"\(key)\" is shared by all of a text's spans; move it to the text" : nil
    }
    guard isValid else { return nil }
    if self["string"] == nil { report("the key \"string\" is missing; add the text to show") }
    var span = Text.Span(self["string"]?.plainText() ?? "")
    span.font = self["font"]?.fileName()
    span.size = self["size"]?.number(in: Self.fontSizes)
    span.weight = self["weight"]?.integer(in: Self.fontWeights)
    span.italic = self["italic"]?.bool()
    span.color = self["color"]?.color()
    return span
  }

  private func outline(forSize size: Double) -> Text.Outline? {
    guard !isNone, isObject(of: Keys.textOutline) else { return nil }
    var outline = Text.Outline()
    let standardWidth = min(outline.width, Text.outlineWidths.upperBound * size)
    outline.width = self["width"]?.points(in: Text.outlineWidths, times: size) ?? standardWidth
    outline.color = self["color"]?.color() ?? outline.color
    return outline
  }

  private func box() -> Text.Box? {
    guard !isNone, isObject(of: Keys.textBox) else { return nil }
    var box = Text.Box()
    box.color = self["color"]?.color() ?? box.color
    box.padding = self["padding"]?.padding() ?? box.padding
    box.cornerRadius = self["cornerRadius"]?.nonNegative() ?? box.cornerRadius
    return box
  }

  /// A length whose bounds follow the text's size.
  private func points(in shares: ClosedRange<Double>, times size: Double) -> Double? {
    guard let points = number() else { return nil }
    let least = shares.lowerBound * size
    let most = shares.upperBound * size
    if (least...most).contains(points) { return points }
    return expected("from \(JSON.format(least)) to \(JSON.format(most)) points for a text of size \(JSON.format(size))")
  }

  private func lineHeight() -> Double? {
    if let number = json.double, number > Self.lineHeights.upperBound {
      return expected("a multiple of the size, such as 1.2, and at most \(JSON.format(Self.lineHeights.upperBound))")
    }
    return number(in: Self.lineHeights)
  }

  private func verticalAlignment() -> Text.VerticalAlignment? {
    json.text == "middle" ? fail("CSS's \"middle\" is \"center\" here") : choice()
  }

  private func padding() -> SIMD2<Double>? {
    if json.items == nil { return nonNegative().map(SIMD2.init(repeating:)) }
    return pair("a number or [x, y]") { $0.nonNegative() }
  }

  /// Only the tag's form is checked, since a font may know a language that flipd does not.
  private func languageTag() -> String? {
    let wanted = "a BCP 47 tag, such as \"ja\", \"zh-Hans\" or \"zh-TW\""
    guard let tag = json.text, tag.utf8.count <= Self.longestLanguageTag else { return expected(wanted) }
    let languageLengths = 2...3
    let subtagLengths = 1...8
    let subtags = tag.split(separator: "-", omittingEmptySubsequences: false)
    let startsWithLanguage = languageLengths.contains(subtags[0].count) && subtags[0].allSatisfy(\.isLetter)
    let isWellFormed = subtags.allSatisfy { subtag in
      subtagLengths.contains(subtag.count) && subtag.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber) }
    }
    return startsWithLanguage && isWellFormed ? tag : expected(wanted)
  }
}
