import FlipWire

// The times of a stream, from its packets. What a file's header says of them is often rounded, or only a guess.
extension ProbeReport.Stream {
  private static let millisecond = 0.001
  /// Stamps that are coarser than this count whole frames, and so are exact.
  private static let coarsestRounding = 0.002
  /// For a clip that says nothing of how long its only frame shows.
  private static let usualRate = 30.0

  /// When its frames start, and when the last one ends. Nil when it has no frame or no clock.
  func frameTimes() -> (frames: FrameTimes, seconds: Double)? {
    let shown = packets.frames.filter { !$0.isHidden }
    guard let tick = ratio("time_base"), let last = shown.max(by: { $0.stamp < $1.stamp }) else { return nil }
    var frames = FrameTimes(stamps: Set(shown.map(\.stamp)).sorted(), secondsPerStamp: tick)
    let nominalRate = ratio("r_frame_rate")
    if let nominalRate, Self.areRoundings(frames, ofRate: nominalRate) {
      frames.exactRate = nominalRate
    } else if tick == Self.millisecond {
      frames.rounding = tick / 2
    }

    let lastStart = frames.start(of: frames.count - 1)
    var lastLength = Double(last.duration) * tick
    if last.duration == 0 {
      lastLength =
        frames.count > 1 ? lastStart - frames.start(of: frames.count - 2) : 1 / (nominalRate ?? Self.usualRate)
    }
    // A recording of a screen can stay on its last frame for long, and then only the stream's duration tells.
    if let start = integer("start_pts"), let duration = integer("duration_ts") {
      let stated = Double(start + duration - last.stamp) * tick
      if stated > 2 * lastLength + Self.millisecond { lastLength = stated }
    }
    if let rate = frames.exactRate, abs(lastLength - 1 / rate) <= max(tick, Self.millisecond) { lastLength = 1 / rate }
    return (frames, lastStart + max(lastLength, tick))
  }

  /// Whether each stamp is a frame's time at this rate, but for rounding. Matroska counts in milliseconds, and an MP4
  /// that was made of such a file keeps those.
  private static func areRoundings(_ frames: FrameTimes, ofRate rate: Double) -> Bool {
    let tolerance = max(frames.secondsPerStamp, millisecond)
    guard tolerance <= coarsestRounding, 1 / rate > 4 * tolerance else { return false }
    return (0..<frames.count).allSatisfy { index in
      let time = frames.start(of: index)
      return abs(time - (time * rate).rounded() / rate) <= tolerance
    }
  }

  /// The time of its first sample that is heard, in the seconds of the file's stamps.
  var soundStart: Double? {
    guard let tick = ratio("time_base"), let rate = integer("sample_rate"), rate > 0 else { return nil }
    guard let first = packets.first, let shown = packets.firstShown else { return nil }
    return max(Double(first.stamp) * tick + Double(first.padding.before) / Double(rate), Double(shown.stamp) * tick)
  }

  /// Whether it is several sounds in a row, as a recording of web radio is.
  func isChained(in container: String) -> Bool { container == "ogg" && packets.rewound > 0 }

  /// How long its sound lasts, without what the codec has added at both ends. Nil when nothing is left.
  func soundSeconds(in container: String) -> Double? {
    guard let tick = ratio("time_base"), let rate = integer("sample_rate"), rate > 0 else { return nil }
    guard let soundStart, let last = packets.lastShown else { return nil }
    let start = max(soundStart, 0)
    let earlierLinks = isChained(in: container) ? packets.rewound : 0
    // The other containers leave the padding out of the last packet's duration already.
    let padding = ["mp3", "matroska"].contains(container) ? last.padding.after : 0
    let end = (earlierLinks + Double(last.stamp + last.duration)) * tick - Double(padding) / Double(rate)
    return end > start ? end - start : nil
  }
}
