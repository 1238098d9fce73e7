/// A whole number, from 0, that is computed from a job: of frames, or of an encoder's ticks.
///
/// Each number in a job is bounded, but their products are not. So a count that grows too large becomes countless and
/// stays so, and the only way to an `Int` names the most that the caller can use. Nothing here can trap.
package struct Count: Comparable, Sendable, CustomStringConvertible {
  /// Up to here a `Double` holds every whole number.
  package static let largest = 1 << 53
  private static let countless = Count(largest + 1)

  private let value: Int

  package init(_ whole: Int) { value = min(max(whole, 0), Self.largest + 1) }

  /// What is not a number is countless.
  init(_ amount: Double, rounded rule: FloatingPointRoundingRule) {
    if amount <= 0 {
      self.init(0)
    } else if let whole = Int(exactly: amount.rounded(rule)) {
      self.init(whole)
    } else {
      self = .countless
    }
  }

  /// Nil when the count is past `most`, or countless.
  package func int(upTo most: Int) -> Int? { value <= min(most, Self.largest) ? value : nil }

  package static func + (left: Count, right: Count) -> Count { Count(left.value + right.value) }

  /// Never below 0.
  package static func - (left: Count, right: Count) -> Count {
    left == countless ? countless : Count(left.value - right.value)
  }

  package static func < (left: Count, right: Count) -> Bool { left.value < right.value }

  package var description: String { self == .countless ? "more than \(Self.largest)" : String(value) }
}
