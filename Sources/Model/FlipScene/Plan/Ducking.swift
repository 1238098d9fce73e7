/// How a sound sinks while clips are heard.
struct Ducking: Sendable {
  /// It has sunk by the time that a clip starts, so that the first word is clear, and comes back more slowly.
  private static let fadeSeconds = (down: 0.3, up: 0.5)

  /// What is left of its volume.
  let share: Double
  /// When clips are heard, from `stretches(joining:)`.
  let stretches: [Range<Double>]

  /// The times in order. A gap that is too short for both fades is closed, so that music does not pump between clips.
  static func stretches(joining times: [Range<Double>]) -> [Range<Double>] {
    var joined: [Range<Double>] = []
    for time in times.filter({ !$0.isEmpty }).sorted(by: { $0.lowerBound < $1.lowerBound }) {
      if let last = joined.last, time.lowerBound - last.upperBound < fadeSeconds.down + fadeSeconds.up {
        joined[joined.count - 1] = last.lowerBound..<max(last.upperBound, time.upperBound)
      } else {
        joined.append(time)
      }
    }
    return joined
  }

  func gain(at time: Double) -> Double {
    let begun = stretches.prefixCount { $0.lowerBound - Self.fadeSeconds.down <= time }
    guard begun > 0 else { return 1 }
    let stretch = stretches[begun - 1]
    let before = (stretch.lowerBound - time) / Self.fadeSeconds.down
    let after = (time - stretch.upperBound) / Self.fadeSeconds.up
    return share + (1 - share) * min(max(before, after, 0), 1)
  }
}
