import CMedia
import FlipScene

/// A stretch of text that Pango breaks into lines in one go. Its lengths are in ems, so it serves every size.
final class LineBlock {
  /// One line, measured from the top of the block.
  struct Line {
    /// Its first byte in the block's text.
    var start: Int
    var box: Rect
    var baseline: Double
  }

  /// Glyphs of one font on one line. It is valid until the block is wrapped again or freed.
  struct Run {
    var item: UnsafeMutablePointer<PangoGlyphItem>
    /// The start of its baseline.
    var origin: SIMD2<Double>
    var ink: Rect
    /// Its advances by its font's height.
    var box: Rect
    /// The index of its stretch in the text.
    var stretch: Int
    /// The byte of the whole text from which its glyphs' clusters count.
    var firstByte: Int
    /// Which of the item's glyphs it has, from left to right.
    var glyphRange: Range<Int>

    var font: UnsafeMutablePointer<PangoFont>? { item.pointee.item.pointee.analysis.font }
    var glyphs: UnsafeMutablePointer<PangoGlyphString> { item.pointee.glyphs }

    /// The byte of the whole text that a glyph stands for.
    func byte(ofGlyph index: Int) -> Int { firstByte + Int(glyphs.pointee.log_clusters[index]) }

    /// Its own glyphs, as a string that is valid only in `body`.
    func withGlyphs(_ body: (UnsafeMutablePointer<PangoGlyphString>) -> Void) {
      var own = glyphs.pointee
      own.glyphs += glyphRange.lowerBound
      own.log_clusters += glyphRange.lowerBound
      own.num_glyphs = Int32(clamping: glyphRange.count)
      body(&own)
    }

    /// Some of its glyphs, which start at `x`.
    func piece(_ range: Range<Int>, at x: Double) -> Run {
      var piece = self
      piece.glyphRange = range
      piece.origin.x = x
      var ink = PangoRectangle()
      var advances = PangoRectangle()
      piece.withGlyphs { pango_glyph_string_extents($0, font, &ink, &advances) }
      piece.ink = Rect(origin: LineBlock.rect(ink).origin + piece.origin, size: LineBlock.rect(ink).size)
      piece.box = Rect(x, box.origin.y, LineBlock.rect(advances).size.x, box.size.y)
      return piece
    }
  }

  /// The size at which Pango sets the text, large enough that its rounding does not show.
  static let em = 64.0
  /// Pango's units in an em.
  private static let unit = em * Double(PANGO_SCALE)
  /// In Pango's units, which have 32 bits.
  private static let greatestWidth = 1e9
  private static let weights = 100...1000

  /// The bytes of the whole text that the block holds.
  let range: Range<Int>
  private let text: StyledText
  private let layout: OpaquePointer?

  /// With no `direction`, each paragraph runs the way of its first letter. An `ending` follows in the last style.
  init(_ range: Range<Int>, of text: StyledText, ending: String = "", direction: Passage.Direction?, fonts: TextFonts) {
    self.range = range
    self.text = text
    layout = pango_layout_new(direction == .rightToLeft ? fonts.fontSet.rightToLeftContext : fonts.fontSet.context)
    pango_layout_set_auto_dir(layout, direction == nil ? 1 : 0)
    let stretches = text.stretches(in: range)
    withFont(for: stretches[stretches.startIndex].style, among: fonts) { pango_layout_set_font_description(layout, $0) }
    pango_layout_set_text(layout, text.string(in: range) + ending, -1)
    if stretches.count > 1 || text.letterSpacing != 0 || text.language != nil || text.hasEvenDigits {
      setAttributes(stretches, fonts: fonts)
    }
  }

  private func withFont(for style: StyledText.Style, among fonts: TextFonts, _ body: (OpaquePointer?) -> Void) {
    let font = pango_font_description_new()
    defer { pango_font_description_free(font) }
    let families = fonts.families(of: style.font, in: text.language)
    pango_font_description_set_family(font, families)
    let weight = min(max(style.weight, Self.weights.lowerBound), Self.weights.upperBound)
    pango_font_description_set_weight(font, PangoWeight(UInt32(weight)))
    let italic = style.isItalic ? fonts.fontSet.italic(of: families, weight: weight) : nil
    pango_font_description_set_style(font, italic?.style ?? PANGO_STYLE_NORMAL)
    // A span's description is laid over that of the first span, whose variations would otherwise show through.
    if text.stretches.count > 1 || italic?.variations != nil {
      pango_font_description_set_variations(font, italic?.variations ?? "")
    }
    pango_font_description_set_absolute_size(font, Self.unit * text.scale(of: style))
    body(font)
  }

