extension Job {
  /// Two stages of a drag. At its very ends, a layer that fades in or out would not be found.
  private static let stagesOfDrag = [0.1, 0.6]
  /// As shares of a layer's size. The face of a thick one that turns moves a little, and one on a hinge a lot.
  private static let leastTravel = (ofTurn: 0.1, otherwise: 1e-6)

  /// The way that the middle of a dragged layer goes in the frame. Nil for one that stays, or makes a transition.
  ///
  /// `place` is the layer's, and `inspector` makes an inspector for this job with other samples.
  package func travel(in span: AnimationSpan, of place: WrittenPlace, inspector: (Job) -> Inspector) -> SIMD2<Double>? {
    guard span.animation.transition == nil, let range = span.animation.drag?.range else { return nil }
    let stages = Self.stagesOfDrag.compactMap { share -> [SIMD2<Double>]? in
      let coordinate = range.x + share * (range.y - range.x)
      let held = performing(Gesture(animation: span.pointer, samples: [[0, coordinate], [1, coordinate]]))
      let frame = held.map(inspector)?.frame(0, at: max(span.start, 0)) {
        $0.pointer == place.pointer && $0.copies == place.copies
      }
      return frame?.layers.first?.corners
    }
    guard stages.count == Self.stagesOfDrag.count else { return nil }
    let travel = Self.middle(of: stages[1]) - Self.middle(of: stages[0])
    let diagonal = SIMD3(stages[0][2] - stages[0][0], 0).length
    let turns = span.animation.sets { $0.rotateX != nil || $0.rotateY != nil }
    return SIMD3(travel, 0).length > diagonal * (turns ? Self.leastTravel.ofTurn : Self.leastTravel.otherwise)
      ? travel : nil
  }

  /// Where the diagonals cross, which in perspective is not the mean of the corners.
  private static func middle(of corners: [SIMD2<Double>]) -> SIMD2<Double> {
    let middle =
      (Matrix4(pinning: .one, to: corners) ?? .translation((corners[0] + corners[2]) / 2 - 0.5)) * [0.5, 0.5, 0, 1]
    return middle.lowHalf / middle.w
  }
}
