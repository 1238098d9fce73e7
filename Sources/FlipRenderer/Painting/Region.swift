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
