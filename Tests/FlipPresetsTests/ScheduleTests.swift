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
    #expect(schedule.cue(after: 3).closesLoop)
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

  @Test func aClipIsHeardOnceAndMusicSinksUnderIt() throws {
    func job(format: String) throws -> (job: Job, heard: [Video]) {
      var show = Slideshow(slides: [.clip(20, hold: 2), .init()], fit: .blur)
      show.music = Music(songs: [.init(path: "song.mp3", seconds: 60)])
      show.format = FileFormat(named: format)
      let job = try show.pan().job
      var videos: [Video] = []
      job.forEachFace { face, _ in videos += face.video.map { [$0] } ?? [] }
      return (job, videos.filter { $0.volume > 0 })
    }
    #expect(try job(format: "mp4").heard.map(\.trim) == [0...3])
    #expect(try job(format: "mp4").job.audio.map(\.duck) == [0.2])
    #expect(try job(format: "gif").heard.isEmpty)
  }

  @Test func aSweepGetsItsHoldUnlessTheTimeIsFixed() throws {
    func holds(_ show: Slideshow) throws -> [Double] {
      try Schedule(of: show, usualDuration: 1, hold: show.hold ?? 3, neededHolds: [9, 1]).holds
    }
    #expect(try holds(Slideshow(slides: [.init(), .init()])) == [9, 3])
    #expect(try holds(Slideshow(slides: [.init(hold: 2), .init()])) == [2, 3])
    #expect(try holds(Slideshow(slides: [.init(), .init()], hold: 4)) == [4, 4])
    #expect(try holds(Slideshow(slides: [.init(), .init()], length: 12)) == [5, 5])
  }

  @Test(arguments: [(97.0, 0.0), (128, 0.31), (10, 2), (600, 7)], [nil, 61.3] as [Double?])
  func changesFallOnBeats(beat: (perMinute: Double, offset: Double), length: Double?) throws {
    var show = Slideshow(slides: [.init(), .clip(4.3), .init(), .init(hold: 0), .init()], length: length)
    let free = try Schedule(of: show, usualDuration: 1, hold: 3, neededHolds: [0, 0, 5.2, 0, 0])
    show.beat = Beat(perMinute: beat.perMinute, offset: beat.offset)
    let moved = try Schedule(of: show, usualDuration: 1, hold: 3, neededHolds: [0, 0, 5.2, 0, 0])
    let period = 60 / beat.perMinute
    for start in moved.transitionStarts.dropLast(length == nil ? 0 : 1) {
      #expect(abs((start + 0.5 - beat.offset).remainder(dividingBy: period)) < 1e-6)
    }
    #expect(abs(moved.transitionStarts[0] - free.transitionStarts[0]) <= period / 2)
    #expect(abs(moved.holds.reduce(5, +) - (length ?? moved.seconds)) < 1e-6)
    #expect(moved.holds[2] >= 5.2 - 1e-6)
  }

  @Test func songsFollowEachOtherUntilTheShowEnds() {
    let music = Music(songs: [.init(path: "a", seconds: 10), .init(path: "b", seconds: 5)])
    func played(_ length: Double) -> [Audio] { music.sounds(lasting: length, underClips: false) }
    #expect(played(8).map(\.path) == ["a"])
    #expect(played(28).map(\.path) == ["a", "b", "a", "b"])
    #expect(played(28).map(\.followsPrevious) == [false, true, true, true])
    #expect(played(28).map(\.fadeOut) == [0, 0, 0, 2])
    #expect(played(15).count == 2 && played(16).count == 3)
    #expect(played(1e9).count == 1000 && played(1e9).last?.loop == true)
  }

  @Test(arguments: [
    (239.8, ["com.apple.quicktime.model": "iPhone 12"], 0.125), (120, ["com.android.capture.fps": "120"], 0.25),
    (30, ["com.android.capture.fps": "240"], 1), (60, ["com.apple.quicktime.model": "iPhone 12"], 1), (120, [:], 1),
    (120, ["com.apple.quicktime.model": "iPhone 16", "com.apple.quicktime.full-frame-rate-playback-intent": "1"], 1),
  ])
  func onlyAPhonesSlowMotionIsSlowed(frameRate: Double, tags: [String: String], rate: Double) {
    var slide = Slideshow.Slide.clip("a.mov", tags)
    slide.facts.clip?.frameRate = frameRate
    #expect(slide.rate == rate && slide.playingSeconds == 3 / rate && slide.hasSound == (rate == 1))
  }
}
