import FlipScene
import FlipWire
import Posix
import Testing

@testable import FlipMedia

private let rate = Soundtrack.sampleRate

private func samples(in seconds: Double) -> Int { Int((seconds * Double(rate)).rounded()) }

private func steady(_ level: Float, seconds: Double) -> [Sample] {
  Array(repeating: [level, level], count: samples(in: seconds))
}

/// A sound in which every sample and both channels differ, so that a mix shows exactly which sample it has where.
private func ramp(seconds: Double) -> [Sample] {
  (1...samples(in: seconds)).map { Sample(1, -1) * Float($0) * 0x1p-21 }
}

/// A WAV of floats at the soundtrack's rate, which ffmpeg passes on unchanged.
private func wav(_ sound: [Sample]) -> [UInt8] {
  let data = sound.withUnsafeBytes(Array.init)
  let format = [(3, 2), (2, 2), (rate, 4), (8 * rate, 4), (8, 2), (32, 2)].flatMap { littleEndian($0, $1) }
  let body = joined(ascii("WAVEfmt "), littleEndian(16, 4), format, ascii("data"), littleEndian(data.count, 4), data)
  return joined(ascii("RIFF"), littleEndian(body.count, 4), body)
}

/// Sounds as files, and the mixes of jobs that play them.
private final class SoundFiles {
  struct Named: Error, Equatable {
    let name: String
  }

  private var files: [String: (file: AssetFile, media: MediaInfo)] = [:]
  /// The name of the file, for each time that the mixer has opened one.
  private(set) var opened: [String] = []
  /// The files that can no longer be opened.
  var lost: Set<String> = []

