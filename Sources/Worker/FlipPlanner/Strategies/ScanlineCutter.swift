import FlipPixels

/// Cuts strips of scanlines into rectangles that each sample one texture, and only the part of it that shows.
struct ScanlineCutter {
  private(set) var batches: RectangleBatches
  private let picture: any Picture
  private let isTransposed: Bool
  /// The part of a row of the picture that shows. Nil when all of it does.
  private let shown: ClosedRange<Double>?
  /// The last strip's grade, and its level if that is cut into tiles. Neighbouring strips mostly share them.
  private var recent: (grade: SIMD2<Int>, tiledLevel: SIMD2<Int>?)?

  init(picture: any Picture, isTransposed: Bool, shown: ClosedRange<Double>?) {
    batches = RectangleBatches(of: .picture(picture), isTransposed: isTransposed)
    self.picture = picture
    self.isTransposed = isTransposed
    self.shown = shown
  }

  /// `tangent` is taken at the strip's centre.
  mutating func add(_ strip: PixelRect, tangent: Tangent<SourceSpace>, grade: SIMD2<Int>) {
    var whole = StripPart(area: strip, tangent: tangent)
    // A single line needs no step to the next, and a long step would push its coordinates out of range.
    if strip.height == 1 { whole.tangent.down = .zero }
    guard let shown else { return add(whole, grade: grade) }
    // Where a line runs past the part of the picture that shows, it stays at that part's edge.
    var left = whole.column(at: shown.lowerBound)
    var right = whole.column(at: shown.upperBound)
    if right < left { swap(&left, &right) }
    add(whole.columns(from: strip.left, to: left).held(within: shown), grade: grade)
    add(whole.columns(from: left, to: right), grade: grade)
    add(whole.columns(from: right, to: strip.right).held(within: shown), grade: grade)
  }

  private mutating func add(_ span: StripPart, grade: SIMD2<Int>) {
    guard !span.area.isEmpty else { return }
    guard let level = tiledLevel(for: grade) else { return add(span, to: RectangleBatches.Key(grade: grade)) }
    // Each part is short enough to lie within the overlap of the tile that holds its centre.
    let texelsPerPixel = abs(span.tangent.across.x) / level.transposed(if: isTransposed).powerOfTwo.x
    let longest = max(Int(flooring: Double(Tuning.textureTileOverlap) / texelsPerPixel), 1)
    for left in stride(from: span.area.left, to: span.area.right, by: longest) {
      let part = span.columns(from: left, to: min(left + longest, span.area.right))
      let centre = Point<SourceSpace>(part.tangent.place.xy.transposed(if: isTransposed))
      let tile = PictureTexture.tile(at: centre, level: level, of: picture).transposed(if: isTransposed)
      add(part, to: RectangleBatches.Key(grade: grade, tile: tile))
    }
  }

  private mutating func add(_ span: StripPart, to key: RectangleBatches.Key) {
    batches.add(span.area, to: key) { $0.fit(span.area, tangent: span.tangent) }
  }

  /// The upright picture's level for a grade. Nil when one texture holds all of it.
  private mutating func tiledLevel(for grade: SIMD2<Int>) -> SIMD2<Int>? {
    if let recent, recent.grade == grade { return recent.tiledLevel }
    let level = PrefilteredLevel(grade: grade.transposed(if: isTransposed), of: picture).level
    let tiled = PictureTexture.hasTiles(at: level, of: picture) ? level : nil
    recent = (grade, tiled)
    return tiled
  }
}

/// Some columns of a strip, with the map at their centre.
private struct StripPart {
  var area: PixelRect
  var tangent: Tangent<SourceSpace>

  /// The boundary between two columns that is nearest to a place along the picture's row.
  func column(at place: Double) -> Int {
    let x = area.centre.x + (place - tangent.place.x) / tangent.across.x
    return Int(flooring: x + 0.5).clamped(from: area.left, to: area.right)
  }

  func columns(from left: Int, to right: Int) -> StripPart {
    var part = self
    part.area = area.columns(from: left, to: right)
    part.tangent.place.xy.x += tangent.across.x * (part.area.centre.x - area.centre.x)
    return part
  }

  /// The same pixels, which all sample the nearest place in `range` along the picture's row.
  func held(within range: ClosedRange<Double>) -> StripPart {
    var held = self
    held.tangent.place.xy.x = tangent.place.x.clamped(from: range.lowerBound, to: range.upperBound)
    held.tangent.across.x = 0
    return held
  }
}
