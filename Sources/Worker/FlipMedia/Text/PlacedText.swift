import FlipScene

/// A text that is wrapped and placed in a face. Its lengths are in points, from the face's top left.
///
/// It is valid until its layout is wrapped again.
struct PlacedText {
  /// This much of a glyph, in ems, can be cut off without showing.
  private static let unseenLoss = 0.02
  /// The search for the size that fits halves its range this often, which finds it to 0.2%.
  private static let fittingRounds = 12

  let text: Text
  let layout: TextLayout
  let faceSize: SIMD2<Double>
  /// The em, after any shrinking.
  let fontSize: Double
  /// Where the lines may go. A side is negative when the padding takes more than there is.
  let room: Rect
  /// Around the lines, whose height is their font's and not their ink's.
  let lines: Rect

  /// Sets the text at its own size, or at the one to which it shrinks. One that counts has the size of its widest number.
  init(_ text: Text, in faceSize: SIMD2<Double>, fonts: TextFonts) {
    let widest = text.atItsWidest
    let layout = TextLayout(widest ?? text, fonts: fonts)
    let placed = Self.placing(text, layout, in: faceSize) { Self.largestFit(text, layout, in: faceSize) }
    self = widest == nil ? placed : Self(text, TextLayout(text, fonts: fonts), in: faceSize, fontSize: placed.fontSize)
  }

  /// Sets the text at its own size, or at `shrunkSize` if it is to shrink.
  static func placing(_ text: Text, _ layout: TextLayout, in faceSize: SIMD2<Double>, shrunkSize: () -> Double)
    -> PlacedText
  {
    if !text.shrink {
      let placed = PlacedText(text, layout, in: faceSize, fontSize: layout.text.size)
      // Where the margins leave no room at any size, shrinking would only make the text vanish.
      let couldFit = room(for: text, layout, in: faceSize, fontSize: layout.leastSize).size.min() > 0
      guard text.shrinksWhenCut, couldFit, placed.isCut else { return placed }
    }
    return PlacedText(text, layout, in: faceSize, fontSize: shrunkSize())
  }

  private init(_ text: Text, _ layout: TextLayout, in faceSize: SIMD2<Double>, fontSize: Double) {
    self.text = text
    self.layout = layout
    self.faceSize = faceSize
    self.fontSize = fontSize
    room = Self.room(for: text, layout, in: faceSize, fontSize: fontSize)
    let size = layout.set(to: room.size.x / fontSize) * fontSize
    lines = Rect(origin: room.origin + (room.size - size) * [text.align.share, text.verticalAlign.share], size: size)
  }

  /// The plate and the outline take room as the padding does, so that the face's edge cuts neither.
  private static func room(for text: Text, _ layout: TextLayout, in faceSize: SIMD2<Double>, fontSize: Double) -> Rect {
    let inset = text.padding + (text.box?.padding ?? .zero) + layout.text.outlineWidth * fontSize
    return Rect(origin: .zero, size: faceSize).widened(by: -inset)
  }

  /// The largest size at which the text fits without breaking a word or passing its `maxLines`.
  private static func largestFit(_ text: Text, _ layout: TextLayout, in faceSize: SIMD2<Double>) -> Double {
    func fits(_ size: Double) -> Bool {
      let room = room(for: text, layout, in: faceSize, fontSize: size).size
      func overflows(_ lines: SIMD2<Double>) -> Bool { !all(lines * size .<= room) }
      guard room.min() > 0 else { return false }
      let lines = layout.wrap(to: room.x / size, breakingWords: false, isTooLarge: overflows)
      return !overflows(lines) && !layout.hasTooManyLines && !layout.breaksWord
    }
    var high = layout.text.size
    if fits(high) { return high }
    var low = layout.leastSize
    for _ in 0..<fittingRounds {
      let middle = (low * high).squareRoot()
      if fits(middle) { low = middle } else { high = middle }
    }
    return low
  }

  /// The point from which the layout's runs are measured.
  var origin: SIMD2<Double> { [room.origin.x, lines.origin.y] }

  /// In ems from `origin`.
  var runs: [LineBlock.Run] { layout.runs(align: text.align, width: room.size.x / fontSize) }

  private var outlineWidth: SIMD2<Double> { SIMD2(repeating: layout.text.outlineWidth * fontSize) }

  /// A rectangle of the layout, in the face's points.
  func onFace(_ rect: Rect) -> Rect { Rect(origin: rect.origin * fontSize + origin, size: rect.size * fontSize) }

  /// Around the glyphs and their outline. Nil when nothing is drawn.
  var ink: Rect? { ink(of: runs) }

  func ink(of runs: [LineBlock.Run]) -> Rect? {
    let inks = runs.map(\.ink).filter { $0.size.min() > 0 }
    return inks.first.map { onFace(inks.reduce($0) { $0.enclosing($1) }).widened(by: outlineWidth) }
  }

  /// Only ink counts as cut, since lines are taller than their ink. And it counts only where the lines overflow: an
  /// italic leans out of lines that fit by design, and shrinking would not bring it in.
  var isCut: Bool {
    let overflows = lines.size .> room.size
    guard any(overflows), let ink else { return false }
    let loss = pointwiseMax(-ink.origin, ink.end - faceSize)
    return any(overflows .& (loss .> Self.unseenLoss * fontSize))
  }

  /// The rectangle of the text's `box`. It ends at the face's edge, so that it keeps its corners in a tight face.
  var plate: Rect? {
    guard let box = text.box else { return nil }
    let whole = lines.widened(by: box.padding + outlineWidth)
    let start = pointwiseMax(whole.origin, .zero)
    let size = pointwiseMin(whole.end, faceSize) - start
    return size.min() > 0 ? Rect(origin: start, size: size) : nil
  }
}

extension Text.VerticalAlignment {
  /// How much of the free room lies above the lines.
  fileprivate var share: Double {
    switch self {
    case .top: 0
    case .center: 0.5
    case .bottom: 1
    }
  }
}
