/// An animation, with the clock that places it in the job's time.
///
/// It is a class because an `Animation` is large, and each track looks at each of them.
final class ScheduledAnimation {
  /// Its place in the face's `animations`.
  let index: Int
  let animation: Animation
  let clock: Clock

  init(index: Int, animation: Animation, clock: Clock) {
    self.index = index
    self.animation = animation
    self.clock = clock
  }
}

/// One key of one layer or face over time.
///
/// Several animations may set one key, and each takes over from those that started before it. A track works that out
/// once, as a list of runs, so that the value at any time needs only a search and an interpolation, and never an
/// earlier frame. Every type of value is held as a `Vector`. A track does not change after `init`, so any thread may
/// read it.
struct Track: Sendable {
  /// What a key's row says about its track.
  struct Rule {
    var standard = Default.value(Vector.zero)
    var clamp = Clamp.unbounded
  }

  /// What the defaults and the percentages of `size` and `position` follow, at one moment. For `view`, the parent is
  /// the face, and the image has its size at a zoom of 1. No other key looks at it.
  struct Surroundings {
    var parentSize = SIMD2<Double>.zero
    /// The size of the front's image, cropped.
    var imageSize: SIMD2<Double>?
    var anchor = SIMD2<Double>.zero
    var cell: GridCell?
    /// Set for a book, whose open spread stands in for the image: the share of the parent that it fills by default.
    var shareForBook: SIMD2<Double>?

    func inParent(of size: SIMD2<Double>) -> Surroundings {
      var changed = self
      changed.parentSize = size
      return changed
    }
  }

  private struct Stop {
    /// Its place in a pass, in 0…1.
    var at: Double
    /// Nil is the resting value.
    var value: Vector?
    var easing: Easing?
  }

  /// What one animation does to the key. It has two stops or more.
  private struct Run {
    var clock: Clock
    var stops: [Stop]
    var hasKeyframes: Bool
    var path: Animation.Path?
  }

  /// Lets a frame that falls on a step between two keyframes show the value after it.
  private static let stepSlack = 1e-12

  private let rule: Rule
  /// The value that the layer or the face itself gives.
  private let own: Vector?
  /// The value that the first animation starts from, which shows until then. Nil is the resting value.
  private var opening: Vector?
  private var runs: [Run] = []
  /// The value at all times and in all surroundings, if there is one. Most keys of most layers have one.
  private var constant: Vector?

  /// `schedule` is in the order of the starts. `given` picks this key out of an animation's values, and `surroundings`
  /// is asked about the times at which animations start.
  init(
    _ rule: Rule?, own: Vector?, _ schedule: [ScheduledAnimation], given: (Values) -> Vector?,
    surroundings: (Double) -> Surroundings = { _ in Surroundings() }
  ) {
    self.rule = rule ?? Rule()
    self.own = own
    guard rule != nil else { return }
    for scheduled in schedule {
      let keyframes = scheduled.animation.keyframes
      let clock = scheduled.clock
      let first = keyframes.isEmpty ? scheduled.animation.from.flatMap(given) : given(keyframes[0].values)
      let last = scheduled.animation.to.flatMap(given)
      guard first != nil || last != nil else { continue }
      if runs.isEmpty { opening = first }
      var stops = keyframes.map { Stop(at: $0.at, value: given($0.values), easing: $0.easing) }
      if stops.isEmpty {
        // With no `from`, an animation takes over from where the earlier ones have got to.
        let start = first ?? value(at: clock.start, in: surroundings(clock.start))
        stops = [Stop(at: 0, value: start), Stop(at: 1, value: last)]
      }
      runs.append(Run(clock: clock, stops: stops, hasKeyframes: !keyframes.isEmpty, path: scheduled.animation.path))
    }
    if runs.isEmpty, let standard = self.rule.standard.fixedValue {
      constant = self.rule.clamp.apply(to: own ?? standard)
    }
  }

