import FlipScene
import FlipWire
import Testing

@testable import FlipMedia

/// Every glyph of this font is 1233 of its 2048 units wide, and a line is 2384 high.
private let family = "DejaVu Sans Mono"
private let advance = 1233.0 / 2048
private let lineHeight = 2384.0 / 2048

/// What a worker says of some texts, each in a box. Their fonts are families.
private func proofread(_ cases: [(text: Text, box: SIMD2<Double>)]) -> TextFindings {
  let names = Set(cases.flatMap(\.text.fonts)).sorted()
  var textProbe = TextProbe(texts: cases.map(\.text), fonts: names.map { ($0, .family($0)) })
  textProbe.trials = cases.indices.map { TextProbe.Trial(text: $0, box: cases[$0].box) }
  return FontStore().proofread(textProbe)
}

extension Media {
  @Suite struct Texts {
    private let fontSet: TextFonts

    init() throws {
      try startLibraries()
      fontSet = try FontStore().system()
    }

    private func layout(_ string: String) -> TextLayout { TextLayout(text(string, size: 10), fonts: fontSet) }

    /// The columns and the lines that a text takes when so many columns fit.
    private func cells(of layout: TextLayout, columns: Double, breakingWords: Bool = true) -> SIMD2<Double> {
      let size = layout.wrap(to: (columns + 0.5) * advance, breakingWords: breakingWords)
      return (size / [advance, lineHeight]).rounded(.toNearestOrEven)
    }

    private func text(_ string: String, size: Double, shrinks: Bool = false) -> Text {
      Text(string) { text in
        text.font = family
        text.size = size
        text.shrink = shrinks
      }
    }

    @Test func linesBreakBetweenWords() {
      let words = layout("one two three")
      #expect(cells(of: words, columns: 13) == [13, 1])
      #expect(cells(of: words, columns: 8) == [7, 2])
      #expect(!words.breaksWord)
    }

    @Test func aLongWordBreaksOnlyWhenAllowed() {
      let word = layout("abcdefghij")
      #expect(cells(of: word, columns: 6, breakingWords: false) == [10, 1])
      #expect(!word.breaksWord)
      #expect(cells(of: word, columns: 6).y == 2)
      #expect(word.breaksWord)
    }

    @Test func aTextInBlocksLosesNoLine() {
      // Four of these words fit a line.
      let long = layout(Array(repeating: "wörd", count: 1200).joined(separator: " "))
      #expect(cells(of: long, columns: 21).y == 300)
    }

    @Test func aParagraphWithNoLetterRunsAsTheOneBefore() {
      let passages = Passage.all(in: ascii("ab\nאב\n12\ncd"))
      #expect(passages.map(\.range) == [0..<3, 3..<11, 11..<13])
      #expect(passages.map(\.direction) == [.leftToRight, .rightToLeft, .leftToRight])
    }

    @Test(arguments: [(Text.Alignment.left, 0), (.center, 0.5), (.right, 1)])
    func alignmentSharesOutTheSlack(align: Text.Alignment, share: Double) throws {
      let blocks = layout("██")
      blocks.wrap(to: 10, breakingWords: true)
      let ink = try #require(blocks.runs(align: align, width: 10).first?.ink)
      #expect(abs(ink.origin.x - share * (10 - 2 * advance)) < 0.03)
    }

    @Test func aTextShrinksUntilItsWordFits() throws {
      // Five full blocks are 100 points wide at a size of 33.2, and then 38.7 high.
      let picture = try #require(
        SetText(text("█████", size: 200, shrinks: true), in: [100, 400], fonts: fontSet)?.whole)
      let bitmap = try picture.decode(level: 0)
      let inkedRows = (0..<bitmap.height).count { bitmap.alpha(x: 50, y: $0) > 127 }
      #expect(abs(Double(inkedRows) - 100 / (5 * advance) * lineHeight) < 2)
      #expect(abs(picture.frame.origin.y + picture.size.y / 2 - 200) < 2)
    }

