/// One key of one layer or face over time.
struct Track: Sendable {
  /// What the key's value is measured against at one moment. Both parts follow the parent as it changes.
  struct Rest {
    /// The value with no animation.
    var value: Property.Value
    /// The proportions that fill in a side of `size` that is left open.
    var proportions = SIMD2<Double>.one

    func resolve(_ given: Property.Value?) -> Property.Value {
      guard var given else { return value }
      if given.x.isNaN { given.x = proportions.y > 0 ? given.y * proportions.x / proportions.y : 0 }
      if given.y.isNaN { given.y = proportions.x > 0 ? given.x * proportions.y / proportions.x : 0 }
      return given
    }
  }

  private struct Stop {
    var at: Double
    /// Nil is the layer's own value.
    var value: Property.Value?
    var easing: Easing?
  }

  private struct Run {
    var clock: Clock
    var stops: [Stop]
    var hasKeyframes: Bool
  }

  private let property: Property
  private var runs: [Run] = []
  private var opening: Property.Value?

  /// `animations` are in the order in which they start. `rest` is asked for the values at those starts.
  init(_ property: Property, _ animations: [(Animation, Clock)], anchor: SIMD2<Double>, rest: (Double) -> Rest) {
    self.property = property
    for (animation, clock) in animations {
      let first = (animation.keyframes.first?.values ?? animation.from)?.value(of: property, anchor: anchor)
      let last = animation.to?.value(of: property, anchor: anchor)
      guard first != nil || last != nil else { continue }
      if runs.isEmpty { opening = first }
      var stops = animation.keyframes.map {
        Stop(at: $0.at, value: $0.values.value(of: property, anchor: anchor), easing: $0.easing)
      }
      if stops.isEmpty {
        stops = [Stop(at: 0, value: first ?? value(at: clock.start, rest(clock.start))), Stop(at: 1, value: last)]
      }
      runs.append(Run(clock: clock, stops: stops, hasKeyframes: !animation.keyframes.isEmpty))
    }
  }

  var isAnimated: Bool { !runs.isEmpty }

  func value(at time: Double, _ rest: Rest) -> Property.Value {
    let started = runs.prefixCount { $0.clock.hasStarted(at: time) }
    guard started > 0 else { return property.clamp(rest.resolve(opening)) }
    let run = runs[started - 1]
    let (index, progress) = run.hasKeyframes ? Self.segment(of: run, at: time) : (0, run.clock.progress(at: time))
    let (from, to) = (rest.resolve(run.stops[index].value), rest.resolve(run.stops[index + 1].value))
    return property.clamp(progress == 1 ? to : from + (to - from) * progress)
  }

  private static func segment(of run: Run, at time: Double) -> (index: Int, progress: Double) {
    let fraction = run.clock.fraction(at: time)
    // The slack lets a frame that falls on a step show the value after it.
    let index = min(max(run.stops.prefixCount { $0.at <= fraction + 1e-12 } - 1, 0), run.stops.count - 2)
    let (from, to) = (run.stops[index], run.stops[index + 1])
    guard to.at > from.at else { return (index, fraction < from.at ? 0 : 1) }
    let easing = from.easing ?? (run.clock.isDragged ? .linear : run.clock.easing)
    let span = to.at - from.at
    return (index, easing.value(at: (fraction - from.at) / span, over: span * run.clock.duration))
  }
}
