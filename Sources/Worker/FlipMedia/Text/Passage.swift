import CMedia

/// Neighbouring paragraphs of a text that run the same way.
struct Passage {
  enum Direction { case leftToRight, rightToLeft }

  /// Its bytes in the text, with the line break that ends it.
  var range: Range<Int>
  var direction: Direction

  /// Divides UTF-8 text by Pango's rule: a paragraph runs the way of its first letter, and one with no letter runs as
  /// the paragraph before it does.
  static func all(in text: [UInt8]) -> [Passage] {
    var passages = [Passage(range: 0..<0, direction: direction(of: text[...]) ?? .leftToRight)]
    var start = 0
    while start < text.count {
      let end = start + paragraphLength(of: text[start...])
      let last = passages.count - 1
      if let own = direction(of: text[start..<end]), own != passages[last].direction {
        passages.append(Passage(range: start..<end, direction: own))
      } else {
        passages[last].range = passages[last].range.lowerBound..<end
      }
      start = end
    }
    return passages
  }

  /// Nil for a text with no letter.
  private static func direction(of text: ArraySlice<UInt8>) -> Direction? {
    switch withCharacters(of: text, flipd_first_direction) {
    case PANGO_DIRECTION_LTR: .leftToRight
    case PANGO_DIRECTION_RTL: .rightToLeft
    default: nil
    }
  }

  private static func paragraphLength(of text: ArraySlice<UInt8>) -> Int {
    var lineBreak: Int32 = 0
    var next: Int32 = 0
    withCharacters(of: text) { pango_find_paragraph_boundary($0, $1, &lineBreak, &next) }
    return Int(next)
  }

  private static func withCharacters<Result>(
    of text: ArraySlice<UInt8>, _ body: (UnsafePointer<CChar>?, Int32) -> Result
  ) -> Result {
    text.withUnsafeBytes { body($0.assumingMemoryBound(to: CChar.self).baseAddress, Int32(clamping: $0.count)) }
  }
}
