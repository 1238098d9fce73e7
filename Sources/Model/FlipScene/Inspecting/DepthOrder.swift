// The order in which the planes of a shared space hide each other.
//
// The planner cuts planes that cross, and paints the pieces. A list of whole layers cannot, so here a plane that crosses
// another goes by its middle.
extension [PosedLayer] {
  /// So many planes are tried in search of one that no other crosses.
  private static let mostSplitters = 8

  /// Those in one plane keep their order. A space itself comes before its sublayers.
  func fromFarToNear() -> [PosedLayer] {
    guard count > 1 else { return self }
    let sheets = map(Sheet.init)
    var ordered = indices.filter { self[$0].source?.timeline.isSpace == true }
    // The farthest group is last.
    var pending = [(members: indices.filter { self[$0].source?.timeline.isSpace != true }, isSorted: false)]
    while let (members, isSorted) = pending.popLast() {
      guard !isSorted, members.count > 1 else {
        ordered += members
        continue
      }
      let candidates = (0..<Swift.min(members.count, Self.mostSplitters)).map {
        members[(members.count / 2 + $0) % members.count]
      }
      let uncrossed = candidates.first { candidate in !members.contains { sheets[candidate].isCrossed(by: sheets[$0]) }
      }
      let splitter = uncrossed ?? candidates[0]
      let bySide = Dictionary(grouping: members) { $0 == splitter ? 0 : sheets[splitter].side(of: sheets[$0].middle) }
      pending += [1, 0, -1].map { (bySide[$0] ?? [], $0 == 0) }
    }
    return ordered.map { self[$0] }
  }
}

/// A layer's rectangle in its space, in homogeneous coordinates.
private struct Sheet {
  /// A point that is nearer to a plane than so many points lies in it.
  private static let tolerance = 1e-6

  let corners: [SIMD4<Double>]
  /// Its product with a point is above 0 on the viewer's side.
  private let plane: SIMD4<Double>

  init(_ layer: PosedLayer) {
    let matrix = layer.matrix
    corners = Rect.unitCorners.map { matrix * SIMD4(lowHalf: $0 * layer.size, highHalf: [0, 1]) }
    func minor(_ a: Int, _ b: Int, _ c: Int) -> Double {
      let (x, y, w) = (matrix.x, matrix.y, matrix.w)
      return x[a] * (y[b] * w[c] - y[c] * w[b]) - x[b] * (y[a] * w[c] - y[c] * w[a]) + x[c]
        * (y[a] * w[b] - y[b] * w[a])
    }
    let across = SIMD4(minor(1, 2, 3), -minor(0, 2, 3), minor(0, 1, 3), -minor(0, 1, 2))
    plane = across / SIMD3(across.x, across.y, across.z).length * (across.z < 0 ? -1 : 1)
  }

  var middle: SIMD4<Double> { (corners[0] + corners[2]) / 2 }

  /// 1 on the viewer's side, −1 on the other, and 0 in the plane.
  func side(of point: SIMD4<Double>) -> Int {
    let distance = (plane * point).sum()
    return distance > Self.tolerance ? 1 : distance < -Self.tolerance ? -1 : 0
  }

  func isCrossed(by other: Sheet) -> Bool {
    other.corners.contains { side(of: $0) > 0 } && other.corners.contains { side(of: $0) < 0 }
  }
}
