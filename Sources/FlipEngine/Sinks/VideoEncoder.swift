import FlipProtocol
import FlipScene
import Posix

/// How the `ffmpeg` program is asked for a video.
package enum VideoEncoder {
  /// What each of an encoder's threads keeps for a pixel of the frame, at most.
  private static let bytesPerPixelAndThread = 16
  /// Neither encoder gains much from more.
  private static let mostThreads = 16
  /// In frames a second. A slower video needs a coarser clock.
  private static let slowestUsualRate = 1e-4
  /// sRGB's curve, which the samples have. A player that manages colour would show them paler as BT.709's.
  private static let transfer = "iec61966-2-1"

  /// The path of ffmpeg. Throws when it is not installed.
  package static func program() throws(Problem) -> String {
    guard let program = Path.program(named: "ffmpeg") else {
      let remedy = "install it (apt install ffmpeg), or write gif or webp"
      throw Problem(
        .encoderFailed, "a video needs the ffmpeg program, which is not in PATH; \(remedy)", pointer: "/output")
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

  /// The output is ffmpeg's descriptor 1 and the sound its descriptor 3, so no text of a job's is among its arguments.
  static func arguments(for plan: RenderPlan, canSeek: Bool, threads: Int) -> [String] {
    let size = plan.videoSize
    let pixelFormat = plan.matte == nil ? "yuva420p" : "yuv420p"
    // From version 7.1, the encoder takes its colour tags from the frames, and no longer from its own options.
    let frameTags = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=\(transfer)"
    let streamTags =
      "-color_range tv -colorspace bt709 -color_primaries bt709 -color_trc \(transfer) -chroma_sample_location center"
    let codec = plan.format.codec == .h264 ? h264(plan, canSeek: canSeek) : vp9(plan)
    let destination = canSeek ? "file:/proc/self/fd/1" : "pipe:1"
    let samples = plan.sound == nil ? "" : "-f f32le -ar \(Soundtrack.sampleRate) -ac 2 -i pipe:3"
    let line = """
      -v error -nostdin -y -filter_threads 1 -threads 1 -f rawvideo -pixel_format \(pixelFormat) \
      -video_size \(size.x)x\(size.y) -framerate \(plan.frames.rate) -i pipe:0 \(samples) -vf \(frameTags) \
      -threads \(threads) -c:v \(codec) \(streamTags) \(soundCodec(plan, canSeek: canSeek)) -fflags +bitexact \
      -f \(plan.format.name) \(destination)
      """
    return line.split(separator: " ").map(String.init)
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

  private static func h264(_ plan: RenderPlan, canSeek: Bool) -> String {
    // Quality 80 is x264's 18. A slower preset gives a better picture at the same factor, so it takes a higher one.
    let factor = 42 - 0.3 * Double(plan.quality)
    let (preset, offset): (String, Double) =
      switch plan.effort {
      case .fast: ("superfast", 1)
      case .balanced: ("veryfast", 0)
      // The preset's fifth reference frame would raise 1080p to level 5, which many phones and televisions refuse.
      case .small: ("slow -refs 4", 2.5)
      }
    // On ffmpeg's own clock, a frame of many hours would pass the 31 bits in which an MP4 keeps its duration.
    let clock = plan.frames.rate < slowestUsualRate ? "-video_track_timescale 1000" : ""
    // A header that waits for the first packets can say how much of each stream comes before the film's start.
    let fragments = "frag_keyframe+empty_moov" + (plan.sound == nil ? "" : "+delay_moov")
    let layout = canSeek ? "+faststart" : fragments
    return "libx264 \(clock) -preset \(preset) -crf \(factor + offset) -movflags \(layout)"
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
