/// A layer's `corners` over time.
struct CornerTimeline: Sendable {
  /// One for each corner.
  private let tracks: [Track]

  /// Nil for a layer that never has any. One that has them only in an animation rests in its parent's middle, at `size`.
  init?(_ layer: Layer, _ schedule: [ScheduledAnimation], size: () -> SIMD2<Double>) {
    guard !layer.allCorners.isEmpty else { return nil }
    let middle = SIMD2<Double>(50, 50)
    tracks = Rect.unitCorners.indices.map { index in
      let resting = layer.corners?.all[index].vector
      let centred = Vector(lowHalf: (Rect.unitCorners[index] - 0.5) * size(), highHalf: middle)
      return Track(Track.Rule(), own: resting ?? centred, schedule, given: \.corners?.all[index].vector)
    }
  }

  /// From the layer's rectangle to the parent. Where an animation makes the corners cross, the layer is drawn nowhere.
  func matrix(at time: Double, size: SIMD2<Double>, in parentSize: SIMD2<Double>) -> Matrix4 {
    Matrix4(pinning: size, to: places(at: time, in: parentSize)) ?? .scale(.zero)
  }

  func places(at time: Double, in parentSize: SIMD2<Double>) -> [SIMD2<Double>] {
    tracks.map { $0.value(at: time).lengths(in: parentSize) }
  }
}

extension Matrix4 {
  /// The perspective map from a rectangle at the origin onto four corners, which leaves z alone. Nil when no view of a
  /// rectangle has these corners.
  init?(pinning size: SIMD2<Double>, to corners: [SIMD2<Double>]) {
    func turn(at index: Int) -> Double {
      let before = corners[index] - corners[(index + corners.count - 1) % corners.count]
      let after = corners[(index + 1) % corners.count] - corners[index]
      return before.x * after.y - before.y * after.x
    }
    // Each corner's weight is the area of the triangle of the other three, which is the turn at the corner opposite.
    let turns = corners.indices.map(turn)
    guard size.min() > 0, turns.allSatisfy({ $0 > 0 }) || turns.allSatisfy({ $0 < 0 }) else { return nil }
    func weighted(_ index: Int, opposite: Int) -> SIMD4<Double> {
      SIMD4(lowHalf: corners[index], highHalf: [0, 1]) * (turns[opposite] / turns[2])
    }
    let origin = weighted(0, opposite: 2)
    self.init(
      x: (weighted(1, opposite: 3) - origin) / size.x, y: (weighted(3, opposite: 1) - origin) / size.y, w: origin)
  }
}