    @Test func aTextWithNoInkHasNoPicture() {
      #expect(SetText(text(" \n", size: 10), in: [100, 100], fonts: fontSet)?.whole == nil)
      #expect(SetText(text("a", size: 10), in: [0, 100], fonts: fontSet)?.whole == nil)
    }

    @Test func proofreadingTellsHowEachTextFits() {
      // At this size the word is 30.1 wide and 11.6 high.
      let boxes: [(SIMD2<Double>, shrinks: Bool)] = [
        ([31, 12], false), ([31, 4], false), ([25, 40], false), ([9, 4], true),
      ]
      let textFindings = proofread(boxes.map { (text("Hello", size: 10, shrinks: $0.shrinks), $0.0) })
      #expect(textFindings.fits == [[], .cut, .brokenWord, []])
      #expect(textFindings.missingFamilies.isEmpty && textFindings.missingCharacters.isEmpty)
    }

    @Test func missingFamiliesAndCharactersAreNamed() {
      func said(font: String) -> String? { proofread([(Text("") { $0.font = font }, [99, 99])]).missingFamilies[0] }
      #expect(said(font: "No Such Font,  serif") == nil)
      #expect(said(font: "No Such Font")?.contains("\"No Such Font\" is not") == true)
      // Unicode has not assigned this character.
      let missing = proofread(["a", "a\u{378}\u{378}"].map { (text($0, size: 10), [99, 99]) }).missingCharacters
      #expect(missing == [1: "has \"\u{378}\" (U+0378), which no font has; remove what is no character of Unicode"])
    }

    /// Pango's time grows with the square of the runs that it gets at once.
    @Test(arguments: ["aא", "a אב "]) func noLineHasRunsWithoutEnd(piece: String) {
      let count = 6000
      let mixed = layout(String(repeating: piece, count: count))
      let size = mixed.wrap(to: 15_000, breakingWords: false)
      let runs = mixed.runs(align: .left, width: 0)
      let lines = Dictionary(grouping: runs, by: \.origin.y)
      #expect(size.y > 2 * lineHeight && lines.values.allSatisfy { (1...4100).contains($0.count) })
      #expect(runs.reduce(0) { $0 + Int($1.item.pointee.item.pointee.num_chars) } == piece.count * count)
    }

    @Test func wordsOfKhmerAreMarkedWithoutMovingASpan() {
      let styled = StyledText(Text(spans: [Text.Span("យើង"), Text.Span("សមុទ្រ abc", weight: 700)]))
      #expect(styled.string(in: styled.bytes.indices) == "យើង\u{200B}សមុទ្រ abc")
      #expect(styled.stretches.map(\.start) == [0, 12])
    }

    @Test func spansOfOneStyleAreOneStretch() {
      let spans = [
        Text.Span("a", size: 30), Text.Span("", size: 99), Text.Span("é", size: 30), Text.Span("b", size: 15),
      ]
      let styled = StyledText(Text(spans: spans))
      #expect(styled.stretches.map(\.start) == [0, 3])
      #expect(styled.stretches.map { styled.scale(of: $0.style) } == [1, 0.5])
      #expect((0...4).map(styled.stretchIndex) == [0, 0, 0, 1, 1])
    }

    @Test(arguments: [
      ("a\nb", "a\nb"), ("a\nb \nc", "a\nb…"), ("a\r\nb\r\n \n", "a\r\nb"), ("\n\nc", "\n…"),
      ("a\u{2028}b\u{2029}c", "a\u{2028}b…"),
    ])
    func lineBreaksPastMaxLinesAreCutAtOnce(string: String, kept: String) {
      #expect(StyledText(Text(string) { $0.maxLines = 2 }).bytes == Array(kept.utf8))
    }

    @Test(arguments: [4, 1200]) func maxLinesFillsItsLastLine(words: Int) {
      var source = text(String(repeating: "wörds ", count: words), size: 10)
      source.maxLines = 2
      let size = TextLayout(source, fonts: fontSet).set(to: 9.5 * advance)
      #expect((size / [advance, lineHeight]).rounded(.toNearestOrEven) == [9, 2])
    }