  var isAnimated: Bool { !runs.isEmpty }
  /// Whether the job sets or animates the key.
  var isUsed: Bool { own != nil || isAnimated }

  func value(at time: Double, in surroundings: Surroundings = Surroundings()) -> Vector {
    constant ?? changingValue(at: time, in: surroundings)
  }

  private func changingValue(at time: Double, in surroundings: Surroundings) -> Vector {
    let started = runs.prefixCount { $0.clock.hasStarted(at: time) }
    guard started > 0 else { return rule.clamp.apply(to: resolve(opening, in: surroundings)) }
    let run = runs[started - 1]
    let (index, progress) = Self.segment(of: run, at: time)
    let from = resolve(run.stops[index].value, in: surroundings)
    let to = resolve(run.stops[index + 1].value, in: surroundings)
    if rule.clamp == .view {
      let geometry = ViewGeometry(face: surroundings.parentSize, content: surroundings.imageSize ?? .zero)
      return ViewPath(from: .init(from), to: .init(to), run.path ?? .smooth, in: geometry).view(at: progress).vector
    }
    return rule.clamp.apply(to: progress == 1 ? to : from + (to - from) * progress)
  }

  /// The value with no animation.
  func restingValue(in surroundings: Surroundings) -> Vector { resolve(nil, in: surroundings) }

  /// A stop's value, with whatever it leaves open filled in.
  private func resolve(_ given: Vector?, in surroundings: Surroundings) -> Vector {
    let given = given ?? own
    switch rule.standard {
    case .value(let standard): return given ?? standard
    case .ofObject: return given ?? .zero
    case .centreOfParent: return Vector(lowHalf: surroundings.position(given: given), highHalf: .zero)
    case .fittedToParent: return Vector(lowHalf: surroundings.size(given: given), highHalf: .zero)
    }
  }

  /// The stop that a run has last passed, and the eased progress from there to the next.
  private static func segment(of run: Run, at time: Double) -> (index: Int, progress: Double) {
    guard run.hasKeyframes else { return (0, run.clock.progress(at: time)) }
    let fraction = run.clock.fraction(at: time)
    let passed = run.stops.prefixCount { $0.at <= fraction + stepSlack }
    let index = min(max(passed - 1, 0), run.stops.count - 2)
    let from = run.stops[index]
    let to = run.stops[index + 1]
    guard to.at > from.at else { return (index, fraction < from.at ? 0 : 1) }
    let easing = from.easing ?? (run.clock.isDragged ? .linear : run.clock.easing)
    let span = to.at - from.at
    return (index, easing.value(at: (fraction - from.at) / span, over: span * run.clock.duration))
  }
}

extension Track.Surroundings {
  /// Where a layer's anchor sits. In a grid, the default makes a layer of the default size fill its cell.
  fileprivate func position(given: Vector?) -> SIMD2<Double> {
    if let given { return given.lengths(in: parentSize) }
    guard let frame = cell?.frame(in: parentSize) else { return parentSize / 2 }
    return frame.origin + anchor * frame.size
  }

  /// A layer's size. A side that is NaN keeps the proportions of the image, or else of the cell or the parent.
  fileprivate func size(given: Vector?) -> SIMD2<Double> {
    let room = cell?.frame(in: parentSize).size ?? parentSize
    guard var size = given?.lengths(in: parentSize) else {
      if let imageSize, let shareForBook { return BookLayout.size(ofSpread: imageSize, fitting: room * shareForBook) }
      guard let imageSize, cell == nil else { return room }
      return imageSize * min((room / imageSize).min(), 1)
    }
    let proportions = imageSize ?? room
    if size.x.isNaN { size.x = proportions.y > 0 ? size.y * proportions.x / proportions.y : 0 }
    if size.y.isNaN { size.y = proportions.x > 0 ? size.x * proportions.y / proportions.x : 0 }
    return size
  }
}
