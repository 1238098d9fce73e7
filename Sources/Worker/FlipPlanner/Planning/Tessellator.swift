/// Covers a shape with rectangles, and sorts them into those of its interior and those that its edge crosses.
///
/// llvmpipe is fast only for rectangles of whole pixels, so no shape is drawn as a polygon. The interior takes a cheap
/// shader, and only the thin rim takes one that works out coverage.
final class Tessellator {
  /// Which of the two a rectangle is.
  enum Part { case interior, edge }

  /// llvmpipe shades blocks of this many pixels each way, so a finer cut saves nothing.
  private static let blockSide = 4

  /// All that may be touched.
  let outer: Region
  private let inner: Region
  private let breaks: [Int]

  init(outer: Region, inner: Region) {
    self.outer = outer
    self.inner = inner
    breaks = inner.horizontalBreaks
  }

  /// For a fill, whose border counts as its edge.
  convenience init(_ shape: Shape, borderWidth: Double) {
    self.init(outer: Region(shape.boundaries), inner: Region(shape.interior(border: borderWidth)))
  }

  /// Covers the shape within `bounds`. No rectangle crosses a multiple of `stripHeight`, which is a power of two.
  func cover(within bounds: PixelRect, stripHeight: Int = TileGrid.side, visit: (PixelRect, Part) -> Void) {
    for row in outer.tileRows(in: bounds) { cover(row, stripHeight: stripHeight, visit: visit) }
  }

  /// The same for one of `outer.tileRows(in:)`, for a caller that skips rows or cuts each in its own way.
  func cover(_ tileRow: PixelRect, stripHeight: Int, visit: (PixelRect, Part) -> Void) {
    var top = tileRow.top
    while top < tileRow.bottom {
      var end = min(top.nextMultiple(of: stripHeight), tileRow.bottom)
      for row in breaks where row > top && row < end { end = row }
      split(tileRow.rows(from: top, to: end), visit)
      top = end
    }
  }

  /// Separates the interior of a strip from the edges at its two ends.
  private func split(_ area: PixelRect, _ visit: (PixelRect, Part) -> Void) {
    let area = outer.touched(in: area)
    guard !area.isEmpty else { return }
    let core = inner.covered(in: area)
    guard core == area || core.pixelCount >= Tuning.smallestRectangle else { return narrow(area, visit) }
    visit(core, .interior)
    narrow(area.columns(from: area.left, to: core.left), visit)
    narrow(area.columns(from: core.right, to: area.right), visit)
  }

  /// Halves the height of an edge's rectangle, as long as that takes enough pixels away from the costly edge shader.
  private func narrow(_ area: PixelRect, _ visit: (PixelRect, Part) -> Void) {
    guard !area.isEmpty else { return }
    let middle = ((area.top + area.bottom) / 2).roundedDown(toMultipleOf: Self.blockSide)
    let canBeHalved = middle > area.top && area.width > Self.blockSide && area.pixelCount > 2 * Tuning.smallestRectangle
    guard canBeHalved, tapers(area) else { return visit(area, .edge) }
    split(area.rows(from: area.top, to: middle), visit)
    split(area.rows(from: middle, to: area.bottom), visit)
  }

  /// Whether the edge is narrower than `area` at its top or its bottom, by enough to be worth more rectangles.
  private func tapers(_ area: PixelRect) -> Bool {
    func edgeWidth(inRow y: Int) -> Int {
      let row = area.rows(from: y, to: y + 1)
      return outer.touched(in: row).width - inner.covered(in: row).width
    }
    let least = min(edgeWidth(inRow: area.top), edgeWidth(inRow: area.bottom - 1))
    return (area.width - least) * area.height > Tuning.smallestRectangle
  }
}

extension Region {
  /// What the region touches of each row of tiles.
  func tileRows(in bounds: PixelRect) -> [PixelRect] { strips(in: bounds, height: TileGrid.side) }

  /// What the region touches of `bounds`, cut at every multiple of `height`, which is a power of two.
  func strips(in bounds: PixelRect, height: Int) -> [PixelRect] {
    guard !bounds.isEmpty else { return [] }
    let first = bounds.top.roundedDown(toMultipleOf: height)
    return stride(from: first, to: bounds.bottom, by: height).compactMap { top in
      let part = touched(in: bounds.rows(from: top, to: top + height).intersection(bounds))
      return part.isEmpty ? nil : part
    }
  }
}
