/// The corners of a convex part of the screen, in order.
typealias Polygon = [ScreenPoint]

extension Polygon {
  var area: Double {
    guard let first else { return 0 }
    let spokes = map { $0 - first }
    return abs(zip(spokes, spokes.dropFirst()).reduce(0) { $0 + $1.0.x * $1.1.y - $1.0.y * $1.1.x }) / 2
  }

  /// The part on the positive side of a line.
  func clipped(by line: ScreenLine) -> Polygon {
    guard var previous = last, !allSatisfy({ line.value(at: $0) >= 0 }) else { return self }
    var kept: Polygon = []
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
  func clipped(by lines: [ScreenLine]) -> Polygon { lines.reduce(self) { $0.clipped(by: $1) } }
}
