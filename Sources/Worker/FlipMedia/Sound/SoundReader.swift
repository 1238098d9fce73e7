import FlipProtocol
import FlipScene
import FlipWire

/// The left and the right channel at one instant, from -1 to 1.
typealias Sample = SIMD2<Float>

/// Decodes one pass through the part of a sound that a playhead plays, as stereo at the soundtrack's sample rate.
///
/// It runs one ffmpeg, whose filters keep the samples in step with the file's timestamps across gaps and drift, so that
/// sound stays with its picture. `read` blocks the calling thread until ffmpeg has given enough.
final class SoundReader {
  /// `atempo` is at its best between these, so a rate outside them takes several.
  private static let tempos = 0.5...2.0
  /// Stamps may be this far from the count of samples before anything is done about it.
  private static let slackSeconds = 0.015
  /// Stamps from a clock have to jump by this much to mean a gap or an overlap, which is filled or cut.
  private static let leastJumpSeconds = 0.15
  /// Anything less is drift or jitter. The sound is stretched to catch up with it, in about this time.
  private static let catchingUpSeconds = 2.0

  /// Decoding starts this long before the first sample that is needed, for codecs that build on earlier packets and
  /// for files whose sound is stored ahead of their picture.
  private static let runUpSeconds = 5.0
  private static let mostDiscardedAtOnce = 1 << 16
  /// ffmpeg's own conversion from one channel to two would make the sound 3 dB quieter. `pan` ignores absent channels.
  private static let toStereo = [
    "aformat=sample_fmts=flt:channel_layouts=mono|stereo", "pan=stereo|FL=FL+FC|FR=FR+FC", "aformat=sample_fmts=flt",
  ]

  private let file: AssetFile
  private let ffmpeg: FFmpeg
  /// How many silent samples are still to come before ffmpeg's first.
  private var silence = 0

  /// It leaves out the first `skipped` samples of the pass.
  ///
  /// ffmpeg builds its filters anew when the channels or the rate change midway. So none of them may count from where
  /// it began, and what has to be done only once is done here.
  init(_ file: AssetFile, _ media: MediaInfo, playhead: Playhead, skipping skipped: Int = 0) throws {
    guard let stream = media.sound else { throw Problem(.badInput, "has no sound") }
    guard stream.isDecodable else { throw Problem.undecodableSound }
    self.file = file
    /// How many samples play these seconds of the file.
    func samples(in seconds: Double) -> Int { Mixer.sample(at: max(seconds, 0) / playhead.rate) }

    // What `atempo` makes depends on where it began, so its samples are skipped only once they are made.
    let passedOver = playhead.rate == 1 ? skipped : 0
    let from = media.origin + playhead.part.lowerBound + Double(passedOver) / Double(Soundtrack.sampleRate)
    var discarded = skipped - passedOver

    // Surround sound is folded down with its front channels as they are. ffmpeg would turn integers down to fit.
    let resampling = "aresample=\(Soundtrack.sampleRate):internal_sample_fmt=fltp:rematrix_maxval=1000"
    var filters: [String]
    if stream.isChained {
      filters = ["asetpts=N/SR/TB", resampling]
      discarded += samples(in: from - media.origin)
    } else {
      filters = ["asetpts=PTS-(\(from))/TB"] + Self.syncFilters(with: stream, by: resampling) + ["atrim=start=0"]
      silence = samples(in: stream.start - from)
    }
    filters += Self.toStereo + Self.tempoFilters(for: playhead.rate)

    let runUp = from - Self.runUpSeconds
    let seeks = stream.canSeek && runUp > max(stream.start, 0)
    let input = try FFmpeg.input(file, analysing: stream.analysedBytes)
    let options = """
      -v error -nostdin -max_error_rate 1 -copyts -filter_threads 1 -threads 1 \(seeks ? FFmpeg.seeking(to: runUp) : "") \
      \(input) -map 0:\(stream.index) \
      -af \(filters.joined(separator: ",")) -f f32le pipe:1
      """
    ffmpeg = try FFmpeg(.ffmpeg, options, reading: file)
    while discarded > 0 { discarded -= try read(min(discarded, Self.mostDiscardedAtOnce)).count }
  }

  /// The filters that keep a sound in step with its stamps.
  ///
  /// `aresample` stretches a sound toward each packet's stamp, so jitter would make its pitch flutter. It gets steadied
  /// stamps, which count the samples and only lean toward those of the file.
  private static func syncFilters(with stream: SoundStream, by resampling: String) -> [String] {
    if stream.hasExactStamps { return ["\(resampling):async=1:min_hard_comp=\(slackSeconds)"] }
    // Variable 0 is the time at which a packet is due, and variable 1 is how much later its stamp is.
    let length = "NB_SAMPLES/SR"
    let lean = "(ld(1)-clip(ld(1),-\(slackSeconds),\(slackSeconds)))*min(\(length)/\(catchingUpSeconds),1)"
    let steps = [
      "st(1,T-ld(0))",
      "st(0,if(not(N)+gt(abs(ld(1)),\(leastJumpSeconds)),T,ld(0)+\(lean))+\(length))",
      "round((ld(0)-\(length))/TB)",
    ]
    let stretching = "min_comp=0.001:max_soft_comp=0.1:min_hard_comp=\(leastJumpSeconds / 2)"
    return ["asetpts='\(steps.joined(separator: ";"))'", "\(resampling):\(stretching)"]
  }

  /// What changes the speed and keeps the pitch, as a player does.
  ///
  /// `atempo` moves a sound by up to half of its window, which is a 24th of a second. Told that the samples come more
  /// slowly, it takes fewer of them for a window, and keeps better time.
  private static func tempoFilters(for rate: Double) -> [String] {
    guard rate != 1 else { return [] }
    let (pretendedRate, windowSamples) = rate < tempos.lowerBound ? (12_000, 512.0) : (24_000, 1024.0)
    var filters = ["asetrate=\(pretendedRate)"]
    var rest = rate
    while rest != 1 {
      let step = min(max(rest, tempos.lowerBound), tempos.upperBound)
      filters.append("atempo=\(step)")
      // It places a window by its start, and so brings a slowed sound too early.
      if step < 1 { filters.append("adelay=\(Int(windowSamples / 2 * (1 / step - 1)))S:all=1") }
      rest /= step
    }
    return filters + ["asetrate=\(Soundtrack.sampleRate)"]
  }

  /// Whether ffmpeg has met anything odd, in the samples so far or in those just ahead.
  var hasComplained: Bool { ffmpeg.hasComplained }

  /// The next samples. Past the sound's end, they are silent.
  func read(_ count: Int) throws -> [Sample] {
    var samples = [Sample](repeating: .zero, count: count)
    let silent = min(silence, count)
    silence -= silent
    try file.unchanged {
      let hasEnded = try samples[silent...].withUnsafeMutableBytes { try ffmpeg.read(into: $0) < $0.count }
      if hasEnded, let failure = try ffmpeg.failure() {
        throw Problem(.badInput, "has sound that cannot be decoded (\(failure)); copy or save it again")
      }
    }
    return samples
  }
}

extension Problem {
  static let undecodableSound = Problem(
    .badInput, "has sound that ffmpeg cannot decode; save that as AAC, MP3 or WAV, or do without it")
}
