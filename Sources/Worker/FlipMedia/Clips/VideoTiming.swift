import FlipProtocol
import FlipScene
import FlipWire

/// When a clip's frames show and how they are sought, from its packets. What a file's header says of that is often
/// rounded, or only a guess.
///
/// AVI and MPG say when a packet is decoded, but often not when it shows. A decoder that has to reorder frames holds a
/// few back, and ffmpeg stamps each with the time of the packet that pushes it out. So the frames of such a stream
/// have the packets' times from the first that pushes one out, and the last few have none.
struct VideoTiming {
  private static let millisecond = 0.001
  /// Stamps that are coarser than this count whole frames, and so are exact.
  private static let coarsestRounding = 0.002
  /// For a clip that says nothing of how long its only frame shows.
  private static let usualRate = 30.0
  /// These have no index, so a seek lands on any packet. They can also be joined with `cat`, which makes their clock
  /// jump.
  static let unindexedContainers = ["mpegts", "mpeg"]
  /// In seconds. No keyframe shows this long after it is decoded.
  private static let leastSeekingLead = 1.0
  /// ffmpeg takes a longer step than this for a new clock.
  private static let longestStepSeconds = 10.0
  /// What the header of an MP4 that was written as a stream may have in place of a duration.
  private static let unknownDuration = Int(UInt32.max)

  private(set) var frames: FrameTimes
  /// From the start of the first frame to the end of the last.
  private(set) var seconds = 0.0
  /// As in `PictureStream`.
  let keyStamps: [Int]
  let unstampedTail: Int
  let seekingLead: Double?
  /// How much later than its packet the first frame is stamped, only because the decoder holds it back.
  let delay: Double

  /// Throws when the stream has no frame, no clock, or more than one clock. `sound` is that of the same file.
  init(of stream: FFprobeReport.Stream, beside sound: FFprobeReport.Stream?) throws {
    let packets = stream.packets.frames
    let isStamped = packets.allSatisfy(\.isStamped)
    let held = isStamped ? 0 : Self.framesHeldBack(in: stream)
    let stamps = isStamped ? packets.map(\.stamp) : Self.stampsOfFrames(pushedOutBy: packets, holdingBack: held)
    let shown = zip(packets, stamps).filter { packet, _ in !packet.isHidden }
    guard let tick = stream.tick, let (lastPacket, _) = shown.max(by: { $0.1 < $1.1 }) else {
      throw Problem(.badInput, "does not say when its frames show; save it again")
    }
    let isIndexed = !Self.unindexedContainers.contains(stream.container)
    if !isIndexed { try Self.checkClock(of: packets, tick: tick, beside: sound) }

    frames = FrameTimes(stamps: Set(shown.map(\.1)).sorted(), secondsPerStamp: tick)
    let keys = zip(packets, stamps).filter { packet, _ in packet.isKey }
    keyStamps = keys.map { packet, stamp in packet.isStamped ? packet.stamp : stamp }.sorted()
    unstampedTail = held
    delay = packets[0].isStamped ? 0 : Double(frames.stamps[0] - packets[0].decodingStamp) * tick
    // After a seek into an MPG, stamps may be off by a frame until the next one that the file itself holds.
    let unsure = isIndexed ? 0 : 2 * Double(Self.longestSharedStretch(of: packets)) * tick
    seekingLead = isIndexed && isStamped ? nil : Self.leastSeekingLead + unsure
    findRate(of: stream)
    seconds = frames.start(of: frames.count - 1) + lengthOfLastFrame(lastPacket, of: stream)
  }

  private static func framesHeldBack(in stream: FFprobeReport.Stream) -> Int {
    let packets = stream.packets.frames
    var held = stream.integer("has_b_frames") ?? 0
    if let first = packets.first, first.isStamped {
      let earliest = packets.filter(\.isStamped).map(\.stamp).min() ?? first.stamp
      held = packets.prefix { $0.decodingStamp < earliest }.count
    }
    return min(max(held, 0), packets.count)
  }

