/// An animation, and when it runs on the job's clock.
package struct AnimationSpan: Sendable {
  package let animation: Animation
  /// The JSON pointers of the animation and of its layer.
  package let pointer: String
  package let layer: String
  package let layerID: String?
  package let start: Double
  package let end: Double
  /// How long one pass takes, or the run-out after a drag.
  package let duration: Double
  /// The layer's own values.
  fileprivate let resting: Placement
  /// Set when the layer is a book.
  fileprivate let binding: Book.Binding?

  /// The axis along which a finger would drive it. A job does not say, so this goes by what the animation moves.
  package var dragAxis: Face.Axis {
    switch animation.transition {
    case .flip(let edge), .push(let edge), .cube(let edge): return edge.direction.y == 0 ? .x : .y
    case .curlUp, .curlDown, .flap: return .y
    case .crossDissolve, .shader, nil: break
    }
    if animation.sets({ $0.book != nil }) { return binding == .top ? .y : .x }
    if animation.sets({ $0.rotateY != nil }) { return .x }
    if animation.sets({ $0.rotateX != nil }) { return .y }
    let travel = [
      reach(of: \.position), reach { $0.frame?.origin }, reach { $0.translate.map { [$0.x, $0.y] } },
      reach { $0.crop?.origin }, reach(of: \.focus), reach(of: \.view?.center),
    ].reduce(.zero, +)
    return travel.y > travel.x ? .y : .x
  }

  /// How far apart the animation's values of a point lie along each axis. A lone value is measured from the layer's
  /// own.
  private func reach(of point: (Values) -> SIMD2<Double>?) -> SIMD2<Double> {
    var points = animation.allValues.compactMap(point)
    guard let first = points.first else { return .zero }
    if points.count == 1 { points.append(point(Values { $0.placement = resting }) ?? .zero) }
    return points.reduce(first, pointwiseMax) - points.reduce(first, pointwiseMin)
  }
}

extension Job {
  /// Every animation, layer by layer.
  package var animationSpans: [AnimationSpan] {
    var spans: [AnimationSpan] = []
    var job = self
    job.changeFaces { face, place in
      for (index, clock) in face.animations.clocks(offset: place.offset).enumerated() {
        spans.append(
          AnimationSpan(
            animation: face.animations[index], pointer: place.pointer(ofAnimation: index), layer: place.layer,
            layerID: place.layerID, start: clock.start, end: clock.end, duration: clock.duration,
            resting: place.placement, binding: place.binding))
      }
    }
    return spans
  }
}
