/// A convex part of the screen, bounded by lines whose values are distances in pixels.
struct Region {
  /// A smooth edge runs from half a pixel outside its line to half a pixel inside. This is a little less, so that an
  /// edge on a pixel's boundary leaves both neighbours alone.
  private static let edgeReach = 0.4999

  private let lines: [ScreenLine]

  init(_ lines: [ScreenLine]) { self.lines = lines }

  /// The columns of `area` in which every row's pixel is wholly inside.
  func covered(in area: PixelRect) -> PixelRect {
    columns(in: area) { line, atTop, atBottom in line.c + min(atTop, atBottom) - Self.edgeReach }
  }

  /// The columns of `area` in which some row's pixel may be partly inside.
  func touched(in area: PixelRect) -> PixelRect {
    columns(in: area) { line, atTop, atBottom in
      line.c + max(atTop, atBottom) + (abs(line.a) + abs(line.b)) * Self.edgeReach
    }
  }

  /// The columns whose centre `x` has `a·x + rest ≥ 0` for every line. `rest` is given the line's term in y for the
  /// first row and for the last.
  private func columns(in area: PixelRect, rest: (ScreenLine, Double, Double) -> Double) -> PixelRect {
    let firstRow = Double(area.top) + 0.5
    let lastRow = Double(area.bottom) - 0.5
    var left = Double(area.left)
    var right = Double(area.right)
    for line in lines {
      let rest = rest(line, line.b * firstRow, line.b * lastRow)
      if line.a > 0 {
        left = max(left, (-rest / line.a - 0.5).rounded(.up))
      } else if line.a < 0 {
        right = min(right, (-rest / line.a + 0.5).rounded(.down))
      } else if !(rest >= 0) {
        return .empty
      }
    }
    return left < right ? area.columns(from: Int(left), to: Int(right)) : .empty
  }

  /// The rows at which horizontal lines start and stop covering whole pixels.
  var horizontalBreaks: [Int] {
    lines.compactMap { line in
      guard line.a == 0, line.b != 0 else { return nil }
      return Int(flooring: (Self.edgeReach - line.c) / line.b + 0.5)
    }
  }

  /// A point of the region near `point`, found by stepping in over each line that it is outside of.
  func pullingIn(_ point: ScreenPoint) -> ScreenPoint {
    var point = point
    for line in lines {
      let distance = line.value(at: point)
      if distance < 0 { point.xy -= line.normal * distance }
    }
    return point
  }
}
