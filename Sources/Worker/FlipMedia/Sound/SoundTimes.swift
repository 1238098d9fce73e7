import FlipWire

// The times of a sound, from its packets. What a file's header says of them is often rounded, or only a guess.
extension FFprobeReport.Stream {
  /// The time of its first sample that is heard, in the seconds of the file's stamps.
  var soundStart: Double? {
    guard let tick, let rate = integer("sample_rate"), rate > 0 else { return nil }
    guard let first = packets.first, let shown = packets.firstShown else { return nil }
    return max(Double(first.stamp) * tick + Double(first.padding.before) / Double(rate), Double(shown.stamp) * tick)
  }

  /// Whether it is several sounds in a row, as a recording of web radio is.
  var isChained: Bool {
    (container == "ogg" || VideoTiming.unindexedContainers.contains(container)) && packets.rewound > 0
  }

  /// In stamps. A packet of WMA Pro or Lossless can hold seconds, and only the file's header tells where the last ends.
  var lengthOfLastPacket: Int {
    guard let last = packets.lastShown else { return 0 }
    guard container == "asf", last.duration == 0, let stated = integer("duration_ts") else { return last.duration }
    // The header of a file that is cut off promises far more.
    let longest = packets.longestStep > 0 ? 2 * packets.longestStep : .max
    return min(max(stated - last.stamp, 0), longest)
  }

  /// How long its sound lasts, without what the codec has added at both ends. Nil when nothing is left.
  var soundSeconds: Double? {
    guard let tick, let rate = integer("sample_rate"), rate > 0 else { return nil }
    guard let soundStart, let last = packets.lastShown else { return nil }
    let start = max(soundStart, 0)
    let earlierLinks = isChained ? packets.rewound : 0
    let end = (earlierLinks + Double(last.stamp + lengthOfLastPacket) - endPadding(tick: tick, rate: rate)) * tick
    return end > start ? end - start : nil
  }

  /// How much of the last packet's duration is only there for the codec, in stamps.
  private func endPadding(tick: Double, rate: Int) -> Double {
    // The other containers leave the padding out of that duration already.
    guard ["mp3", "matroska"].contains(container), let last = packets.lastShown else { return 0 }
    let padding = Double(last.padding.after) / Double(rate) / tick
    // ffprobe 9 leaves it out for Matroska too, and the last packet is then that much shorter than the one before it.
    let shortfall = Double((packets.nextToLastShown ?? last).duration - last.duration)
    return abs(shortfall - padding) <= 1 ? 0 : padding
  }
}

extension SoundStream {
  /// A seek into a longer gap than this, or to a time this long before a picture's first keyframe, may land too late.
  private static let longestGapSeconds = 1.0

  init(_ stream: FFprobeReport.Stream, in report: FFprobeReport) {
    self.init(index: stream.integer("index") ?? 0, start: stream.soundStart ?? 0)
    isChained = stream.isChained
    let longestStep = Double(stream.packets.longestStep) * (stream.tick ?? 0)
    let longestGap = max(longestStep, report.firstSeekableTime - start)
    canSeek = stream.packets.rewound == 0 && longestGap <= Self.longestGapSeconds
    analysedBytes = report.analysedBytes
    isDecodable = stream.isDecodable
    hasExactStamps = stream.container == "avi" || stream.leavesOutPauses
    isSuspect = DamageSigns(of: stream, in: report).show(in: stream.packets)
  }
}
