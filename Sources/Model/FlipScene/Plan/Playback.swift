/// The clock of a format that plays its frames, and so the times that it can hold.
package struct Playback: Sendable {
  private let ticksPerSecond: Double
  /// For how many ticks it can show one frame.
  private let longestFrame: Int

  /// The most frames a second. Browsers play a frame of 10 ms or less for 100 ms.
  private var fastestRate: Double?
  /// Whether a frame that lasts too long is cut short with a warning, and not refused.
  private var shortensFrames = false

  /// A delay is 16 bits of hundredths of a second.
  package static let gif = Playback(
    ticksPerSecond: 100, longestFrame: Int(UInt16.max), fastestRate: 50, shortensFrames: true)
  /// A duration is 24 bits of milliseconds.
  package static let webp = Playback(ticksPerSecond: 1000, longestFrame: 1 << 24 - 1, fastestRate: 90)
  /// A delay is a fraction of two 16-bit numbers, and so may be whole seconds.
  static let apng = Playback(ticksPerSecond: 1000, longestFrame: Int(UInt16.max) * 1000, fastestRate: 90)
  /// ffmpeg keeps a duration in 31 bits, and picks a clock that is at least this fast.
  static let mp4 = Playback(ticksPerSecond: 10_000, longestFrame: Int(Int32.max))
  /// libvpx takes no longer unit of time.
  static let webm = Playback(ticksPerSecond: 1, longestFrame: 1_000_000_000)

  /// ffmpeg reads a rate as a fraction of two 32-bit numbers.
  private static let fastestVideo = Double(Int32.max)
  /// A rate that is above the fastest by no more than this is so only by rounding.
  private static let rateSlack = 1e-9

  /// For how many ticks a frame shows. Its start and its end are each rounded, so that errors do not add up.
  package func ticks(ofFrame index: Int, in frames: FrameList) -> Int {
    let start = frames.start(of: index).ticks(perSecond: ticksPerSecond)
    let end = frames.start(of: index + 1).ticks(perSecond: ticksPerSecond)
    let shortest = fastestRate.map { Int(ticksPerSecond / $0) } ?? 0
    return max((end - start).int(upTo: longestFrame) ?? longestFrame, shortest)
  }

  /// Fits the frames of an animation or a video to its format, or refuses them. Returns what to warn of.
  func fit(_ frames: inout FrameList, to format: FileFormat) throws(Problem) -> Diagnostic? {
    // Every "fps" suits the formats that refuse, so only "count" can be to blame.
    let pointer = "/output/count"
    if format.isVideo, frames.rate > Self.fastestVideo {
      let pace = "\(frames.count) frames in \(frames.duration) are more than a video can play"
      throw Problem(.invalidJob, pace, remedy: "give a lower \"count\" or a longer \"duration\"", pointer: pointer)
        .caused(by: .ofFormat)
    }
    if let fastestRate, frames.rate > fastestRate + Self.rateSlack, frames.count > 1 {
      let before = frames.count
      frames.thin(toRate: fastestRate)
      let limit = "an animated \(format.name) plays at most \(Int(fastestRate)) frames a second"
      return .warning(.outputAdjusted, "\(limit), so \(before - frames.count) of \(before) are dropped")
    }
    let each = frames.start(of: 1)
    if each.frames(at: ticksPerSecond) <= Count(longestFrame) { return nil }
    let longest = Seconds(Double(longestFrame) / ticksPerSecond)
    let complaint = "each frame would last \(each), but one of a \(format.name) lasts at most \(longest)"
    if shortensFrames { return .warning(.outputAdjusted, complaint + ", so it plays too fast") }
    throw Problem(.invalidJob, complaint, remedy: "give a higher \"count\" or a shorter \"duration\"", pointer: pointer)
      .caused(by: .ofFormat)
  }
}
