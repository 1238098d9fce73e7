import CMedia
import FlipScene

/// A text broken into lines. Its lengths are in ems, so one layout serves every size.
///
/// Pango's time grows with the square of a text's length, and its coordinates end at 32,768 ems. So it gets a long text
/// in blocks, each of which starts where a line of the block before it started.
///
/// Wrapping changes the layout in place, so `shrink` can try many sizes without shaping the text anew. It holds Pango's
/// objects, and so stays on the thread of its fonts.
final class TextLayout {
  /// A text of up to this many bytes is one block.
  private static let longestWhole = 4096
  /// A block of a longer text has this many bytes, or about this many lines if that is more.
  private static let blockLength = 1024
  private static let linesPerBlock = 10
  /// What follows a block can change where its last lines break, so they are set again with the next block.
  private static let unsettledLines = 2
  /// Pango's time also grows with the square of the runs in a block, of which each change of script or direction makes
  /// one. So a block with this many grows no further, even if that ends a line early.
  private static let mostRuns = 2000
  /// Shrinking divides a size by no more than this.
  private static let mostShrinking = 4096.0
  /// The width at which a text is set to see which glyphs it uses.
  private static let proofWidth = 100.0
  /// In bytes of UTF-8.
  private static let longestCharacter = 4

  let text: StyledText
  private let fonts: TextFonts
  /// Nil for a text that is set in several blocks.
  private let whole: LineBlock?
  /// Whether a whole block's lines can stay where Pango puts them, and need no measuring one by one.
  private let isPlain: Bool
  private lazy var passages =
    text.direction.map { [Passage(range: bytes.indices, direction: $0)] } ?? Passage.all(in: bytes)
  private var stack = LineStack()

  private var bytes: [UInt8] { text.bytes }

  /// The em in points when the text has shrunk as far as it can.
  var leastSize: Double { text.size / Self.mostShrinking }

  init(_ source: Text, fonts: TextFonts) {
    text = StyledText(source)
    self.fonts = fonts
    isPlain = source.lineHeight == nil && source.maxLines == nil && source.box == nil
    let isShort = text.bytes.count <= Self.longestWhole
    whole = isShort ? LineBlock(text.bytes.indices, of: text, direction: text.direction, fonts: fonts) : nil
  }

  /// Wraps the text, and returns the size of its lines together. It may stop early once that size `isTooLarge`, or once
  /// it `hasTooManyLines`.
  @discardableResult
  func wrap(to width: Double, breakingWords: Bool, isTooLarge: (SIMD2<Double>) -> Bool = { _ in false })
    -> SIMD2<Double>
  {
    stack = LineStack()
    guard let whole else {
      for passage in passages { wrap(passage, to: width, breakingWords: breakingWords, isTooLarge: isTooLarge) }
      return stack.size
    }
    let size = whole.wrap(to: width, breakingWords: breakingWords)
    if isPlain {
      stack = LineStack(whole: whole)
      return size
    }
    stack.append(whole.lines[...], of: whole, upTo: bytes.count, in: text)
    return stack.size
  }

  private func wrap(_ passage: Passage, to width: Double, breakingWords: Bool, isTooLarge: (SIMD2<Double>) -> Bool) {
    var rest = passage.range
    var length = Self.blockLength
    while !rest.isEmpty, !isTooLarge(stack.size), !hasTooManyLines {
      let range = start(of: rest, about: length)
      let block = LineBlock(range, of: text, direction: passage.direction, fonts: fonts)
      block.wrap(to: width, breakingWords: breakingWords)
      let lines = block.lines
      let runs = block.runCount
      let leastCount = runs < Self.mostRuns ? 0 : max(lines.count - 1, 1)
      let settled = settledCount(of: lines, in: range, of: passage)
      let count = settled > 0 ? settled : leastCount
      guard count > 0 else {
        length *= 2
        continue
      }
      let end = count < lines.count ? lines[count].start : range.count
      stack.append(lines.prefix(count), of: block, upTo: end, in: text)
      rest = rest.dropFirst(end)
      let affordable = runs < Self.mostRuns ? Self.mostRuns * range.count / max(runs, 1) : length
      length = max(Self.blockLength, min(Self.linesPerBlock * end / count, affordable))
    }
  }

  /// Whether the text, as it is wrapped now, passes its `maxLines`.
  var hasTooManyLines: Bool { stack.lines.count > text.maxLines ?? .max }

