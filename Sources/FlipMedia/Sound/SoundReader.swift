import FlipProtocol
import FlipScene
import FlipWire

/// The left and the right channel at one instant, from -1 to 1.
typealias Sample = SIMD2<Float>

/// One pass through the part of a sound that a playhead plays, at the soundtrack's rate of samples.
final class SoundReader {
  /// `atempo` is at its best between these, so a rate outside them takes several.
  private static let tempos = 0.5...2.0
  /// A gap or an overlap between packets that is longer than this is filled or cut, to keep the sound in step.
  private static let mostDriftSeconds = 0.015

  private let ffmpeg: FFmpeg

  init(_ file: AssetFile, _ media: MediaInfo, playhead: Playhead) throws {
    guard let stream = media.sound else { throw Problem(.badInput, "has no sound") }
    // A clip's time counts from its first frame, and a sound's from its first sample.
    let zero = media.frames.map { "(\(Double($0.stamps[0]) * $0.secondsPerStamp))/TB" } ?? "STARTPTS"
    var filters = ["asetpts=PTS-\(zero)-\(playhead.part.lowerBound)/TB", "atrim=start=0"]
    // ffmpeg's own way from one channel to two would make the sound 3 dB quieter.
    if stream.isMono { filters.append("pan=stereo|c0=c0|c1=c0") }
    let keepingStep = "async=1:min_hard_comp=\(Self.mostDriftSeconds):first_pts=0"
    filters.append("aresample=\(Soundtrack.sampleRate):\(keepingStep)")
    filters.append("aformat=sample_fmts=flt:channel_layouts=stereo")
    filters += Self.tempoFilters(for: playhead.rate)
    let options = """
      -v error -nostdin -copyts -filter_threads 1 -threads 1 \(FFmpeg.input) -map 0:\(stream.index) \
      -af \(filters.joined(separator: ",")) -f f32le pipe:1
      """
    ffmpeg = try FFmpeg(.ffmpeg, options, reading: file)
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

  /// The next samples. Past the sound's end, they are silent.
  func read(_ count: Int) throws -> [Sample] {
    var samples = [Sample](repeating: .zero, count: count)
    let hasEnded = try samples.withUnsafeMutableBytes { try ffmpeg.read(into: $0) < $0.count }
    if hasEnded, let failure = ffmpeg.failure() {
      let code: Problem.Code = ffmpeg.wasKilled() ? .workerCrashed : .badInput
      throw Problem(code, "has sound that cannot be decoded (\(failure)); copy or save it again")
    }
    return samples
  }
}