  private func setAttributes(_ stretches: ArraySlice<StyledText.Stretch>, fonts: TextFonts) {
    let list = pango_attr_list_new()
    defer { pango_attr_list_unref(list) }
    // Each attribute holds to the end, or until a later one of its kind replaces it. Equal neighbours become one, so a
    // change of colour alone keeps kerning and joined letters.
    func add(_ attribute: UnsafeMutablePointer<PangoAttribute>?, from start: Int = 0) {
      attribute?.pointee.start_index = UInt32(clamping: start)
      pango_attr_list_change(list, attribute)
    }
    if text.letterSpacing != 0 { add(pango_attr_letter_spacing_new(Int32(text.letterSpacing * Self.unit))) }
    if text.hasEvenDigits { add(pango_attr_font_features_new("tnum")) }
    if let language = text.language { add(pango_attr_language_new(pango_language_from_string(language.name))) }
    for (index, stretch) in zip(stretches.indices, stretches) {
      let start = stretch.start - range.lowerBound
      withFont(for: stretch.style, among: fonts) { add(pango_attr_font_desc_new($0), from: start) }
      // This colour is never drawn. It only makes Pango end a run where the stretch ends.
      add(pango_attr_foreground_new(UInt16(truncatingIfNeeded: index), 0, 0), from: start)
    }
    pango_layout_set_attributes(layout, list)
  }

  deinit { g_object_unref(UnsafeMutableRawPointer(layout)) }

  /// Wraps the text, and returns the size of its lines together.
  @discardableResult
  func wrap(to width: Double, breakingWords: Bool) -> SIMD2<Double> {
    pango_layout_set_wrap(layout, breakingWords ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD)
    pango_layout_set_width(layout, Int32(min(max(width * Self.unit, 1), Self.greatestWidth)))
    var lines = PangoRectangle()
    pango_layout_get_extents(layout, nil, &lines)
    return Self.rect(lines).size
  }

  /// There is always at least one.
  var lines: [Line] {
    let iterator = pango_layout_get_iter(layout)
    defer { pango_layout_iter_free(iterator) }
    var lines: [Line] = []
    repeat {
      var box = PangoRectangle()
      pango_layout_iter_get_line_extents(iterator, nil, &box)
      let start = Int(pango_layout_iter_get_line_readonly(iterator).pointee.start_index)
      let baseline = Double(pango_layout_iter_get_baseline(iterator)) / Self.unit
      lines.append(Line(start: start, box: Self.rect(box), baseline: baseline))
    } while pango_layout_iter_next_line(iterator) != 0
    return lines
  }

  var runCount: Int {
    var count = 0
    var next = pango_layout_get_lines_readonly(layout)
    while let link = next {
      count += Int(g_slist_length(link.pointee.data.assumingMemoryBound(to: PangoLayoutLine.self).pointee.runs))
      next = link.pointee.next
    }
    return count
  }

  var hasUnknownGlyphs: Bool { pango_layout_get_unknown_glyphs_count(layout) > 0 }

  /// Whether a line that starts no later than the byte `end` does so within a word.
  func breaksWord(upTo end: Int) -> Bool {
    var count: Int32 = 0
    guard pango_layout_get_line_count(layout) > 1, let text = pango_layout_get_text(layout),
      let first = pango_layout_get_log_attrs_readonly(layout, &count)
    else { return false }
    let attributes = UnsafeBufferPointer(start: first, count: Int(count))
    let starts = Set(lines.map(\.start).filter { $0 <= end })
    var offset = 0
    var previous: Unicode.Scalar = " "
    // Running Chinese or Japanese breaks fullwidth letters wherever they fall, so only a word set apart counts.
    var isSetApart = true
    for (scalar, attribute) in zip(String(cString: text).unicodeScalars, attributes) {
      if starts.contains(offset) {
        if attribute.is_line_break == 0, Self.areInOneWord(previous, scalar) { return true }
        if isSetApart, Self.isFullwidthLetter(previous), Self.isFullwidthLetter(scalar) { return true }
        isSetApart = true
      }
      if !Self.isFullwidthLetter(scalar) { isSetApart = !scalar.properties.isAlphabetic }
      offset += UTF8.width(scalar)
      previous = scalar
    }
    return false
  }

