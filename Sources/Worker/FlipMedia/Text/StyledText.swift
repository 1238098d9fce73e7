import FlipScene

/// What a text says, and in which styles. Its em is the largest size that it uses.
///
/// Neighbouring spans of one style become one stretch, so they are set exactly as a plain string is.
struct StyledText {
  /// What a span may change.
  struct Style: Equatable {
    var font: String
    /// In points.
    var size: Double
    var weight: Int
    var isItalic: Bool
    var color: Color
  }

  /// The bytes from `start` up to the next stretch.
  struct Stretch {
    var start: Int
    var style: Style
  }

  static let ellipsis = "…"
  /// In ems. Pango would round a smaller font to nothing.
  private static let leastScale = 1.0 / 1024
  /// A vertical tab, a form feed and "next line". PowerPoint and Word write the first for a break within a paragraph.
  private static let otherLineBreaks: Set<Unicode.Scalar> = ["\u{B}", "\u{C}", "\u{85}"]
  /// Marks of annotations and of embedded objects, which pasted and dictated text brings along unseen.
  private static let placeholders: ClosedRange<Unicode.Scalar> = "\u{FFF9}"..."\u{FFFC}"
  /// Accents on one letter. The time to shape them grows with their square, and no script has more than a few.
  private static let mostMarks = 256
  private static let zeroWidthSpace = Array("\u{200B}".utf8)

  /// UTF-8, with no control character but tabs and line breaks.
  private(set) var bytes: [UInt8] = []
  /// There is at least one.
  private(set) var stretches: [Stretch] = []
  /// The em in points, before any shrinking.
  private(set) var size = 0.0
  /// In ems.
  private(set) var letterSpacing = 0.0
  /// In ems.
  private(set) var outlineWidth = 0.0
  let lineHeight: Double?
  let maxLines: Int?
  /// Whether it asks its font for digits of equal widths, so that a count does not tremble.
  let hasEvenDigits: Bool
  let language: Language?
  /// Nil when each paragraph runs the way of its first letter.
  let direction: Passage.Direction?
  private var marksInRow = 0

  init(_ written: Text) {
    let text = written.showingNumber
    hasEvenDigits = text.number != nil
    lineHeight = text.lineHeight
    maxLines = text.maxLines
    language = text.language.map(Language.init)
    direction =
      switch text.direction {
      case .auto: nil
      case .leftToRight: .leftToRight
      case .rightToLeft: .rightToLeft
      }
    let own = Style(font: text.font, size: text.size, weight: text.weight, isItalic: text.italic, color: text.color)
    append(text.string, in: own)
    for span in text.spans {
      let style = Style(
        font: span.font ?? own.font, size: span.size ?? own.size, weight: span.weight ?? own.weight,
        isItalic: span.italic ?? own.isItalic, color: span.color ?? own.color)
      append(span.string, in: style)
    }
    if stretches.isEmpty { stretches = [Stretch(start: 0, style: own)] }
    if let maxLines { keep(paragraphs: maxLines) }
    markWordBreaks()
    size = stretches.reduce(0) { max($0, $1.style.size) }
    // A job is held to these bounds by its largest span, which may be empty or cut away.
    letterSpacing = Text.letterSpacings.nearest(to: text.letterSpacing / size)
    outlineWidth = Text.outlineWidths.nearest(to: (text.outline?.width ?? 0) / size)
  }

  private mutating func append(_ string: String, in style: Style) {
    let start = bytes.count
    for scalar in string.unicodeScalars where !Self.placeholders.contains(scalar) {
      marksInRow = scalar.properties.isGraphemeExtend ? marksInRow + 1 : 0
      if marksInRow > Self.mostMarks { continue }
      if scalar.properties.generalCategory != .control || "\t\n\r".unicodeScalars.contains(scalar) {
        UTF8.encode(scalar) { bytes.append($0) }
      } else if Self.otherLineBreaks.contains(scalar) {
        bytes.append(UInt8(ascii: "\n"))
      }
    }
    if bytes.count > start, stretches.last?.style != style { stretches.append(Stretch(start: start, style: style)) }
  }

  /// Puts a zero-width space between words that Pango cannot tell apart, so that it may end a line there.
  private mutating func markWordBreaks() {
    let offsets = WordBreaks.offsets(in: bytes)
    guard !offsets.isEmpty else { return }
    let words = zip([0] + offsets, offsets + [bytes.count]).map { bytes[$0..<$1] }
    bytes = Array(words.joined(separator: Self.zeroWidthSpace))
    var passed = 0
    for index in stretches.indices {
      while passed < offsets.count, offsets[passed] <= stretches[index].start { passed += 1 }
      stretches[index].start += passed * Self.zeroWidthSpace.count
    }
  }

  /// Cuts the text at the line break that ends so many lines. No size could show more, so `shrink` must not try.
  private mutating func keep(paragraphs count: Int) {
    var end = 0
    var breaks = 0
    for character in string(in: bytes.indices) {
      if Self.endsLine(character) { breaks += 1 }
      if breaks == count { break }
      end += character.utf8.count
    }
    guard end < bytes.count else { return }
    let losesWords = hasWords(from: end)
    bytes.removeLast(bytes.count - end)
    if losesWords {
      let trailingSpace = string(in: bytes.indices).reversed().prefix { $0.isWhitespace && !Self.endsLine($0) }
      bytes.removeLast(trailingSpace.reduce(0) { $0 + $1.utf8.count })
    }
    stretches.removeLast(stretches.count - 1 - stretchIndex(at: bytes.count - 1))
    if losesWords { bytes += Self.ellipsis.utf8 }
  }

  /// Whether Pango starts a new line after this.
  static func endsLine(_ character: Character) -> Bool {
    ["\n", "\r", "\r\n", "\u{2028}", "\u{2029}"].contains(character)
  }

  func string(in range: Range<Int>) -> String { String(decoding: bytes[range], as: UTF8.self) }

  /// Whether anything but white space stands at a byte or after it.
  func hasWords(from start: Int) -> Bool { !string(in: start..<bytes.count).allSatisfy(\.isWhitespace) }

  /// The stretch that holds a byte, or the nearest one.
  func stretchIndex(at byte: Int) -> Int {
    var candidates = stretches.indices
    while candidates.count > 1 {
      let middle = candidates.lowerBound + candidates.count / 2
      candidates = stretches[middle].start <= byte ? middle..<candidates.upperBound : candidates.lowerBound..<middle
    }
    return candidates.lowerBound
  }

  /// The stretches that hold some bytes. An empty range has the one in which it lies.
  func stretches(in range: Range<Int>) -> ArraySlice<Stretch> {
    stretches[stretchIndex(at: range.lowerBound)...stretchIndex(at: range.last ?? range.lowerBound)]
  }

  /// A style's size, in ems.
  func scale(of style: Style) -> Double { max(style.size / size, Self.leastScale) }
}

extension ClosedRange<Double> {
  fileprivate func nearest(to value: Double) -> Double { Swift.min(Swift.max(value, lowerBound), upperBound) }
}
