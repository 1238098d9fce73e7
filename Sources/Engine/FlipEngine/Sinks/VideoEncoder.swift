import FlipProtocol
import FlipScene
import Posix

/// How the `ffmpeg` program is asked for a video.
package enum VideoEncoder {
  /// One of ffmpeg's descriptors.
  enum Place {
    case pipe(Int)
    case file(Int)

    var canSeek: Bool { if case .file = self { true } else { false } }

    var name: String {
      switch self {
      case .pipe(let number): "pipe:\(number)"
      case .file(let number): "file:/proc/self/fd/\(number)"
      }
    }
  }

  /// One video for ffmpeg to make of raw frames.
  struct Video {
    let plan: RenderPlan
    let drifts: Bool
    let threads: Int
    var source = Place.pipe(0)
    var destination = Place.file(1)

    init(_ work: OutputWork, workers: Int) {
      plan = work.plan
      drifts = work.drifts
      threads = threadCount(for: work.plan, workers: workers, limits: work.setup.limits)
    }
  }

  /// What each of an encoder's threads keeps for a pixel of the frame, at most.
  private static let bytesPerPixelAndThread = 16
  /// Neither encoder gains much from more.
  private static let mostThreads = 16
  /// In frames a second. A slower video needs a coarser clock.
  private static let slowestUsualRate = 1e-4
  /// sRGB's curve, which the samples have. A player that manages colour would show them paler as BT.709's.
  private static let transfer = "iec61966-2-1"
  /// x264's settings for pictures that drift. Half of its usual time goes to looking ahead, to learn which frames and
  /// blocks others will lean on. In a drift the answer is always the same, and is given here.
  private static let driftSettings = [
    // Every eighth frame is coded well, and those between are mostly interpolated.
    "b-adapt=0", "bframes=7", "pbratio=2.2", "scenecut=0", "rc-lookahead=0", "mbtree=0", "qcomp=1",
    // Whole blocks move as their neighbours do.
    "me=dia", "partitions=i8x8,i4x4", "weightp=0",
    // Smooth parts still get finer steps than busy ones, which keeps bands out of skies.
    "aq-strength=0.7",
  ]

  /// The path of ffmpeg. Throws when it is not installed.
  package static func program() throws(Problem) -> String {
    guard let program = Path.program(named: "ffmpeg") else {
      let remedy = "install it (apt install ffmpeg), or write gif or webp"
      throw Problem(
        .encoderFailed, "a video needs the ffmpeg program, which is not in PATH", remedy: remedy, pointer: "/output")
    }
    return program
  }

  /// One thread for each worker, but only as many as fit half of `workerMemory`. By itself, ffmpeg would count all of
  /// the machine's cores.
  package static func threadCount(for plan: RenderPlan, workers: Int, limits: Limits) -> Int {
    let bytesPerThread = plan.width * plan.height * bytesPerPixelAndThread
    let affordable = limits.count(.workerMemory) / 2 / bytesPerThread
    return max(min(workers, affordable, mostThreads), 1)
  }

  /// Whether the encoder's settings depend on how the output's pictures move.
  static func followsMotion(of plan: RenderPlan) -> Bool { plan.format.codec == .h264 && plan.effort != .small }

  /// Files go by their descriptors, so no text of a job's is among the arguments. Only a lone video may have sound,
  /// which comes on descriptor 3.
  static func arguments(for videos: [Video]) -> [String] {
    let inputs = videos.map(input)
    let outputs = videos.enumerated().map { index, video in
      (videos.count > 1 ? "-map \(index) " : "") + output(video)
    }
    let parts = ["-v error -nostdin -y -filter_threads 1"] + inputs + outputs
    return parts.flatMap { $0.split(separator: " ") }.map(String.init)
  }

  private static func input(_ video: Video) -> String {
    let plan = video.plan
    let size = plan.videoSize
    let pixelFormat = plan.matte == nil ? "yuva420p" : "yuv420p"
    let samples = plan.sound == nil ? "" : "-f f32le -ar \(Soundtrack.sampleRate) -ac 2 -i pipe:3"
    return """
      -threads 1 -f rawvideo -pixel_format \(pixelFormat) -video_size \(size.x)x\(size.y) \
      -framerate \(plan.frames.rate) -i \(video.source.name) \(samples)
      """
  }

  private static func output(_ video: Video) -> String {
    let plan = video.plan
    // From version 7.1, the encoder takes its colour tags from the frames, and no longer from its own options.
    let frameTags = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=\(transfer)"
    let streamTags =
      "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc \(transfer) -chroma_sample_location center"
    let canSeek = video.destination.canSeek
    let codec = plan.format.codec == .h264 ? h264(plan, canSeek: canSeek, drifts: video.drifts) : vp9(plan)
    return """
      -vf \(frameTags) -threads \(video.threads) -c:v \(codec) \(streamTags) \(soundCodec(plan, canSeek: canSeek)) \
      -fflags +bitexact -f \(plan.format.name) \(video.destination.name)
      """
  }

  private static func soundCodec(_ plan: RenderPlan, canSeek: Bool) -> String {
    guard let sound = plan.sound else { return "" }
    // AAC's first packet lies before the film's start. In an MP4 of fragments, some readers would play it all the same,
    // and the sound 21 ms late.
    let aac = canSeek ? "aac" : "aac -bsf:a noise=drop=not(n)"
    let codec = plan.format.codec == .h264 ? aac : "libopus -vbr constrained"
    // With no limit on how long a packet waits for the other stream, their order does not depend on who was quicker.
    return "-c:a \(codec) -b:a \(sound.kilobits)k -flags:a +bitexact -max_interleave_delta 0"
  }

  private static func h264(_ plan: RenderPlan, canSeek: Bool, drifts: Bool) -> String {
    // Quality 80 is x264's 18. A slower preset gives a better picture at the same factor, so it takes a higher one.
    // A drift's offsets keep the picture that the same effort gives without its settings.
    let factor = 42 - 0.3 * Double(plan.quality)
    let (preset, offset): (String, Double) =
      switch plan.effort {
      case .fast: ("superfast", drifts ? -0.5 : 1)
      case .balanced: ("veryfast", drifts ? 0.45 : 0)
      // The preset's fifth reference frame would raise 1080p to level 5, which many phones and televisions refuse.
      case .small: ("slow -refs 4", 2.5)
      }
    // On ffmpeg's own clock, a frame of many hours would pass the 31 bits in which an MP4 keeps its duration.
    let clock = plan.frames.rate < slowestUsualRate ? "-video_track_timescale 1000" : ""
    // A header that waits for the first packets can say how much of each stream comes before the film's start.
    let fragments = "frag_keyframe+empty_moov" + (plan.sound == nil ? "" : "+delay_moov")
    let layout = canSeek ? "+faststart" : fragments
    let tuning = drifts ? "-x264-params " + driftSettings.joined(separator: ":") : ""
    return "libx264 \(clock) -preset \(preset) -crf \(factor + offset) \(tuning) -movflags \(layout)"
  }

  private static func vp9(_ plan: RenderPlan) -> String {
    // Quality 0 is VP9's worst factor, 63, and quality 100 is its 15.
    let factor = 63 - 48 * plan.quality / 100
    let speed =
      switch plan.effort {
      case .fast: "-deadline realtime -cpu-used 8"
      case .balanced: "-deadline realtime -cpu-used 7"
      case .small: "-deadline good -cpu-used 4"
      }
    return "libvpx-vp9 \(speed) -row-mt 1 -b:v 0 -crf \(factor)"
  }
}
