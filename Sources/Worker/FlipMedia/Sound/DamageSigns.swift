/// What shows that a stretch of a sound is missing, even though every packet that is left can be decoded.
struct DamageSigns {
  /// In these, a gap means that packets were lost. Recorders that pause write other containers.
  private static let gaplessContainers = ["mpegts", "mpeg", "asf"]
  /// The shortest gaps that count, where stamps may jitter and where they are close to exact.
  private static let leastGapSeconds = (jittering: 0.25, exact: 0.03)
  /// The containers that are a bare row of frames, with the bytes of the largest frame that each can have. Bytes that
  /// make no sense end up in a packet there, and leave no gap in time.
  private static let largestFrames = ["mp3": 1729, "aac": 8191, "ac3": 4096, "eac3": 8192]

  /// In stamps.
  private let longestGap: Double
  private let largestFrame: Int?

  init(of stream: FFprobeReport.Stream, in report: FFprobeReport) {
    let seconds =
      if report.hasSkipped || stream.container == "flac" {
        Self.leastGapSeconds.exact
      } else {
        Self.gaplessContainers.contains(stream.container) ? Self.leastGapSeconds.jittering : .infinity
      }
    longestGap = seconds / (stream.tick ?? 1)
    largestFrame = Self.largestFrames[stream.container]
  }

  /// Whether the file is a bare row of frames, between which tags may stand.
  var isBare: Bool { largestFrame != nil }

  func isLoss(gap: Int) -> Bool { Double(gap) > longestGap }
  func holdsJunk(packetOf bytes: Int) -> Bool { bytes > largestFrame ?? .max }
  func show(in packets: PacketSummary) -> Bool {
    isLoss(gap: packets.longestGap) || holdsJunk(packetOf: packets.largestSize)
  }
}

extension FFprobeReport.Stream {
  /// AMR marks a pause in speech with frames that ffmpeg refuses to decode. Silence is right for those.
  var leavesOutPauses: Bool { text("codec_name")?.hasPrefix("amr_") == true }
}