  /// Wraps the text as it is to be drawn, cut to its `maxLines`. Returns the size of its lines together.
  @discardableResult
  func set(to width: Double) -> SIMD2<Double> {
    let size = wrap(to: width, breakingWords: true)
    guard let maxLines = text.maxLines, hasTooManyLines else { return size }
    let lastShown = stack.lines[maxLines - 1].range
    let firstHidden = stack.lines[maxLines].range
    guard text.hasWords(from: firstHidden.lowerBound) else {
      stack.removeLines(from: maxLines)
      return stack.size
    }
    let last = lineWithEllipsis(from: lastShown.lowerBound..<firstHidden.upperBound, width: width)
    stack.removeLines(from: maxLines - 1)
    stack.append(last.lines.prefix(1), of: last, upTo: last.range.count + StyledText.ellipsis.utf8.count, in: text)
    return stack.size
  }

  /// As many characters from the start of a range as fit on one line with an ellipsis.
  private func lineWithEllipsis(from range: Range<Int>, width: Double) -> LineBlock {
    var ends = [range.lowerBound]
    var offset = range.lowerBound
    for character in text.string(in: range).prefix(while: { !StyledText.endsLine($0) }) {
      offset += character.utf8.count
      if !character.isWhitespace { ends.append(offset) }
    }
    let direction = passages.last { $0.range.lowerBound <= range.lowerBound }?.direction
    func line(upTo end: Int) -> (block: LineBlock, fits: Bool) {
      let block = LineBlock(
        range.lowerBound..<end, of: text, ending: StyledText.ellipsis, direction: direction, fonts: fonts)
      let size = block.wrap(to: width, breakingWords: true)
      return (block, size.x <= width && block.lines.count == 1)
    }
    var candidates = ends.indices
    while candidates.count > 1 {
      let middle = candidates.lowerBound + candidates.count / 2
      candidates = line(upTo: ends[middle]).fits ? middle..<candidates.upperBound : candidates.lowerBound..<middle
    }
    return line(upTo: ends[candidates.lowerBound]).block
  }

  /// The start of a range, of about `length` bytes. A line may have to end with it, so it ends after a space if one is
  /// near, and never between a letter and its accents.
  private func start(of range: Range<Int>, about length: Int) -> Range<Int> {
    guard let end = range.dropFirst(length).first(where: { !UTF8.isContinuation(bytes[$0]) }) else { return range }
    let start = range.lowerBound..<end
    if let space = start.suffix(length / 2).last(where: { bytes[$0] == UInt8(ascii: " ") }) {
      return start.lowerBound..<space + 1
    }
    let kept = text.string(in: start).dropLast().utf8.count
    return kept > length / 2 ? start.prefix(kept) : start
  }

  /// How many of a block's lines are as they would be if the text were set whole.
  private func settledCount(of lines: [LineBlock.Line], in range: Range<Int>, of passage: Passage) -> Int {
    if range.upperBound == bytes.count { return lines.count }
    // The empty line after a passage's last line break is the first of the next passage.
    if range.upperBound == passage.range.upperBound { return max(lines.count - 1, 1) }
    let most = max(lines.count - Self.unsettledLines, 0)
    // Digits and punctuation take their font and direction from the letters before them, so a block starts with a
    // letter where it can.
    let beforeLetter = ((most + 1) / 2...most).last { count in
      let start = bytes[(range.lowerBound + lines[count].start)...].prefix(Self.longestCharacter)
      return String(decoding: start, as: UTF8.self).unicodeScalars.first?.properties.isAlphabetic == true
    }
    return beforeLetter ?? most
  }

  /// The glyphs, as the text is wrapped now. They are valid until it is wrapped again.
  func runs(align: Text.Alignment, width: Double) -> [LineBlock.Run] { stack.runs(align: align, width: width) }

  /// Whether a line ends inside a word, as the text is wrapped now.
  var breaksWord: Bool { stack.parts.contains { $0.block.breaksWord(upTo: $0.end) } }

  /// The characters that no font has. Those that `maxLines` cuts do not count, nor do invisible ones.
  func missingCharacters() -> Set<Unicode.Scalar> {
    if stack.parts.isEmpty { set(to: Self.proofWidth) }
    guard stack.parts.contains(where: \.block.hasUnknownGlyphs) else { return [] }
    return Set(runs(align: .left, width: 0).flatMap { $0.glyphs.pointee.all.compactMap(\.missingCharacter) })
  }

  /// Whether it is set in an installed font whose file has changed since the fonts were listed.
  var usesChangedFont: Bool {
    let used = Set(runs(align: .left, width: 0).map(\.font))
    return used.compactMap(flipd_font_file).contains { fonts.fontSet.catalog.hasChanged(file: String(cString: $0)) }
  }
}
