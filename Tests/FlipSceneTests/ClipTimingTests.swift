import FlipScene
import Testing

@Suite struct ClipTimingTests {
  private let recordings: Recordings = [
    Asset(.video, "a"): Recording(seconds: 2, hasSound: true),
    Asset(.audio, "s"): Recording(seconds: 3, hasSound: true),
  ]

  private func film(_ layer: String, keys: String = "", output: String = #""a.mp4""#) throws -> Job {
    try job(#"{"size": [8, 8], \#(keys) "layers": [{\#(layer)}], "output": \#(output)}"#)
  }

  private func plan(_ job: Job) throws -> RenderPlan { try RenderPlan(job, limits: Limits(), recordings: recordings) }

  @Test(arguments: [
    (#""start": 1"#, 0.5, 0), (#""start": 1"#, 1.5, 0.5), (#""rate": 4"#, 0.25, 1), (#""trim": [0.5, 1]"#, 9, 1),
    (#""trim": [0.5, 1], "loop": true"#, 1.2, 0.7), (#""trim": [1, 9], "loop": true"#, 1, 1),
  ])
  func aFacePlaysItsPart(keys: String, time: Double, position: Double) throws {
    let job = try film(#""video": {"path": "a", \#(keys)}"#)
    let layers = Timeline(job, imageSizes: [[8, 8]], recordings: recordings).pose(at: time).nodes.flatMap(\.layers)
    #expect(try #require(layers.first?.face?.image?.moment).position ~= position)
  }

  @Test func aPlanAwaitsOnlyClipsThatSetItsLength() throws {
    let open = try film(#""video": "a""#, output: #"{"frames": [50, 59]}"#)
    #expect(try RenderPlan(open, limits: Limits()).frames.awaitsLength)
    #expect(try !plan(open).frames.awaitsLength)
    #expect(throws: Problem.self) { try plan(film(#""video": "a""#, output: #"{"frames": [50, 61]}"#)) }
    for job in [
      try film(#""video": {"path": "a", "loop": true}"#), try film(#""video": "a""#, keys: #""duration": 1,"#),
    ] {
      #expect(try !RenderPlan(job, limits: Limits()).frames.awaitsLength)
    }
  }

  @Test func aClipOnABackOrInAMaskSetsTheLength() throws {
    #expect(try plan(film(#""back": {"video": {"path": "a", "start": 1}}"#)).frames.count == 91)
    #expect(try plan(film(#""mask": {"video": {"path": "a", "rate": 0.5}}"#)).frames.count == 121)
  }

  @Test func aClipIsHeardWhileItsFaceIsOneOfTheLayers() throws {
    let clip = #""video": {"path": "a", "volume": 1, "loop": true}"#
    func heard(_ layer: String) throws -> [Range<Double>]? {
      try plan(film(layer, keys: #""duration": 9,"#)).sound?.cues.map(\.heard)
    }
    let flip = #""transition": "flipFromLeft", "start": 1, "duration": 1"#
    #expect(try heard(#"\#(clip), "animations": [{\#(flip), "face": {}}]"#) == [0..<2])
    #expect(try heard(#"\#(clip), "back": {}, "animations": [{\#(flip)}]"#) == [0..<9])
    let drag = #""transition": "flipFromLeft", "start": 1, "duration": 1, "drag": [[0, 0], [1, 0.2]], "range": [0, 1]"#
    #expect(try heard(#""animations": [{\#(drag), "face": {\#(clip)}}]"#) == [1..<3])
  }

  @Test func aFadeEndsWithTheJobAndNotWithItsFrames() throws {
    let keys = #""duration": 2, "audio": {"path": "s", "volume": 2, "fadeOut": 1},"#
    let sound = try #require(try plan(film("", keys: keys, output: #"{"path": "a.mp4", "frames": [15, 44]}"#)).sound)
    #expect(sound.stretch == 0.5..<1.5)
    #expect(sound.cues.map { $0.gain(at: 1.5) } == [1])
  }
}