  /// Unicode allows a break between these as between ideographs, but they spell Latin words.
  private static func isFullwidthLetter(_ scalar: Unicode.Scalar) -> Bool {
    ("Ａ"..."Ｚ").contains(scalar) || ("ａ"..."ｚ").contains(scalar)
  }

  /// A column of Chinese or Japanese that is one character wide breaks before its punctuation too, which harms no word.
  private static func areInOneWord(_ left: Unicode.Scalar, _ right: Unicode.Scalar) -> Bool {
    [left, right].allSatisfy { !$0.properties.isWhitespace && g_unichar_iswide($0.value) == 0 }
  }

  /// The runs of the text before the byte `end`. `drop` says how far down a line is moved, given its index.
  /// Pango would swap left and right for a right-to-left paragraph, so the lines are placed here.
  func runs(before end: Int, align: Text.Alignment, width: Double, drop: (Int) -> Double) -> [Run] {
    let iterator = pango_layout_get_iter(layout)
    defer { pango_layout_iter_free(iterator) }
    var runs: [Run] = []
    var lineIndex = 0
    repeat {
      // Every line ends with a place that has no run.
      guard let item = pango_layout_iter_get_run_readonly(iterator) else {
        lineIndex += 1
        continue
      }
      let offset = Int(item.pointee.item.pointee.offset)
      guard offset < end else { break }
      if hasUnknownGlyphs { item.pointee.glyphs.pointee.hideInvisibleCharacters() }
      var line = PangoRectangle()
      var ink = PangoRectangle()
      var box = PangoRectangle()
      pango_layout_iter_get_line_extents(iterator, nil, &line)
      pango_layout_iter_get_run_extents(iterator, &ink, &box)
      let indent = (width - Self.rect(line).size.x) * align.share
      let shift = SIMD2(indent - Self.rect(line).origin.x, drop(lineIndex))
      let baseline = Double(pango_layout_iter_get_baseline(iterator)) / Self.unit
      let placed = Rect(origin: Self.rect(ink).origin + shift, size: Self.rect(ink).size)
      let byte = min(range.lowerBound + offset, range.last ?? range.lowerBound)
      let origin = [Self.rect(box).origin.x, baseline] + shift
      runs.append(
        Run(
          item: item, origin: origin, ink: placed,
          box: Rect(origin: Self.rect(box).origin + shift, size: Self.rect(box).size),
          stretch: text.stretchIndex(at: byte), firstByte: range.lowerBound + offset,
          glyphRange: item.pointee.glyphs.pointee.all.indices))
    } while pango_layout_iter_next_run(iterator) != 0
    return runs
  }

  /// In ems.
  private static func rect(_ box: PangoRectangle) -> Rect {
    Rect(Double(box.x) / unit, Double(box.y) / unit, Double(box.width) / unit, Double(box.height) / unit)
  }
}

extension PangoGlyphString {
  var all: UnsafeMutableBufferPointer<PangoGlyphInfo> { .init(start: glyphs, count: Int(num_glyphs)) }

  /// Pango would draw a box for one that no font has.
  fileprivate func hideInvisibleCharacters() {
    for index in all.indices where all[index].missingCharacter?.isInvisible == true {
      all[index].glyph = FLIPD_EMPTY_GLYPH
    }
  }
}

extension PangoGlyphInfo {
  /// Nil unless the glyph stands for a character that no font has.
  var missingCharacter: Unicode.Scalar? {
    flipd_is_unknown_glyph(glyph) ? Unicode.Scalar(flipd_unknown_character(glyph)) : nil
  }
}

extension Unicode.Scalar {
  fileprivate var isInvisible: Bool { properties.isDefaultIgnorableCodePoint || properties.isWhitespace }
}

extension Text.Alignment {
  /// How much of the free room lies to the left of a line.
  var share: Double {
    switch self {
    case .left: 0
    case .center: 0.5
    case .right: 1
    }
  }
}
