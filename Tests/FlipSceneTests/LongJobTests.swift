import FlipScene
import Testing

private let endless = [
  #"{"to": {"opacity": 0}, "duration": 1e9, "repeat": 1e9}"#,
  #"{"to": {"opacity": 0}, "duration": 1e9, "repeat": 1e6}"#,
  #"{"to": {"opacity": 0}, "easing": {"mass": 100, "damping": 1e-5}, "repeat": 1e9}"#,
]

private func text(_ animation: String, output: String) -> String {
  #"{"size": [8, 8], "fps": 1000, "layers": [{"animations": [\#(animation)]}], "output": {\#(output)}}"#
}

private func plan(_ text: String) throws -> RenderPlan { try RenderPlan(job(text), limits: Limits()) }

@Suite struct LongJobTests {
  @Test(arguments: endless, ["", #""count": 3"#])
  func anEndlessJobIsRefused(animation: String, output: String) throws {
    let mistake = try #require(mistakes(in: text(animation, output: output)).first)
    #expect(mistake.origin.pointer == "/layers")
    #expect(mistake.detail.contains("ends so late that the job has more than 9007199254740992 frames"))
  }

  @Test(arguments: endless)
  func aPartOfAnEndlessJobCanBeDrawn(animation: String) throws {
    let part = try plan(text(animation, output: #""frames": [10, 19]"#)).frames
    #expect(part.count == 10 && part.firstNumber == 10 && part.time(of: 9) == 0.019)
    #expect(try plan(text(animation, output: #""frames": [0, 1e9], "count": 3"#)).frames.time(of: 1) == 500_000)
    #expect(try plan(text(animation, output: #""times": [0, 1e9]"#)).frames.count == 2)
  }

  @Test(arguments: [("webp", 16_777.0), ("mp4", 214_748), ("webm", 1e9)])
  func aFrameLastsNoLongerThanItsFormatCanSay(format: String, longest: Double) {
    func job(seconds: Double) -> String {
      let animation = #"{"to": {"opacity": 0}, "start": -0.001, "duration": \#(seconds / 2), "repeat": 4}"#
      return text(animation, output: #""format": "\#(format)", "count": 2"#)
    }
    #expect(mistakes(in: job(seconds: longest)).isEmpty)
    #expect(mistakes(in: job(seconds: longest + 1)).map(\.origin.pointer) == ["/output/count"])
  }

  @Test func stillsMayLieAnyTimeApart() throws {
    let stills = try plan(#"{"size": [8, 8], "duration": 1e9, "output": {"path": "%d.webp", "count": 2}}"#)
    #expect(stills.fileCount == 2 && stills.warnings.isEmpty)
  }

  @Test func aVideoHasAFastestRate() {
    let job = #"{"size": [8, 8], "fps": 1e5, "duration": 0, "output": {"format": "mp4", "count": 30000}}"#
    #expect(mistakes(in: job).map(\.origin.pointer) == ["/output/count"])
  }

  @Test(arguments: [Double.nan, .infinity, -.infinity, 1e300])
  func aJobBuiltInSwiftMayHoldAnyNumber(number: Double) {
    let animation = Animation { animation in
      animation.duration = number
      animation.repeatCount = .max
      animation.to = Values { $0.opacity = number }
    }
    let job = Job(size: [number, 8]) { job in
      job.fps = number
      job.background = Color(red: number, green: 0, blue: 0)
      job.layers = [Layer { $0.animations = [animation] }]
      job.output = Output { $0.frames = .min ... .max }
    }
    #expect(#expect(throws: Problem.self) { try job.validate() }?.diagnostics.count == 8)
    #expect(throws: Problem.self) { try Job(parsing: job.encoded().utf8) }
  }

  @Test(arguments: [Double.nan, .infinity, 1e300, 0x1p63, 0x1p54])
  func aCountlessCountStaysSo(seconds: Double) {
    let count = Seconds(seconds).ticks(perSecond: 1)
    #expect([count, count + count, count - Count(.max), count - Count(5)].allSatisfy { $0.int(upTo: .max) == nil })
  }
}
