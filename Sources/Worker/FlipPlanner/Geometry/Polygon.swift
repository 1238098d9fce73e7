import Glibc

/// The corners of a convex part of the screen, in order.
typealias Polygon = [ScreenPoint]

extension Polygon {
  var area: Double {
    guard let first else { return 0 }
    let spokes = map { $0 - first }
    return abs(zip(spokes, spokes.dropFirst()).reduce(0) { $0 + $1.0.x * $1.1.y - $1.0.y * $1.1.x }) / 2
  }

}

extension Array {
  /// The part of a convex polygon on the positive side of a line.
  func clipped<Space>(by line: Line<Space>) -> [Point<Space>] where Element == Point<Space> {
    guard var previous = last, !allSatisfy({ line.value(at: $0) >= 0 }) else { return self }
    var kept: [Point<Space>] = []
    kept.reserveCapacity(count + 1)
    for point in self {
      let before = line.value(at: previous)
      let now = line.value(at: point)
      let crosses = (before < 0 && now >= 0) || (before >= 0 && now < 0)
      if crosses { kept.append(previous + (point - previous) * (before / (before - now))) }
      if now >= 0 { kept.append(point) }
      previous = point
    }
    return kept
  }

  /// The part on the positive side of all these lines.
  func clipped<Space>(by lines: [Line<Space>]) -> [Point<Space>] where Element == Point<Space> {
    lines.reduce(self) { $0.clipped(by: $1) }
  }
}

extension SIMD2<Double> {
  /// A rounded rectangle at the origin as a polygon, clockwise from the end of its left side.
  static func roundedRectangle(size: Self, radius: Double, stepsPerCorner steps: Int) -> [Self] {
    let far = size - radius
    let centres: [Self] = [[radius, radius], [far.x, radius], far, [radius, far.y]]
    guard radius > 0 else { return centres }
    return centres.enumerated().flatMap { corner, centre in
      (0...steps).map { step in
        let angle = (Double(corner) + Double(step) / Double(steps)) * .pi / 2
        return centre - SIMD2(cos(angle), sin(angle)) * radius
      }
    }
  }
}
