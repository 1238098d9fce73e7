/// The curved outline of a `BentStrip` on the screen, as short straight pieces.
///
/// It tells the thin rim that needs the edge's shader from the rest. A rectangle that no piece comes near lies wholly
/// inside the strip or wholly outside it, and one ray tells which.
struct StripOutline {
  private struct Piece {
    let start: SIMD2<Double>
    let end: SIMD2<Double>

    /// The pixels of an area whose coverage this piece may have a part in.
    func pixels(in area: PixelRect) -> PixelRect {
      let low = SIMD2<Double>(area.corner) - StripOutline.reach
      let high = SIMD2<Double>(area.corner &+ area.size) + StripOutline.reach
      guard all(pointwiseMax(start, end) .>= low), all(pointwiseMin(start, end) .<= high) else { return .empty }
      let step = end - start
      var shares = (from: 0.0, to: 1.0)
      for axis in step.indices where step[axis] != 0 {
        let atLow = (low[axis] - start[axis]) / step[axis]
        let atHigh = (high[axis] - start[axis]) / step[axis]
        shares = (max(shares.from, min(atLow, atHigh)), min(shares.to, max(atLow, atHigh)))
      }
      guard shares.from <= shares.to else { return .empty }
      let first = start + step * shares.from
      let last = start + step * shares.to
      let near = pointwiseMin(first, last) - StripOutline.reach
      let far = pointwiseMax(first, last) + StripOutline.reach
      let touched = PixelRect(
        left: Int(flooring: near.x), top: Int(flooring: near.y), right: Int(flooring: far.x) + 1,
        bottom: Int(flooring: far.y) + 1)
      return touched.intersection(area)
    }
  }

  /// The most pixels by which a piece strays from the curve.
  private static let tolerance = 0.2
  /// A pixel is part of the rim when a piece passes within so many pixels of it.
  private static let reach = 0.5
  /// A side is halved at least until it turns by less than so many radians, and at most so often.
  private static let longestTurn = 0.4
  private static let mostHalvings = 10
  /// The side in pixels down to which a square that the outline crosses is quartered.
  private static let rimCellSide = 16
  /// With so many, the pieces of a corner of 300 pixels are within the tolerance.
  private static let cornerPoints = 24

  private var pieces: [Piece] = []
  private var passesBehindViewer = false

  init(of strip: BentStrip) {
    guard let toSheet = strip.toFace.inverse else { return }
    let size = strip.face.rect.size
    let flat = SIMD2.roundedRectangle(size: size, radius: strip.face.radius, stepsPerCorner: Self.cornerPoints)
    let ends = [Line<SheetSpace>(1, 0, -strip.lengths.lowerBound), Line(-1, 0, strip.lengths.upperBound)]
    let corners = flat.map { toSheet.apply(to: Point($0 - size / 2)) }.clipped(by: ends)
    for (start, end) in zip(corners, corners.dropFirst() + corners.prefix(1)) {
      add(from: start, to: end, on: strip.view, halvingsLeft: Self.mostHalvings)
    }
  }

  private mutating func add(
    from start: Point<SheetSpace>, to end: Point<SheetSpace>, on view: CylinderView, halvingsLeft: Int
  ) {
    let middle = start + (end - start) / 2
    let places = [start, middle, end].map(view.onScreen)
    let pixels = places.filter { $0.z > 0 }.map { SIMD2($0.x, $0.y) / $0.z }
    let isInFront = pixels.count == places.count
    let turnsLittle = abs((end.x - start.x) * view.curvature) < Self.longestTurn
    if !isInFront { passesBehindViewer = true }
    if pixels.isEmpty, turnsLittle { return }
    if isInFront, halvingsLeft == 0 || (turnsLittle && Self.isStraight(pixels)) {
      return pieces.append(Piece(start: pixels[0], end: pixels[2]))
    }
    guard halvingsLeft > 0 else { return }
    add(from: start, to: middle, on: view, halvingsLeft: halvingsLeft - 1)
    add(from: middle, to: end, on: view, halvingsLeft: halvingsLeft - 1)
  }

  private static func isStraight(_ points: [SIMD2<Double>]) -> Bool {
    let chord = points[2] - points[0]
    let toMiddle = points[1] - points[0]
    let share = ((chord * toMiddle).sum() / max((chord * chord).sum(), .leastNormalMagnitude)).clamped(from: 0, to: 1)
    return (toMiddle - chord * share).length <= tolerance
  }

  /// The pixels of an area that the strip may touch.
  func bounds(within area: PixelRect) -> PixelRect {
    if passesBehindViewer { return area }
    return pieces.isEmpty
      ? .empty : PixelRect(around: pieces.map { ScreenPoint($0.start) }).grown(by: 1).intersection(area)
  }

  /// Covers the strip within `bounds`, in the tiles that are wanted. No rectangle crosses a tile's side.
  func cover(
    _ bounds: PixelRect, where isWanted: (PixelRect) -> Bool, isInside: (ScreenPoint) -> Bool,
    visit: (PixelRect, Tessellator.Part) -> Void
  ) {
    func cover(_ area: PixelRect, side: Int, near candidates: [Piece]) {
      var rim = PixelRect.empty
      let near = candidates.filter { piece in
        let touched = piece.pixels(in: area)
        rim = rim.union(touched)
        return !touched.isEmpty
      }
      func visitIfInside(_ part: PixelRect) { if isInside(part.centre) { visit(part, .interior) } }
      guard !near.isEmpty else { return visitIfInside(area) }
      area.forEachPart(outside: rim, visitIfInside)
      let isThin = rim.size.min() <= Tuning.perspectiveCellSides.lowerBound
      guard side > Self.rimCellSide, !isThin else { return visit(rim, .edge) }
      rim.forEachSquare(side: side / 2) { cover($0, side: side / 2, near: near) }
    }
    bounds.forEachSquare(side: TileGrid.side) { tile in
      if isWanted(tile) { cover(tile, side: TileGrid.side, near: pieces) }
    }
  }
}

extension PixelRect {
  /// Cuts the rectangle at every multiple of `side`, which is a power of two, along both axes.
  fileprivate func forEachSquare(side: Int, _ visit: (PixelRect) -> Void) {
    transposed(if: true).forEachCell(width: side) { $0.transposed(if: true).forEachCell(width: side, visit) }
  }
}
