import FlipScene

/// A text's glyphs, shared out among the parts of its `reveal`. The text is shaped as a whole, so they keep their
/// kerning and their joined forms. A ligature goes with its first letter.
struct TextCuts {
  /// For each part in reading order, its glyphs.
  private(set) var pieces: [[LineBlock.Run]] = []

  init(of placed: PlacedText) {
    guard let unit = placed.text.reveal?.by else { return }
    let text = placed.layout.text
    if unit == .line {
      pieces = Self.lines(of: placed.runs)
      return
    }
    let string = text.string(in: text.bytes.indices)
    let starts = unit.starts(in: string)
    let spaces = Self.bytesOfSpaces(in: string)
    pieces = Array(repeating: [], count: starts.count)
    for run in placed.runs {
      func part(ofGlyph index: Int) -> Int? {
        let byte = run.byte(ofGlyph: index)
        let begun = starts.prefixCount { $0 <= byte }
        // A space would make a word's box wider on one side.
        return begun > 0 && !spaces.contains(byte) ? begun - 1 : nil
      }
      var rest = run.glyphRange
      var x = run.origin.x
      while let first = rest.first {
        let owner = part(ofGlyph: first)
        let piece = run.piece(rest.prefix { part(ofGlyph: $0) == owner }, at: x)
        if let owner { pieces[owner].append(piece) }
        rest = rest.dropFirst(piece.glyphRange.count)
        x += piece.box.size.x
      }
    }
  }

  /// The runs of each line that has ink.
  private static func lines(of runs: [LineBlock.Run]) -> [[LineBlock.Run]] {
    var lines: [[LineBlock.Run]] = []
    for run in runs where run.ink.size.min() > 0 {
      if lines.last?.last?.origin.y == run.origin.y { lines[lines.count - 1].append(run) } else { lines.append([run]) }
    }
    return lines
  }

  private static func bytesOfSpaces(in string: String) -> Set<Int> {
    var spaces: Set<Int> = []
    var offset = 0
    for character in string {
      if character.isWhitespace { spaces.insert(offset) }
      offset += character.utf8.count
    }
    return spaces
  }

  /// The glyphs of several parts. Neighbours are one run again, since joined letters that were filled one by one would
  /// show a seam.
  func runs(of parts: Range<Int>) -> [LineBlock.Run] {
    var runs: [LineBlock.Run] = []
    for piece in pieces[parts.clamped(to: pieces.indices)].joined() {
      guard var last = runs.last, last.item == piece.item,
        last.glyphRange.upperBound == piece.glyphRange.lowerBound
          || last.glyphRange.lowerBound == piece.glyphRange.upperBound
      else {
        runs.append(piece)
        continue
      }
      let start = min(last.glyphRange.lowerBound, piece.glyphRange.lowerBound)
      last.glyphRange = start..<start + last.glyphRange.count + piece.glyphRange.count
      last.origin.x = min(last.origin.x, piece.origin.x)
      last.ink = last.ink.enclosing(piece.ink)
      runs[runs.count - 1] = last
    }
    return runs
  }
}
