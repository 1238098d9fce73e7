/// Text that is wrapped to a face's width. It is never markup: `spans` give its parts their styles.
public struct Text: Hashable, Sendable {
  /// Where a line sits across the face, whichever way its script runs.
  public enum Alignment: String, CaseIterable, Sendable {
    /// At the left edge.
    case left
    /// In the middle.
    case center
    /// At the right edge.
    case right
  }

  /// Where the lines sit on the face's height.
  public enum VerticalAlignment: String, CaseIterable, Sendable {
    /// At the top edge.
    case top
    /// In the middle.
    case center
    /// At the bottom edge.
    case bottom
  }

  /// The way in which a paragraph runs, which orders its words of several scripts and places its punctuation.
  public enum Direction: String, CaseIterable, Sendable {
    /// Each paragraph runs the way of its first letter.
    case auto
    /// As English does.
    case leftToRight = "ltr"
    /// As Hebrew and Arabic do.
    case rightToLeft = "rtl"
  }

  /// When a text's size is lowered until it fits with no word broken.
  public enum Shrinking: Sendable {
    /// When the face would cut it, unless it has `maxLines` or the face's size is animated.
    case auto
    /// Whenever it does not fit, as with `"shrink": true`.
    case always
    /// As with `"shrink": false`.
    case never
  }

  /// A part of a text with a style of its own. What it leaves nil is as the text has it.
  public struct Span: Hashable, Sendable {
    /// What to show. It is never markup.
    public var string: String
    /// A family, or the path of a font file.
    public var font: String?
    /// The font's size, in points.
    public var size: Double?
    /// From 1 to 1000, as in CSS.
    public var weight: Int?
    /// Whether the letters are italic.
    public var italic: Bool?
    /// The colour of the glyphs.
    public var color: Color?

    /// A span that differs from its text in what is given here.
    public init(
      _ string: String, font: String? = nil, size: Double? = nil, weight: Int? = nil, italic: Bool? = nil,
      color: Color? = nil
    ) {
      self.string = string
      self.font = font
      self.size = size
      self.weight = weight
      self.italic = italic
      self.color = color
    }
  }

  /// A line around the glyphs, which lies outside them.
  public struct Outline: Hashable, Sendable {
    /// In points. More than the text's size is a mistake when the job is checked.
    public var width: Double
    /// The line's colour.
    public var color: Color

    /// An outline, by default black and one point wide.
    public init(width: Double = 1, color: Color = .black) {
      self.width = width
      self.color = color
    }
  }

  /// A plate that hugs the text, as for a caption or a badge.
  public struct Box: Hashable, Sendable {
    /// The plate's colour.
    public var color: Color
    /// How far the plate reaches past the lines, to each side and above and below.
    public var padding: SIMD2<Double>
    /// At most half the plate's shorter side takes effect.
    public var cornerRadius: Double

    /// A plate, by default of translucent black.
    public init(
      color: Color = Color(red: 0, green: 0, blue: 0, alpha: 160.0 / 255), padding: SIMD2<Double> = [12, 6],
      cornerRadius: Double = 6
    ) {
      self.color = color
      self.padding = padding
      self.cornerRadius = cornerRadius
    }
  }

  /// What to show, in at most 100,000 bytes. It is never markup.
  public var string: String
  /// In place of `string`, which must then be empty: at most 1,000 parts, which wrap as one paragraph.
  public var spans: [Span] = []
  /// A family, a list of them as in CSS, or the path of a font file.
  public var font = "sans"
  /// The font's size, in points.
  public var size = 17.0
  /// From 1 to 1000, as in CSS: 400 is regular and 700 is bold.
  public var weight = 400
  /// Whether the letters are italic. A font that has no italic is slanted.
  public var italic = false
  /// The colour of the glyphs.
  public var color = Color.black
  /// A line around the glyphs. None by default.
  public var outline: Outline?
  /// Points that are added between letters, from −0.5 to 4 times the size.
  public var letterSpacing = 0.0
  /// From one baseline to the next, as 0.1 to 10 times the size. The font's own by default.
  public var lineHeight: Double?
  /// Where each line sits across the face.
  public var align = Alignment.center
  /// Where the lines sit on the face's height.
  public var verticalAlign = VerticalAlignment.center
  /// The room that is left free inside the face, at each side and above and below.
  public var padding = SIMD2<Double>.zero
  /// What does not fit in so many lines is cut with an ellipsis. With `shrink`, the size is lowered first.
  public var maxLines: Int?
  /// When the size is lowered until the text fits.
  public var shrinking = Shrinking.auto
  /// Whether `shrinking` is `always`. Setting it to false makes that `never`.
  public var shrink: Bool {
    get { shrinking == .always }
    set { shrinking = newValue ? .always : .never }
  }
  /// A plate under the text. None by default.
  public var box: Box?
  /// A BCP 47 tag such as `ja` or `zh-Hant`, which picks that language's forms of the letters.
  public var language: String?
  /// The way in which the paragraphs run.
  public var direction = Direction.auto
  /// What `{n}` shows in the string or in a span. It can be animated.
  public var number: Double?
  /// The digits of `number` after its point, up to 15.
  public var decimals = 0
  /// What stands before those.
  public var point = "."
  /// What stands between groups of three digits.
  public var thousands = ""
  /// Brings the text in by letters, words or lines.
  public var reveal: Reveal?
  /// The longest of the numbers that it counts through, which decides its size.
  package var widestNumber: Double?

  /// A text with every default.
  public init(_ string: String) { self.string = string }

  /// Makes a text with every default, and lets `build` change it. It throws only what `build` throws.
  public init(_ string: String, _ build: (inout Text) throws -> Void) rethrows {
    self.string = string
    try build(&self)
  }

  /// A text of spans, with every default.
  public init(spans: [Span]) {
    string = ""
    self.spans = spans
  }

  /// Makes a text of spans with every default, and lets `build` change it. It throws only what `build` throws.
  public init(spans: [Span], _ build: (inout Text) throws -> Void) rethrows {
    self.init(spans: spans)
    try build(&self)
  }
}

extension Text {
  /// The bounds of `letterSpacing`, in units of the largest size. They keep a line within Pango's coordinates.
  package static let letterSpacings = -0.5...4.0
  /// In units of the largest size.
  package static let outlineWidths = 0.0...1.0

  /// Whether the size is lowered where the face would cut the text.
  package var shrinksWhenCut: Bool { shrink || (shrinking == .auto && maxLines == nil) }

  /// The text as it is set in a face whose size is animated, where letters that shrank would pump.
  package var inResizedFace: Text {
    var text = self
    if shrinking == .auto { text.shrinking = .never }
    return text
  }

  /// All that the text says, with no styles.
  package var wholeString: String { spans.isEmpty ? string : spans.map(\.string).joined() }

  /// The text's own font, and those that its spans name.
  package var fonts: [String] { [font] + spans.compactMap(\.font) }

  /// The same text with other names for its fonts.
  package func renamingFonts(_ newName: (String) -> String) -> Text {
    var text = self
    text.font = newName(font)
    for index in spans.indices { text.spans[index].font = spans[index].font.map(newName) }
    return text
  }
}
