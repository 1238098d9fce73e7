import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Adds a soundtrack's cues up, sample by sample.
///
/// A *pass* is one playing of a cue's trimmed part, and a loop has many. Each pass of each cue is placed by its own
/// time, so no error adds up over a long film. A cue has a decoder only while it is heard, so a film may have any
/// number of cues. The sum goes through a `Limiter`, so that it never clips.
///
/// The mixer runs on one thread, in a worker outside the pool. It blocks on its decoders and on `write`, so the video's
/// encoder sets its pace.
package final class Mixer {
  /// A clip or a sound that has been examined.
  package struct Source {
    let media: MediaInfo
    let open: () throws -> AssetFile
    let explain: (any Error) -> any Error

    /// `explain` adds the asset's name and place to an error.
    package init(
      _ media: MediaInfo, open: @escaping () throws -> AssetFile, explain: @escaping (any Error) -> any Error
    ) {
      self.media = media
      self.open = open
      self.explain = explain
    }
  }

  /// All that a short pass's samples depend on.
  private struct PassKey: Hashable {
    let asset: Asset
    let part: ClosedRange<Double>
    let rate: Double
  }

  /// A cue that is being heard.
  private final class Voice {
    /// A long pass that is being decoded, and is read in order.
    struct Reading {
      let reader: SoundReader
      let passStart: Int
    }

    let cue: Soundtrack.Cue
    let source: Source
    let heard: Range<Int>
    /// All the samples of a short pass.
    var kept: [Sample]?
    var reading: Reading?

    init(_ cue: Soundtrack.Cue, source: Source) {
      self.cue = cue
      self.source = source
      heard = Mixer.sample(at: cue.heard.lowerBound)..<Mixer.sample(at: cue.heard.upperBound)
    }
  }

  private static let rate = Double(Soundtrack.sampleRate)
  private static let blockSamples = 32 * Limiter.chunkSamples
  /// A pass up to this long is decoded once and kept, for loops and for a sound that many cues play.
  private static let longestKeptSeconds = 10.0
  private static let mostKeptSamples = 60 * Soundtrack.sampleRate

  private let soundtrack: Soundtrack
  private let sources: [Asset: Source]
  private let keptPasses = BoundedCache<PassKey, [Sample]>(capacity: mostKeptSamples)
  /// Where each sound is damaged. It is looked for only once a probe or ffmpeg has shown signs of damage.
  private var damage: [Asset: SoundDamage] = [:]

  package init(_ soundtrack: Soundtrack, sources: [Asset: Source]) {
    self.soundtrack = soundtrack
    self.sources = sources
  }

  /// The sample of the job that is nearest to a time. It is clamped, so that no time overflows.
  static func sample(at time: Double) -> Int {
    let farthest = 0x1p60
    return Int(min(max((time * rate).rounded(), -farthest), farthest))
  }

  /// Hands on the whole soundtrack, a block at a time, as pairs of 32-bit floats.
  package func mix(_ write: (UnsafeRawBufferPointer) throws -> Void) throws {
    let first = Self.sample(at: soundtrack.stretch.lowerBound)
    let end = max(Self.sample(at: soundtrack.stretch.upperBound), first + 1)
    var waiting = soundtrack.cues[...]
    var voices: [Voice] = []
    var limiter = Limiter()
    for start in stride(from: first, to: end, by: Self.blockSamples) {
      let span = start..<min(start + Self.blockSamples, end)
      while let cue = waiting.first, Self.sample(at: cue.heard.lowerBound) < span.upperBound {
        waiting.removeFirst()
        if let source = sources[cue.asset] { voices.append(Voice(cue, source: source)) }
      }
      var block = [Sample](repeating: .zero, count: span.count)
      for voice in voices {
        do { try add(voice, to: &block, covering: span) } catch { throw voice.source.explain(error) }
      }
      try limiter.exchange(block).withUnsafeBytes(write)
      voices.removeAll { $0.heard.upperBound <= span.upperBound }
    }
    try limiter.exchange([]).withUnsafeBytes(write)
  }

  private func add(_ voice: Voice, to block: inout [Sample], covering span: Range<Int>) throws {
    var rest = span.clamped(to: voice.heard)
    guard span.overlaps(voice.heard) else { return }
    while !rest.isEmpty {
      let pass = Self.pass(of: voice.cue.playhead, holding: rest.lowerBound)
      let part = rest.clamped(to: pass)
      let samples = try samples(part, ofPassFrom: pass.lowerBound, of: voice)
      try checkForDamage(part, ofPassFrom: pass.lowerBound, of: voice)
      for (place, sample) in zip(part, samples) {
        block[place - span.lowerBound] += sample * Float(voice.cue.gain(at: Double(place) / Self.rate))
      }
      rest = part.upperBound..<rest.upperBound
    }
  }

  /// The samples of the job that one pass covers. It always holds `place`, whatever rounding does.
  private static func pass(of playhead: Playhead, holding place: Int) -> Range<Int> {
    let length = max(playhead.passSeconds, 1 / rate)
    let played = (Double(place) + 0.5) / rate - playhead.start
    let passesBefore = playhead.loops ? (played / length).rounded(.down) : 0
    let start = playhead.start + passesBefore * length
    return min(sample(at: start), place)..<max(sample(at: start + length), place + 1)
  }

  /// What a voice plays in some samples of the job, before its gain. It may end early, where the rest is silent.
  private func samples(_ part: Range<Int>, ofPassFrom start: Int, of voice: Voice) throws -> ArraySlice<Sample> {
    let offset = part.lowerBound - start
    if voice.cue.playhead.passSeconds <= Self.longestKeptSeconds {
      let pass = try voice.kept ?? keptPass(of: voice)
      voice.kept = pass
      return pass.dropFirst(offset).prefix(part.count)
    }
    let begun = voice.reading?.passStart == start ? voice.reading : nil
    let reading = try begun ?? Voice.Reading(reader: reader(for: voice, skipping: offset), passStart: start)
    voice.reading = reading
    return try read(part.count, from: reading.reader, for: voice)[...]
  }

  private func keptPass(of voice: Voice) throws -> [Sample] {
    let playhead = voice.cue.playhead
    let key = PassKey(asset: voice.cue.asset, part: playhead.part, rate: playhead.rate)
    if let known = keptPasses[key] { return known }
    // Rounding makes some passes one sample longer than others.
    let pass = try read(Self.sample(at: playhead.passSeconds) + 1, from: reader(for: voice), for: voice)
    keptPasses.keep(pass, for: key, cost: pass.count)
    return pass
  }

  private func read(_ count: Int, from reader: SoundReader, for voice: Voice) throws -> [Sample] {
    let samples = try reader.read(count)
    let mayBeDamaged = reader.hasComplained || voice.source.media.sound?.isSuspect == true
    if mayBeDamaged, damage[voice.cue.asset] == nil {
      let file = try voice.source.open()
      damage[voice.cue.asset] = try file.unchanged { try SoundDamage(of: file) }
    }
    return samples
  }

  /// Damage matters only where it would be heard, so a `trim` can go around it.
  private func checkForDamage(_ part: Range<Int>, ofPassFrom start: Int, of voice: Voice) throws {
    let playhead = voice.cue.playhead
    let origin = voice.source.media.origin
    func stamp(of place: Int) -> Double {
      origin + playhead.part.lowerBound + Double(place - start) / Self.rate * playhead.rate
    }
    let played = stamp(of: part.lowerBound)...stamp(of: part.upperBound - 1)
    guard let found = damage[voice.cue.asset]?.first(in: played) else { return }
    let time = Seconds(((found - origin) * 100).rounded() / 100)
    throw Problem(
      .badInput, "has damaged sound at \(time); copy or save it again, or leave that part out with \"trim\"")
  }

  private func reader(for voice: Voice, skipping skipped: Int = 0) throws -> SoundReader {
    try SoundReader(voice.source.open(), voice.source.media, playhead: voice.cue.playhead, skipping: skipped)
  }
}
