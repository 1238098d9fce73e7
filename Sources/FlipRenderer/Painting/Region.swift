/// A convex part of the screen, bounded by lines whose values are distances in pixels.
struct Region {
  private let lines: [Line]

  init(_ lines: [Line]) { self.lines = lines }

  /// The columns of `area` in which every row's pixel is wholly inside.
  func covered(in area: PixelRect) -> PixelRect { columns(in: area, everyRow: true) }

  /// The columns of `area` in which some row's pixel may be partly inside.
  func touched(in area: PixelRect) -> PixelRect { columns(in: area, everyRow: false) }

  private func columns(in area: PixelRect, everyRow: Bool) -> PixelRect {
    let (top, bottom) = (Double(area.top) + 0.5, Double(area.bottom) - 0.5)
    var (left, right) = (Double(area.left), Double(area.right))
    for line in lines {
      // A smooth edge runs from half a pixel outside the line to half a pixel inside.
      let rest =
        everyRow
        ? line.z + min(line.y * top, line.y * bottom) - 0.4999
        : line.z + max(line.y * top, line.y * bottom) + (abs(line.x) + abs(line.y)) * 0.4999
      if line.x > 0 {
        left = max(left, (-rest / line.x - 0.5).rounded(.up))
      } else if line.x < 0 {
        right = min(right, (-rest / line.x + 0.5).rounded(.down))
      } else if !(rest >= 0) {
        return .empty
      }
    }
    return left < right ? PixelRect(left: Int(left), top: area.top, right: Int(right), bottom: area.bottom) : .empty
  }

  /// The rows at which level lines start and stop covering whole pixels.
  var levelBreaks: [Int] {
    lines.compactMap { line in
      line.x == 0 && line.y != 0 ? PixelRect.floor((0.4999 - line.z) / line.y + 0.5) : nil
    }
  }

  /// A point of the region near `point`, found by stepping in over each line that it is outside of.
  func pullingIn(_ point: SIMD2<Double>) -> SIMD2<Double> {
    var point = point
    for line in lines {
      let distance = line.value(at: point)
      if distance < 0 { point -= SIMD2(line.x, line.y) * distance }
    }
    return point
  }
}

/// Covers a shape with rectangles, and sorts them into those of its interior and those that its edge crosses.
struct Tessellator {
  let outer: Region
  /// Nil when every rectangle counts as an edge.
  let inner: Region?

  /// Below this, a rectangle costs more to set up than a cheaper shader saves.
  private static let smallestArea = 96

  /// `stripHeight` gives the tallest rectangle for a row of tiles. Rectangles never cross from one such row to the next.
  func cover(_ bounds: PixelRect, stripHeight: (PixelRect) -> Int, visit: (PixelRect, _ isInterior: Bool) -> Void) {
    let breaks = inner?.levelBreaks ?? []
    var top = bounds.top
    while top < bounds.bottom {
      let bottom = min((top | (TileGrid.side - 1)) + 1, bounds.bottom)
      let band = outer.touched(in: PixelRect(left: bounds.left, top: top, right: bounds.right, bottom: bottom))
      let height = band.isEmpty ? 0 : stripHeight(band)
      while !band.isEmpty, top < bottom {
        var end = min((top | (height - 1)) + 1, bottom)
        for row in breaks where row > top && row < end { end = row }
        split(PixelRect(left: band.left, top: top, right: band.right, bottom: end), visit)
        top = end
      }
      top = bottom
    }
  }

  private func split(_ area: PixelRect, _ visit: (PixelRect, Bool) -> Void) {
    let area = outer.touched(in: area)
    guard !area.isEmpty else { return }
    let core = inner?.covered(in: area) ?? .empty
    guard core == area || core.width * core.height >= Self.smallestArea else { return narrow(area, visit) }
    visit(core, true)
    narrow(PixelRect(left: area.left, top: area.top, right: core.left, bottom: area.bottom), visit)
    narrow(PixelRect(left: core.right, top: area.top, right: area.right, bottom: area.bottom), visit)
  }

  /// Halves the height of an edge's rectangle, as long as that may uncover enough that is not edge.
  private func narrow(_ area: PixelRect, _ visit: (PixelRect, Bool) -> Void) {
    guard !area.isEmpty else { return }
    let middle = (area.top + area.bottom) / 2 & ~3
    guard middle > area.top, area.width > 4, area.width * area.height > 2 * Self.smallestArea else {
      return visit(area, false)
    }
    split(PixelRect(left: area.left, top: area.top, right: area.right, bottom: middle), visit)
    split(PixelRect(left: area.left, top: middle, right: area.right, bottom: area.bottom), visit)
  }
}

extension PixelRect {
  /// Cuts the rectangle at every multiple of `width`, which is a power of two.
  func forEachCell(width: Int, _ visit: (PixelRect) -> Void) {
    var start = left
    while start < right {
      let end = min((start | (width - 1)) + 1, right)
      visit(PixelRect(left: start, top: top, right: end, bottom: bottom))
      start = end
    }
  }
}
