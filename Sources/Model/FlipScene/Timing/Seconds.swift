import FlipJSON

/// A length of time that is computed from a job, and so may be of any size.
///
/// Its number is private, since converting that to an integer could trap. It converts only to a `Count`, which cannot.
package struct Seconds: Comparable, Sendable, CustomStringConvertible {
  /// The share of a frame by which a time may overshoot, as the noise of binary fractions, and not start another.
  static let slack = 1e-6
  /// The share of a frame by which a time may fall short, for the same reason, and still hold that frame.
  private static let shortfall = 1e-9

  private let value: Double

  package init(_ value: Double) { self.value = value }

  package static func < (left: Seconds, right: Seconds) -> Bool { left.value < right.value }

  /// How many frames it takes to cover this time.
  package func frames(at rate: Double) -> Count { Count(value * rate - Self.slack, rounded: .up) }

  /// How many whole frames fit in this time.
  func wholeFrames(at rate: Double) -> Count { Count(value * rate + Self.shortfall, rounded: .down) }

  /// The nearest tick of a clock.
  package func ticks(perSecond rate: Double) -> Count { Count(value * rate, rounded: .toNearestOrAwayFromZero) }

  /// To the millisecond, as in "1.25 s".
  package var description: String { JSON.format((value * 1000).rounded() / 1000) + " s" }
}