  private static func stampsOfFrames(pushedOutBy packets: [Packet], holdingBack held: Int) -> [Int] {
    guard let last = packets.last else { return [] }
    let lastStep = packets.dropLast().last.map { last.decodingStamp - $0.decodingStamp } ?? last.duration
    let step = min(max(lastStep, 1), Int(Int32.max))
    let tail = (0..<held).map { last.decodingStamp + ($0 + 1) * step }
    return packets.dropFirst(held).map(\.decodingStamp) + tail
  }

  /// The longest run of frames in one packet of the container, in stamps. Only the first has a stamp in the file.
  private static func longestSharedStretch(of packets: [Packet]) -> Int {
    let starts = (packets.filter { $0.position != nil } + packets.suffix(1)).map(\.decodingStamp)
    return zip(starts, starts.dropFirst()).map { $1 - $0 }.max() ?? 0
  }

  /// Frames are found by their stamps, so two recordings in one file would be shuffled, or lie hours apart.
  private static func checkClock(of packets: [Packet], tick: Double, beside sound: FFprobeReport.Stream?) throws {
    let soundGoesOn = sound.map { Double($0.packets.longestStep) * ($0.tick ?? 0) <= longestStepSeconds } ?? false
    let stamped = packets.filter { $0.isStamped && $0.position != nil }
    for (before, packet) in zip(stamped, stamped.dropFirst()) {
      let step = Double(packet.decodingStamp - before.decodingStamp) * tick
      guard step < 0 || (step > longestStepSeconds && !soundGoesOn) else { continue }
      let time = Seconds(Double(before.decodingStamp - stamped[0].decodingStamp) * tick)
      let remedy = "give its parts one by one, or mend it with: ffmpeg -i FILE -c copy mended.mkv"
      throw Problem(.badInput, "has a clock that jumps after \(time), as where two files were joined; \(remedy)")
    }
  }

  private mutating func findRate(of stream: FFprobeReport.Stream) {
    if let rate = stream.ratio("r_frame_rate"), areRoundings(ofRate: rate) {
      frames.exactRate = rate
    } else if frames.secondsPerStamp == Self.millisecond {
      frames.rounding = Self.millisecond / 2
    }
  }

  /// Whether each stamp is a frame's time at this rate, but for rounding. Matroska counts in milliseconds, and an MP4
  /// that was made of such a file keeps those.
  private func areRoundings(ofRate rate: Double) -> Bool {
    let tolerance = max(frames.secondsPerStamp, Self.millisecond)
    guard tolerance <= Self.coarsestRounding, 1 / rate > 4 * tolerance else { return false }
    return (0..<frames.count).allSatisfy { index in
      let time = frames.start(of: index)
      return abs(time - (time * rate).rounded() / rate) <= tolerance
    }
  }

  private func lengthOfLastFrame(_ packet: Packet, of stream: FFprobeReport.Stream) -> Double {
    let tick = frames.secondsPerStamp
    let last = frames.count - 1
    var length = Double(packet.duration) * tick
    // Every packet of an AVI lasts one stamp, however many empty ones follow it.
    if packet.duration == 0 || stream.container == "avi" {
      let rate = stream.ratio("r_frame_rate") ?? Self.usualRate
      length = last > 0 ? frames.start(of: last) - frames.start(of: last - 1) : 1 / rate
    }
    // A recording of a screen can stay on its last frame for long, and then only the stream's duration tells.
    if stream.container == "mov", let start = stream.integer("start_pts"), let duration = stream.integer("duration_ts"),
      duration != Self.unknownDuration
    {
      let stated = Double(start + duration - frames.stamps[last]) * tick
      if stated > 2 * length + Self.millisecond { length = stated }
    }
    if let rate = frames.exactRate, abs(length - 1 / rate) <= max(tick, Self.millisecond) { length = 1 / rate }
    return max(length, tick)
  }
}
