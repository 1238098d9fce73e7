/// An animation, and when it runs on the job's clock.
package struct AnimationSpan: Sendable {
  package let animation: Animation
  /// The JSON pointers of the animation and of its layer.
  package let pointer: String
  package let layer: String
  fileprivate let clock: Clock
  /// What the layer and its face have with no animation.
  fileprivate let own: Values
  /// Set when the layer is a book.
  fileprivate let binding: Book.Binding?

  package var start: Double { clock.start }
  package var end: Double { clock.end }
  /// How long one pass takes, or the run-out after a drag.
  package var duration: Double { clock.duration }

  package func progress(at time: Double) -> Double { clock.hasStarted(at: time) ? clock.progress(at: time) : 0 }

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

  /// The sign of the way along `dragAxis` that a finger takes, if what it holds is to go with it. It is 0 where
  /// its keys do not tell, as in a dissolve. `Job.travel` knows about a layer that moves as a whole.
  package var dragDirection: Int {
    let travel = dragAxis == .x ? fingerTravel.x : fingerTravel.y
    return travel > 0 ? 1 : travel < 0 ? -1 : 0
  }

  /// An edge that comes toward the viewer is the one that the finger holds, and it travels to the other side.
  private var fingerTravel: SIMD2<Double> {
    switch animation.transition {
    case .flip(let edge), .push(let edge), .cube(let edge): return -edge.direction
    case .curlUp: return [0, -1]
    case .curlDown, .flap: return [0, 1]
    case .crossDissolve, .shader, nil: break
    }
    if animation.sets({ $0.book != nil }) {
      let leaves = change { $0.book?.turned.map { [$0, $0] } }
      return binding == .right ? leaves : -leaves
    }
    if animation.sets({ $0.rotateY != nil }) { return change { $0.rotateY.map { [$0, 0] } } }
    if animation.sets({ $0.rotateX != nil }) { return change { $0.rotateX.map { [0, -$0] } } }
    // An image travels against the window that moves over it.
    return -change { $0.crop?.origin } - change(of: \.focus) - change(of: \.view?.center)
  }

  /// From the animation's first value of a point to its last. It is 0 if one of them is not known here.
  private func change(of point: (Values) -> SIMD2<Double>?) -> SIMD2<Double> {
    let first = (animation.keyframes.first?.values ?? animation.from).flatMap(point)
    let last = (animation.keyframes.last?.values ?? animation.to).flatMap(point)
    guard first != nil || last != nil, let start = first ?? point(own), let end = last ?? point(own) else {
      return .zero
    }
    return end - start
  }

  /// How far apart the animation's values of a point lie along each axis. A lone value is measured from the layer's
  /// own.
  private func reach(of point: (Values) -> SIMD2<Double>?) -> SIMD2<Double> {
    var points = animation.allValues.compactMap(point)
    guard let first = points.first else { return .zero }
    if points.count == 1 { points.append(point(own) ?? .zero) }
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
            clock: clock,
            own: face.ownValues(at: place), binding: place.binding))
      }
    }
    return spans
  }
}

extension Face {
  /// A default that depends on the parent is left out.
  fileprivate func ownValues(at place: FacePlace) -> Values {
    Values { values in
      values.placement = place.placement
      values.rotateX = place.placement.rotateX ?? 0
      values.rotateY = place.placement.rotateY ?? 0
      values.book = Book.Changes(turned: place.turned ?? 0)
      values.crop = crop ?? .unit
      values.focus = focus ?? [0.5, 0.5]
      values.view = view ?? Face.View()
    }
  }
}