    @Test(arguments: [3, 3000]) func lineHeightSetsTheStepsBetweenBaselines(lines: Int) {
      var source = text(Array(repeating: "a", count: lines).joined(separator: "\n"), size: 10)
      source.lineHeight = 0.75
      let height = TextLayout(source, fonts: fontSet).set(to: 10).y
      #expect(abs(height - lineHeight - 0.75 * Double(lines - 1)) < 0.001)
    }

    @Test(arguments: [
      ("ja-JP", "ja"), ("zh", "zh-cn"), ("zh-Hans-HK", "zh-cn"), ("zh-Hant", "zh-tw"), ("zh-Hant-HK", "zh-hk"),
      ("ZH-tw", "zh-tw"), ("yue", "zh-hk"), ("sr", "sr"),
    ])
    func languagesAreNamedAsFontconfigHasThem(tag: String, name: String) {
      #expect(Language(tag).name == name)
    }

    @Test func aRegionsHanFontComesAfterTheTextsOwn() {
      #expect(fontSet.families(of: family, in: Language("ja")) == "\(family),\(family),Noto Sans CJK JP")
      #expect(
        fontSet.families(of: "x,DejaVu Serif", in: Language("zh-Hant")) == "DejaVu Serif,DejaVu Serif,Noto Serif CJK TC"
      )
      #expect(fontSet.families(of: "serif", in: Language("sr")) == "serif")
    }

    @Test func everyKeyChangesThePicturesKey() throws {
      let changes: [(inout Text) -> Void] = [
        { _ in }, { $0.italic = true }, { $0.outline = .init() }, { $0.outline = .init(width: 2) },
        { $0.outline = .init(color: .white) }, { $0.letterSpacing = 1 }, { $0.lineHeight = 2 },
        { $0.verticalAlign = .top }, { $0.padding = [1, 0] }, { $0.maxLines = 1 }, { $0.box = .init() },
        { $0.box = .init(color: .white) }, { $0.box = .init(padding: .one) }, { $0.box = .init(cornerRadius: 1) },
        { $0.language = "ja" }, { $0.direction = .rightToLeft }, { $0.shrink = false }, { $0.spans[0].font = "serif" },
        { $0.spans[0].size = 9 }, { $0.spans[0].weight = 700 },
        { $0.spans[0].italic = true }, { $0.spans[0].color = .white }, { $0.spans[0].string = "b" },
      ]
      let keys = try changes.map {
        try #require(SetText(Text(spans: [.init("a")], $0), in: [99, 99], fonts: fontSet)?.whole).key
      }
      #expect(Set(keys).count == changes.count)
    }

    @Test func eachLetterKeepsOnlySoManyAccents() {
      func letters(accents: Int) -> String {
        ["a", "b"].map { $0 + String(repeating: "\u{301}", count: accents) }.joined()
      }
      #expect(StyledText(Text(letters(accents: 20_000))).bytes == Array(letters(accents: 256).utf8))
    }

    @Test func otherFilesAreNoFonts() throws {
      #expect(try refusal { try FontStore().file("") { try asset(ascii("text")) } }.hasPrefix("is not a font file"))
      #expect(
        try refusal { try FontStore().file("") { try asset(ascii("wOFF")) } }.hasPrefix("is a cut-off or broken WOFF"))
    }

    @Test func theCacheKeepsWhatEveryFrameUses() {
      var cache = TextCache()
      let steady = text("steady", size: 10)
      let first = cache.set(steady, in: [90, 90]) { fontSet }
      let once = cache.set(steady, in: [91, 91]) { fontSet }
      // An empty box sets no text, so these fill the cache quickly.
      for frame in 0..<8 {
        cache.beginFrame()
        _ = cache.set(text(String(repeating: "x", count: 100_000 + frame), size: 10), in: .zero) { fontSet }
        #expect(cache.set(steady, in: [90, 90]) { fontSet } === first)
      }
      #expect(cache.set(steady, in: [91, 91]) { fontSet } !== once)
    }
  }
}
