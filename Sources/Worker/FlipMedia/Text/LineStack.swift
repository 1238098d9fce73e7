import FlipScene

/// The lines of a text's blocks, one under another. Its lengths are in ems.
struct LineStack {
  /// The lines of a block that count: those before its byte `end`.
  struct Part {
    let block: LineBlock
    var end: Int
    /// How far each line lies below the place that its block gives it. Empty when none has been moved.
    var drops: [Double] = []
  }

  /// A line in its place.
  struct Line {
    /// Its bytes in the whole text.
    let range: Range<Int>
    fileprivate let part: Int
    fileprivate let baseline: Double
    /// Its largest size.
    fileprivate let scale: Double
    /// Around this line and all those before it.
    fileprivate let bounds: Rect
  }

  /// The share of a line's height that lies above its baseline, where lines of two sizes meet.
  private static let shareAboveBaseline = 0.8

  private(set) var parts: [Part] = []
  private(set) var lines: [Line] = []

  init() {}

  /// All of one block, as Pango has placed it. Its `lines` are not listed, which saves time for the usual text.
  init(whole block: LineBlock) { parts = [Part(block: block, end: block.range.count)] }

  /// Of all the listed lines together.
  var size: SIMD2<Double> { lines.last?.bounds.size ?? .zero }

  /// Adds a block's first lines, which end at its byte `end`.
  mutating func append(_ added: ArraySlice<LineBlock.Line>, of block: LineBlock, upTo end: Int, in text: StyledText) {
    var part = Part(block: block, end: end)
    let ends = added.dropFirst().map(\.start) + [min(end, block.range.count)]
    for (line, lineEnd) in zip(added, ends) {
      let range = block.range.dropFirst(line.start).prefix(max(lineEnd - line.start, 0))
      let scale = text.stretches(in: range).reduce(0) { max($0, text.scale(of: $1.style)) }
      let drop = drop(of: line, scale: scale, lineHeight: text.lineHeight)
      let own = Rect(0, line.box.origin.y + drop, max(line.box.size.x, 0), line.box.size.y)
      let bounds = lines.last?.bounds.enclosing(own) ?? own
      lines.append(Line(range: range, part: parts.count, baseline: line.baseline + drop, scale: scale, bounds: bounds))
      part.drops.append(drop)
    }
    parts.append(part)
  }

  /// `lineHeight` sets only the steps between baselines, so the first and the last line keep room for all their ink.
  private func drop(of line: LineBlock.Line, scale: Double, lineHeight: Double?) -> Double {
    guard let above = lines.last else { return -line.box.origin.y }
    guard let lineHeight else { return above.bounds.end.y - line.box.origin.y }
    let step = lineHeight * (above.scale + (scale - above.scale) * Self.shareAboveBaseline)
    return above.baseline + step - line.baseline
  }

  /// Removes the line with this index, and all after it.
  mutating func removeLines(from index: Int) {
    let first = lines[index]
    parts.removeLast(parts.count - 1 - first.part)
    parts[first.part].end = first.range.lowerBound - parts[first.part].block.range.lowerBound
    lines.removeLast(lines.count - index)
  }

  /// Every run, measured from the top of the lines.
  func runs(align: Text.Alignment, width: Double) -> [LineBlock.Run] {
    // Where lines overlap, a tall one may reach above the first.
    let top = lines.last?.bounds.origin.y ?? 0
    return parts.flatMap { part in
      part.block.runs(before: part.end, align: align, width: width) { line in
        (part.drops.indices.contains(line) ? part.drops[line] : 0) - top
      }
    }
  }
}

extension Rect {
  /// The smallest rectangle around both.
  func enclosing(_ other: Rect) -> Rect {
    let start = pointwiseMin(origin, other.origin)
    return Rect(origin: start, size: pointwiseMax(end, other.end) - start)
  }

  /// Larger by a margin on every side.
  func widened(by margin: SIMD2<Double>) -> Rect { Rect(origin: origin - margin, size: size + 2 * margin) }
}
