/// Covers a shape with rectangles, and sorts them into those of its interior and those that its edge crosses.
final class Tessellator {
  let outer: Region
  private let inner: Region
  private let breaks: [Int]

  /// Below this, a rectangle costs more to set up than a cheaper shader saves.
  private static let smallestArea = 96

  init(outer: Region, inner: Region) { (self.outer, self.inner, breaks) = (outer, inner, inner.levelBreaks) }

  /// What the shape touches of each row of tiles.
  func bands(in bounds: PixelRect) -> [PixelRect] {
    guard !bounds.isEmpty else { return [] }
    return stride(from: bounds.top & -TileGrid.side, to: bounds.bottom, by: TileGrid.side).compactMap { top in
      let row = PixelRect(left: bounds.left, top: top, right: bounds.right, bottom: top + TileGrid.side)
      let band = outer.touched(in: row.intersection(bounds))
      return band.isEmpty ? nil : band
    }
  }

  /// No rectangle crosses a multiple of `stripHeight`, which is a power of two.
  func cover(_ band: PixelRect, stripHeight: Int, visit: (PixelRect, _ isInterior: Bool) throws -> Void) rethrows {
    var top = band.top
    while top < band.bottom {
      var end = min((top | (stripHeight - 1)) + 1, band.bottom)
      for row in breaks where row > top && row < end { end = row }
      try split(PixelRect(left: band.left, top: top, right: band.right, bottom: end), visit)
      top = end
    }
  }

  private func split(_ area: PixelRect, _ visit: (PixelRect, Bool) throws -> Void) rethrows {
    let area = outer.touched(in: area)
    guard !area.isEmpty else { return }
    let core = inner.covered(in: area)
    guard core == area || core.width * core.height >= Self.smallestArea else { return try narrow(area, visit) }
    try visit(core, true)
    try narrow(PixelRect(left: area.left, top: area.top, right: core.left, bottom: area.bottom), visit)
    try narrow(PixelRect(left: core.right, top: area.top, right: area.right, bottom: area.bottom), visit)
  }

  /// Halves the height of an edge's rectangle, as long as that may uncover enough that is not edge.
  private func narrow(_ area: PixelRect, _ visit: (PixelRect, Bool) throws -> Void) rethrows {
    guard !area.isEmpty else { return }
    let middle = (area.top + area.bottom) / 2 & ~3
    guard middle > area.top, area.width > 4, area.pixelCount > 2 * Self.smallestArea, tapers(area) else {
      return try visit(area, false)
    }
    try split(PixelRect(left: area.left, top: area.top, right: area.right, bottom: middle), visit)
    try split(PixelRect(left: area.left, top: middle, right: area.right, bottom: area.bottom), visit)
  }

  /// Whether the edge is narrower than `area` at its top or its bottom, by enough to be worth more rectangles.
  private func tapers(_ area: PixelRect) -> Bool {
    func edgeWidth(inRow y: Int) -> Int {
      let row = PixelRect(left: area.left, top: y, right: area.right, bottom: y + 1)
      return outer.touched(in: row).width - inner.covered(in: row).width
    }
    let least = min(edgeWidth(inRow: area.top), edgeWidth(inRow: area.bottom - 1))
    return (area.width - least) * area.height > Self.smallestArea
  }
}

extension PixelRect {
  /// Cuts the rectangle at every multiple of `width`, which is a power of two.
  func forEachCell(width: Int, _ visit: (PixelRect) throws -> Void) rethrows {
    var start = left
    while start < right {
      let end = min((start | (width - 1)) + 1, right)
      try visit(PixelRect(left: start, top: top, right: end, bottom: bottom))
      start = end
    }
  }
}