  init(_ sounds: [String: [Sample]]) throws {
    for (name, sound) in sounds {
      let file = try asset(wav(sound))
      files[name] = (file, try #require(MediaFile.sound(file).media))
    }
  }

  /// The sound of a video. `output` holds more keys of its output.
  func mix(_ audio: String, seconds: Double, output: String = "") throws -> [Sample] {
    let text = """
      {"size": [16, 16], "fps": 10, "duration": \(seconds), "audio": [\(audio)], "output": {\(output) "path": "a.mp4"}}
      """
    var recordings: Recordings = [:]
    var sources: [Asset: Mixer.Source] = [:]
    for (name, (file, media)) in files {
      func open() throws -> AssetFile {
        if lost.contains(name) { throw Named(name: "") }
        opened.append(name)
        return file
      }
      recordings[Asset(.audio, name)] = media.recording
      sources[Asset(.audio, name)] = Mixer.Source(media, open: open) { _ in Named(name: name) }
    }
    let plan = try RenderPlan(Job(parsing: text.utf8), limits: Limits(), recordings: recordings)
    var mixed: [Sample] = []
    try Mixer(#require(plan.sound), sources: sources).mix { mixed += $0.bindMemory(to: Sample.self) }
    return mixed
  }
}

/// Compares whole sounds, and names only the first sample that differs.
private func expect(
  _ mixed: [Sample], is wanted: [Sample], within error: Float = 0, at location: SourceLocation = #_sourceLocation
) {
  let counts = (mixed: mixed.count, wanted: wanted.count)
  #expect(counts.mixed == counts.wanted, sourceLocation: location)
  let wrong = zip(mixed, wanted).enumerated().first { _, pair in
    !(abs(pair.0.x - pair.1.x) <= error && abs(pair.0.y - pair.1.y) <= error)
  }
  #expect(wrong == nil, sourceLocation: location)
}

extension Media {
  @Suite(.enabled(if: Path.program(named: "ffmpeg") != nil, "needs ffmpeg")) struct MixerTests {
    @Test func aTrimmedSoundLiesAtItsStartToTheSample() throws {
      let sound = ramp(seconds: 0.5)
      let mixed = try SoundFiles(["a.wav": sound])
        .mix(#"{"path": "a.wav", "start": 0.25, "trim": [0.1, 0.4]}"#, seconds: 1)
      expect(mixed, is: steady(0, seconds: 0.25) + sound[4800..<19200] + steady(0, seconds: 0.45))
    }

    @Test func aSoundEndsWithTheJob() throws {
      let sound = ramp(seconds: 0.5)
      let mixed = try SoundFiles(["a.wav": sound]).mix(#"{"path": "a.wav", "start": 0.1}"#, seconds: 0.3)
      expect(mixed, is: steady(0, seconds: 0.1) + sound.prefix(9600))
    }

    @Test func soundsAddUpByTheirVolumesInWhicheverOrderTheyAreListed() throws {
      let files = try SoundFiles(["a.wav": steady(0.25, seconds: 0.4), "b.wav": steady(0.125, seconds: 0.4)])
      let audio = #"{"path": "b.wav", "start": 0.3, "volume": 3}, {"path": "a.wav", "volume": 0.5}"#
      let wanted = steady(0.125, seconds: 0.3) + steady(0.5, seconds: 0.1) + steady(0.375, seconds: 0.3)
      expect(try files.mix(audio, seconds: 0.7), is: wanted)
    }

    @Test(arguments: [(loops: false, end: 0.5), (loops: true, end: 0.8)])
    func fadesAreStraightAndEndWithTheSoundOrTheJob(loops: Bool, end: Double) throws {
      let audio = #"{"path": "a.wav", "start": 0.1, "fadeIn": 0.2, "fadeOut": 0.1, "loop": \#(loops)}"#
      let wanted = (0..<samples(in: 0.8)).map { index in
        let time = Double(index) / Double(rate)
        let gain = min((time - 0.1) / 0.2, (end - time) / 0.1, 1)
        return Sample(repeating: Float(0.5 * max(gain, 0)))
      }
      expect(try SoundFiles(["a.wav": steady(0.5, seconds: 0.4)]).mix(audio, seconds: 0.8), is: wanted, within: 1e-6)
    }

    @Test func aShortLoopHasNoGapsAndIsDecodedOnce() throws {
      let sound = ramp(seconds: 0.1)
      let files = try SoundFiles(["a.wav": sound])
      let mixed = try files.mix(#"{"path": "a.wav", "loop": true}"#, seconds: 0.5)
      expect(mixed, is: Array(repeatElement(sound, count: 5).joined()))
      #expect(files.opened == ["a.wav"])
    }

    @Test func aLoopOfNoWholeNumberOfSamplesDoesNotDrift() throws {
      let sound = ramp(seconds: 0.1)
      // A pass has 480.384 samples.
      let pass = 0.010_008
      let mixed = try SoundFiles(["a.wav": sound])
        .mix(#"{"path": "a.wav", "loop": true, "trim": [0, \#(pass)]}"#, seconds: 1)
      #expect(mixed.indices.filter { mixed[$0] == sound[0] } == (0..<100).map { samples(in: Double($0) * pass) })
    }

    @Test func cuesShareADecodedSoundOnlyIfTheyPlayTheSamePart() throws {
      let sound = ramp(seconds: 0.2)
      let files = try SoundFiles(["a.wav": sound])
      let audio = #""a.wav", {"path": "a.wav", "start": 0.2, "trim": [0.1, 0.2]}, {"path": "a.wav", "start": 0.3}"#
      expect(try files.mix(audio, seconds: 0.5), is: sound + sound.suffix(4800) + sound)
      #expect(files.opened.count == 2)
    }

    @Test func aRangeOfFramesEntersALongLoopMidwayAndCrossesItsEnd() throws {
      let sound = ramp(seconds: 10.2)
      let mixed = try SoundFiles(["a.wav": sound])
        .mix(#"{"path": "a.wav", "loop": true}"#, seconds: 30, output: #""frames": [200, 207],"#)
      expect(mixed, is: Array(sound.suffix(19200) + sound.prefix(19200)))
    }

    @Test func aSumThatIsTooLoudIsTurnedDownEvenlyAndThenRecovers() throws {
      let files = try SoundFiles(["a.wav": steady(0.75, seconds: 0.1), "b.wav": steady(0.5, seconds: 0.1)])
      let audio = #"{"path": "a.wav", "loop": true}, {"path": "b.wav", "start": 0.2, "volume": 4}"#
      let mixed = try files.mix(audio, seconds: 2)
      let peak = mixed.map(\.x).max() ?? 0
      #expect((0.9...1).contains(peak))
      expect(Array(mixed[9600..<14400]), is: steady(0.95, seconds: 0.1), within: 1e-6)
      expect(Array(mixed.prefix(4800) + mixed.suffix(4800)), is: steady(0.75, seconds: 0.2))
    }

    @Test func aSoundThatCannotBeReadFailsTheMixUnderItsOwnName() throws {
      let files = try SoundFiles(["a.wav": steady(0.1, seconds: 0.1), "b.wav": steady(0.1, seconds: 0.1)])
      files.lost = ["b.wav"]
      #expect(throws: SoundFiles.Named(name: "b.wav")) { try files.mix(#""a.wav", "b.wav""#, seconds: 0.2) }
    }

    @Test func noTimeIsTooFarAwayToHaveASample() {
      #expect(Mixer.sample(at: 1e300) > samples(in: 1e9))
      #expect(Mixer.sample(at: -.infinity) < -samples(in: 1e9))
    }
  }
}
