import FlipEngine
import FlipScene
import Testing

/// Which of a job's settings carry over to an output that it did not ask for.
@Suite struct OutputChoiceTests {
  private static let look = #""pixelRatio": 2, "fps": 5, "quality": 40, "effort": "small""#
  private static let gif = """
    {"path": "a.gif", \(look), "lossy": 9, "matte": "none", "maxBytes": 900, "plays": 2, "frames": [1, 3]}
    """

  private func read(_ choice: OutputChoice, of outputs: String) throws -> ReadJob {
    try JobRequest(keys: #""outputs": [\#(outputs)]"#).choosing(choice).read()
  }

  private func chosen(_ choice: OutputChoice, of outputs: String = gif) throws -> [Output] {
    try read(choice, of: outputs).job.outputs
  }

  private func only(_ keys: String) throws -> [Output] {
    try Job(parsing: #"{"size": [1, 1], "output": {\#(keys)}}"#.utf8).outputs
  }

  @Test func aFrameHasTheLookOfTheFirstOutputButNotItsBudget() throws {
    let outputs = Self.gif + #", {"path": "b.jpg", "times": [0], "quality": 99}"#
    #expect(
      try chosen(.frame(.jpeg, at: 0.5, .init()), of: outputs)
        == only(#""format": "jpeg", "times": [0.5], \#(Self.look)"#))
    #expect(
      try chosen(.frame(.gif, at: 0, .init()))
        == only(#""format": "gif", "times": [0], \#(Self.look), "lossy": 9, "matte": "none""#))
  }

  @Test func aFramesOwnEncodingWins() throws {
    let output = try chosen(.frame(.jpeg, at: 0, .init(quality: 70, effort: .fast, maxBytes: 500)))[0]
    #expect(output.quality == 70 && output.effort == .fast && output.maxBytes == 500)
  }

  @Test func aFrameIsAStillPictureUnlessItIsAVideoOrHasABudget() throws {
    func isStill(_ choice: OutputChoice) throws -> Bool {
      try read(choice, of: #""a.gif""#).plans[0].layout == .separate
    }
    #expect(try isStill(.frame(.webp, at: 0, .init())) && isStill(.format(.gif, .one(0))))
    #expect(try !isStill(.frame(.webp, at: 0, .init(maxBytes: 500))) && !isStill(.frame(.mp4, at: 0, .init())))
    #expect(try !isStill(.format(.png, .all)))
  }

  @Test func aFileInTheJobsOwnFormatKeepsAllButThePath() throws {
    var expected = try chosen(.own)[0]
    expected.path = nil
    expected.format = .gif
    #expect(try chosen(.format(.gif, .ownChoice), of: #""first.webp", "# + Self.gif) == [expected])
    expected.frames = nil
    #expect(try chosen(.format(.gif, .all)) == [expected])
  }

  @Test func aFileInAnotherFormatTakesOnlyWhatMeansTheSameThere() throws {
    #expect(try chosen(.format(.webp, .ownChoice)) == only(#""format": "webp", \#(Self.look), "plays": 2"#))
    #expect(try chosen(.format(.mp4, .ownChoice)) == only(#""format": "mp4", \#(Self.look)"#))
    #expect(try chosen(.format(.webm, .ownChoice)) == only(#""format": "webm", \#(Self.look), "matte": "none""#))
    let black = #"{"path": "a.gif", "matte": "black"}"#
    #expect(try chosen(.format(.mp4, .all), of: black) == only(#""format": "mp4", "matte": "black""#))
  }

  @Test func oneFrameOfTheJobsOwnFormatKeepsTheBudgetButDoesNotPlay() throws {
    let output = try chosen(.format(.gif, .one(0.5)))[0]
    #expect(output.times == [0.5] && output.maxBytes == 900 && output.frames == nil && output.plays == nil)
  }

  @Test func aPostersFramesAreNotThoseOfAnAnimatedPNG() throws {
    let poster = #""a.gif", {"path": "a.png", "times": [0.5], "pixelRatio": 3}"#
    #expect(
      try chosen(.format(.png, .ownChoice), of: poster) == only(#""format": "png", "pixelRatio": 3, "times": [0.5]"#))
    #expect(try chosen(.format(.apng, .ownChoice), of: poster) == only(#""format": "apng", "pixelRatio": 3"#))
  }

  @Test func aSheetIsNoModel() throws {
    let sheet = #"{"path": "a.png", "columns": 3, "pixelRatio": 0.5}"#
    #expect(try chosen(.format(.png, .all), of: sheet) == only(#""format": "png""#))
    let beside = sheet + #", {"path": "a.gif", "pixelRatio": 2}"#
    #expect(try chosen(.format(.png, .all), of: beside) == only(#""format": "png", "pixelRatio": 2"#))
  }

  @Test func anExcerptIsRawAndHasNeitherTheFramesNorTheBudget() throws {
    #expect(try chosen(.excerpt(times: nil)) == only(#""format": "rgba", \#(Self.look)"#))
    #expect(try chosen(.excerpt(times: [0, 0.5]))[0].times == [0, 0.5])
  }

  @Test(arguments: [([20, 10], [40, 20]), ([960, 480], [240, 120]), ([2000, 2], [1000, 1])] as [([Int], [Int])])
  func aThumbnailShrinksToFitButNeverGrowsOrVanishes(size: [Int], pixels: [Int]) throws {
    let request = JobRequest(keys: #""outputs": ["first.gif", \#(Self.gif)]"#)
    let choice = OutputChoice.thumbnail(ofOutput: 1, path: "/100%d.webp", frameCount: 2)
    let plan = try request.overriding([.size: "\(size)"]).choosing(choice).read().plans[0]
    #expect([plan.width, plan.height] == pixels && plan.frames.count == 2 && plan.maxBytes == nil)
    #expect(plan.pattern?.path(number: 0) == "/100%d.webp")
  }

  @Test func aFileThatIsSentNeedsNoValueForAPathAndNoOutputThatIsKept() throws {
    let named = #"{"path": "{{id}}.gif", "maxBytes": 900}"#
    #expect(try refusal { try read(.own, of: named) }.first.code == .missingValue)
    #expect(try chosen(.format(.gif, .all), of: named) == only(#""format": "gif", "maxBytes": 900"#))
    #expect(try chosen(.format(.gif, .all), of: #"{"if": false, "quality": 9}"#) == only(#""format": "gif""#))
  }

  @Test func aMistakeOfTheChosenOutputPointsToItsModel() throws {
    let outputs = #""a.webp",\#n{"path": "a.gif", "frames": [0, 99]}"#
    let problem = try refusal { try read(.format(.gif, .ownChoice), of: outputs) }
    #expect(problem.pointer == "/outputs/1/frames" && problem.line == 2)
  }
}
