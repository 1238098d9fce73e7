import Glibc

extension Easing {
  /// The eased value of `fraction` of a stretch that lasts `seconds`. Only a spring cares how long that is.
  package func value(at fraction: Double, over seconds: Double) -> Double {
    if fraction <= 0 { return 0 }
    if fraction >= 1 { return 1 }
    return switch self {
    case .linear: fraction
    case .easeIn: Self.bezier(0.42, 0, 1, 1, at: fraction)
    case .easeOut: Self.bezier(0, 0, 0.58, 1, at: fraction)
    case .easeInOut: Self.bezier(0.42, 0, 0.58, 1, at: fraction)
    case .ease: Self.bezier(0.25, 0.1, 0.25, 1, at: fraction)
    case .bezier(let x1, let y1, let x2, let y2): Self.bezier(x1, y1, x2, y2, at: fraction)
    case .spring(let spring): 1 - spring.remainder(at: fraction * seconds)
    }
  }

  private static func bezier(_ x1: Double, _ y1: Double, _ x2: Double, _ y2: Double, at x: Double) -> Double {
    func curve(_ a: Double, _ b: Double, _ t: Double) -> Double { 3 * (1 - t) * t * ((1 - t) * a + t * b) + t * t * t }
    return curve(y1, y2, bisect(0, 1) { curve(x1, x2, $0) < x })
  }
}

/// The point between `low` and `high` at which `isBefore` stops being true.
private func bisect(_ low: Double, _ high: Double, isBefore: (Double) -> Bool) -> Double {
  var low = low
  var high = high
  let halvings = 48
  for _ in 0..<halvings {
    let middle = (low + high) / 2
    if isBefore(middle) { low = middle } else { high = middle }
  }
  return (low + high) / 2
}

extension Spring {
  /// A spring is at rest once it stays within this share of the distance from its target.
  private static let restingDistance = 0.001
  /// Below this angle, sin(x) and sinh(x) are x, and the spring moves as a critically damped one.
  private static let smallAngle = 1e-6
  /// The times, in seconds, between which the end of a spring that does not swing is looked for.
  private static let searchedSpans = 1e-9...1e12

  /// The rate at which the motion dies away.
  private var decay: Double { damping / (2 * mass) }
  /// The square of the angular frequency, which is negative for an overdamped spring.
  private var swing: Double { stiffness / mass - decay * decay }

  /// The share of the distance that is still to go. It is negative in an overshoot.
  func remainder(at time: Double) -> Double {
    let rate = abs(swing).squareRoot()
    let push = decay - velocity
    if rate * time < Self.smallAngle { return exp(-decay * time) * (1 + push * time) }
    if swing > 0 { return exp(-decay * time) * (cos(rate * time) + push / rate * sin(rate * time)) }
    // Two decays, since cosh and sinh overflow. The slow rate is decay − rate, written so that it does not cancel.
    let slow = exp(-stiffness / mass / (decay + rate) * time)
    let fast = exp(-(decay + rate) * time)
    return ((slow + fast) + push / rate * (slow - fast)) / 2
  }

  /// The time after which the spring stays at rest. Infinite if it never does.
  package var settlingTime: Double {
    guard decay > 0 else { return .infinity }
    func isFar(_ time: Double) -> Bool { abs(remainder(at: time)) > Self.restingDistance }
    let rate = abs(swing).squareRoot()
    let push = decay - velocity
    // The spring turns round when sin(rate·t) ÷ cos(rate·t) = −velocity·rate ÷ bend, or the same with sinh and cosh.
    let bend = decay * push + swing
    if swing > 0 {
      let halfPeriod = Double.pi / rate
      let anyTurn = atan2(-velocity * rate, bend) / rate
      let firstTurn = anyTurn - (anyTurn / halfPeriod).rounded(.down) * halfPeriod
      guard isFar(firstTurn) else { return bisect(0, firstTurn, isBefore: isFar) }
      // Each swing is smaller than the last by the same factor.
      let farSwings = log(abs(remainder(at: firstTurn)) / Self.restingDistance) / (decay * halfPeriod)
      let lastTurn = firstTurn + farSwings.rounded(.down) * halfPeriod
      let side = remainder(at: lastTurn) < 0 ? -1.0 : 1.0
      return bisect(lastTurn, lastTurn + halfPeriod) { remainder(at: $0) * side > Self.restingDistance }
    }
    // A spring that does not swing turns round once at most.
    let turn = rate == 0 ? -velocity / bend : atanh(-velocity * rate / bend) / rate
    let hasTurn = turn.isFinite && turn > 0
    if hasTurn, !isFar(turn) { return bisect(0, turn, isBefore: isFar) }
    let start = hasTurn ? turn : 0
    var span = Self.searchedSpans.lowerBound
    while isFar(start + span), span < Self.searchedSpans.upperBound { span *= 2 }
    return bisect(start, start + span, isBefore: isFar)
  }
}
