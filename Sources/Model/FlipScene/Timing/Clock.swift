/// Turns the job's time into the progress of one animation.
struct Clock: Sendable {
  let start: Double
  let end: Double
  /// When its `hold` is over too.
  let endOfHold: Double
  /// How long one pass takes, or the run-out after a drag.
  let duration: Double
  let easing: Easing
  private let passes: Int
  private let autoreverse: Bool
  private let drag: Drag?
  /// A time this close to a start or an end counts as that start or end.
  private let tolerance: Double

  /// How long a flung finger coasts: UIScrollView's normal deceleration, 0.998 a millisecond.
  private static let coastingSeconds = 0.499
  /// A drag that is let go at half way, or short of it only by rounding, runs on to its end.
  private static let halfWay = 0.5 - 1e-12
  private static let defaultDuration = 0.25

  /// `offset` is the time from which the animation's `start` counts.
  fileprivate init(_ animation: Animation, offset: Double, tolerance: Double) {
    let ownStart = animation.followsPrevious ? 0 : animation.start ?? 0
    start = offset + (ownStart + (animation.delay ?? 0))
    easing = animation.easing ?? (animation.drag == nil ? .easeInOut : .ease)
    if case .spring(let spring) = easing {
      duration = animation.duration ?? spring.settlingTime
    } else {
      duration = animation.duration ?? (animation.isPause ? 0 : Self.defaultDuration)
    }
    passes = animation.repeatCount
    autoreverse = animation.autoreverse
    drag = animation.drag
    self.tolerance = tolerance
    end = start + (drag?.samples.last?.x ?? 0) + duration * Double(passes)
    endOfHold = end + (animation.hold ?? 0)
  }

  var isDragged: Bool { drag != nil }

  func hasStarted(at time: Double) -> Bool { time >= start - tolerance }
  func hasEnded(at time: Double) -> Bool { time >= end - tolerance }

  /// Whether the animation ends at 1. A drag can fall back to 0, and `autoreverse` can end there.
  var completes: Bool {
    guard let drag else { return !(autoreverse && passes.isMultiple(of: 2)) }
    guard let last = drag.samples.last else { return false }
    var finger = last.y
    if drag.fling, let before = drag.samples.last(where: { $0.x < last.x }) {
      finger += (last.y - before.y) / (last.x - before.x) * Self.coastingSeconds
    }
    return share(of: finger, in: drag) >= Self.halfWay
  }

  /// How far along the animation is, with its easing.
  func progress(at time: Double) -> Double {
    isDragged ? fraction(at: time) : easing.value(at: fraction(at: time), over: duration)
  }

  /// The place in the current pass, before easing. For a drag, it is the whole progress.
  func fraction(at time: Double) -> Double {
    if hasEnded(at: time) { return completes ? 1 : 0 }
    let elapsed = max(time - start, 0)
    if let drag { return progress(of: drag, after: elapsed) }
    guard duration > 0 else { return 0 }
    let pass = min(((elapsed + tolerance) / duration).rounded(.down), Double(passes - 1))
    let fraction = max(elapsed / duration - pass, 0)
    let runsBackward = autoreverse && pass.truncatingRemainder(dividingBy: 2) == 1
    return runsBackward ? 1 - fraction : fraction
  }

  private func progress(of drag: Drag, after elapsed: Double) -> Double {
    let samples = drag.samples
    let passed = samples.prefixCount { $0.x <= elapsed }
    if passed == 0 { return share(of: samples[0].y, in: drag) }
    let before = samples[passed - 1]
    if passed < samples.count {
      let after = samples[passed]
      let finger = before.y + (after.y - before.y) * (elapsed - before.x) / (after.x - before.x)
      return share(of: finger, in: drag)
    }
    // The finger has lifted, and the animation runs out to one of its ends.
    let lifted = share(of: before.y, in: drag)
    let runOut = duration > 0 ? easing.value(at: (elapsed - before.x) / duration, over: duration) : 1
    return lifted + ((completes ? 1 : 0) - lifted) * runOut
  }

  /// How much of the drag's range the finger has covered, in 0…1.
  private func share(of finger: Double, in drag: Drag) -> Double {
    min(max((finger - drag.range.x) / (drag.range.y - drag.range.x), 0), 1)
  }
}

extension [Animation] {
  /// A clock for each, in the same order. `offset` is the time from which their `start` counts.
  func clocks(offset: Double = 0, tolerance: Double = 0) -> [Clock] {
    var previousEnd = offset
    return map { animation in
      let isBarePause = animation.isPause && animation.start == nil
      let clock = Clock(
        animation, offset: animation.followsPrevious || isBarePause ? previousEnd : offset, tolerance: tolerance)
      previousEnd = clock.endOfHold
      return clock
    }
  }
}

extension Array {
  /// How many elements pass the test, given that all which do come first.
  package func prefixCount(where passes: (Element) -> Bool) -> Int {
    var low = 0
    var high = count
    while low < high {
      let middle = (low + high) / 2
      if passes(self[middle]) { low = middle + 1 } else { high = middle }
    }
    return low
  }
}
