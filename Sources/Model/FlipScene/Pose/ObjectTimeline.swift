/// A layer's border, shadow or filter over time, or the points of a gradient.
struct ObjectTimeline<Object: KeyedObject>: Sendable {
  private struct Part {
    let track: Track
    let pose: @Sendable (Vector, inout Object) -> Void
  }

  private let resting: Object
  /// Only the keys that are animated, so that the others keep their exact values.
  private var parts: [Part] = []

  /// Nil when there is no such object, and no animation of one. `given` picks it out of an animation's values.
  init?(_ own: Object?, _ schedule: [ScheduledAnimation], given: (Values) -> Object.Changes?) {
    let schedule = schedule.filter { $0.animation.sets { given($0) != nil } }
    if own == nil, schedule.isEmpty { return nil }
    resting = own ?? .absent
    if schedule.isEmpty { return }
    for key in Object.keys {
      guard let animated = key.animated, let pose = key.pose else { continue }
      let track = Track(animated.rule, own: key.own.vector(resting), schedule) { given($0).flatMap(animated.vector) }
      if track.isAnimated { parts.append(Part(track: track, pose: pose)) }
    }
  }

  func value(at time: Double) -> Object {
    var object = resting
    for part in parts { part.pose(part.track.value(at: time), &object) }
    return object
  }
}

/// A face's gradient over time.
final class GradientTimeline: Sendable {
  private let points: ObjectTimeline<Gradient>
  private let colors: [Track]
  private let locations: [Track]

  /// Nil when neither the face nor its animations give a gradient any colours.
  init?(_ own: Gradient?, _ schedule: [ScheduledAnimation]) {
    guard let points = ObjectTimeline(own, schedule, given: { $0.gradient }) else { return nil }
    let ofStops = schedule.filter { $0.animation.sets { $0.gradient?.count != nil } }
    let animatedCount = ofStops.first?.animation.allValues.compactMap { $0.gradient?.count }.first
    guard let count = own?.colors.count ?? animatedCount, count >= Gradient.colorCounts.lowerBound else { return nil }

    func tracks<Item>(_ type: AnimatableType<Item>, own: [Item], given: (Values) -> [Item]?) -> [Track] {
      own.indices.map { index in
        Track(Track.Rule(clamp: type.clamp), own: type.vector(own[index]), ofStops) { values in
          given(values)?.dropFirst(index).first.map(type.vector)
        }
      }
    }
    let evenlySpaced = (0..<count).map { Double($0) / Double(count - 1) }
    self.points = points
    colors = tracks(.color, own: own?.colors ?? Array(repeating: .transparent, count: count)) { $0.gradient?.colors }
    locations = tracks(.fraction, own: own?.locations ?? evenlySpaced) { $0.gradient?.locations }
  }

  func pose(at time: Double) -> PosedGradient {
    let gradient = points.value(at: time)
    // An overshoot can carry a location past the next one, which it then pushes along, as in CSS.
    var reached = 0.0
    let rising = locations.map { track in
      reached = max(reached, track.value(at: time).x)
      return reached
    }
    return PosedGradient(
      kind: gradient.kind, colors: colors.map { $0.value(at: time) }, locations: rising, start: gradient.start,
      end: gradient.end)
  }
}
