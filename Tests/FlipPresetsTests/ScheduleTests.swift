import FlipScene
import Testing

@testable import FlipPresets

@Suite struct ScheduleTests {
  private func schedule(_ slides: [Slideshow.Slide], length: Double? = nil, duration: Double? = nil) throws -> Schedule
  {
    try Schedule(of: Slideshow(slides: slides, duration: duration, length: length), usualDuration: 1, hold: 3)
  }

  @Test func aSlideMayHaveItsOwnHold() throws {
    let schedule = try schedule([.init(), .init(hold: 10), .init()])
    #expect(schedule.transitionStarts == [3, 14, 18])
    #expect(schedule.seconds == 19)
  }

  @Test func aClipPlaysToItsEnd() throws {
    let schedule = try schedule([.clip(8), .clip(10), .clip(2), .clip(0.5, isAnimation: true)])
    #expect(schedule.holds == [7.5, 9, 2, 3])
    #expect((0..<4).map { schedule.cue(after: $0).start } == [0.5, 1, 1, 1])
    #expect(!schedule.cue(after: 3).plays)
  }

  @Test func picturesShareWhatTheLengthLeaves() throws {
    let schedule = try schedule([.init(), .clip(11), .init(hold: 2), .init()], length: 30)
    #expect(schedule.holds == [7, 10, 2, 7])
    #expect(schedule.transitionStarts.last == 29)
    #expect(schedule.warnings.isEmpty)
  }

  @Test func clipsAreCutToFitTheLength() throws {
    let schedule = try schedule([.init(), .clip(31), .clip(11)], length: 12)
    #expect(schedule.holds == [1, 6, 2])
    #expect(schedule.warnings.map(\.description) == ["the clips are cut by 32 s in all to fit --length"])
  }

  @Test(arguments: [(3, 2.5), (4, 4), (7, 1), (997, 211.3)])
  func aShortLengthShortensTheTransitions(count: Int, length: Double) throws {
    let schedule = try schedule(Array(repeating: .init(), count: count), length: length)
    let half = length / Double(count) / 2
    #expect((schedule.holds + [schedule.duration]).allSatisfy { abs($0 - half) < 1e-6 })
  }

  @Test func noSlideRestsForLessThanATransition() throws {
    #expect(try schedule([.init(), .clip(100), .clip(2)], length: 10).holds == [1, 5, 1])
    let tight = try schedule([.init(hold: 3), .init(), .clip(100)], length: 5.5)
    #expect(tight.duration == 0.5 && tight.holds == [3, 0.5, 0.5])
    #expect(try schedule([.init(), .init()], length: 2.5, duration: 1).holds == [0.25, 0.25])
  }

  @Test func aLengthThatCannotBeMetIsRefused() {
    func refusal(_ body: () throws -> Schedule) -> Problem.Code? {
      #expect(throws: Problem.self, performing: body)?.first.code
    }
    #expect(refusal { try schedule([.init(), .init(), .init()], length: 2.5, duration: 1) } == .badUsage)
    #expect(refusal { try schedule([.init(), .init(), .init()], length: 0.05) } == .badUsage)
    #expect(refusal { try schedule([.init(hold: 5), .init()], length: 4) } == .badUsage)
    #expect(refusal { try schedule([.init(hold: 1), .init(hold: 1)], length: 9) } == .badUsage)
  }

  @Test func aClipIsHeardOnceAndOnlyWithoutMusic() throws {
    func heard(audio: String? = nil, format: String = "mp4") throws -> [Video] {
      var show = Slideshow(slides: [.clip(20, hold: 2), .init()], fit: .blur, audio: audio)
      show.format = FileFormat(named: format)
      var videos: [Video] = []
      try show.pan().job.forEachFace { face, _ in videos += face.video.map { [$0] } ?? [] }
      return videos.filter { $0.volume > 0 }
    }
    #expect(try heard().map(\.start) == [0])
    #expect(try heard(audio: "song.mp3").isEmpty)
    #expect(try heard(format: "gif").isEmpty)
  }
}
