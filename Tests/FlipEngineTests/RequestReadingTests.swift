import FlipScene
import Testing

@testable import FlipEngine

/// A mistake comes out in terms of what the user wrote: a line, a value or a flag.
@Suite struct RequestReadingTests {
  private typealias Flags = [Overrides.Key: String]

  private func file(_ keys: String, columns: [String] = []) -> JobRequest {
    var request = JobRequest(keys: keys)
    request.author = .file(name: "job.json", columns: columns)
    return request
  }

  // MARK: Lines and values

  @Test func allMistakesComeWithTheirFileAndLine() throws {
    let problem = try refusal { try file(#"\#n"layers": [{"rotatey": 1,\#n\#n"opacity": 2}]"#).read() }
    #expect(
      problem.diagnostics.map(\.description) == [
        #"job.json: line 2, /layers/0/rotatey: unknown key "rotatey"; did you mean "rotateY"?"#,
        "job.json: line 4, /layers/0/opacity: should be at most 1, not 2",
      ])
  }

  @Test func aMistakeOfSyntaxHasAColumn() throws {
    let problem = try refusal { try file(#"\#n"layers": ?"#).read() }
    #expect(problem.code == .invalidJSON && problem.description.hasPrefix("job.json: line 2, column 11: "))
  }

  @Test func aCopysMistakeIsToldOnceAtItsPlaceInTheTemplate() throws {
    var request = file(#""layers": [{"if": false},\#n{"each": 3, "opacity": "{{a}}"}]"#)
    request.values = ["a": 7]
    let expected = #"job.json: line 2, /layers/1/opacity: should be at most 1, not "7" (with a="7")"#
    #expect(try refusal { try request.read() }.description == expected)
  }

  @Test func aRowsValueIsNamedAsAColumnAndAnyOtherInANote() throws {
    var request = file(#""layers": [{"opacity": "{{a}}{{b}}"}]"#, columns: ["a"])
    request.values = ["a": 1, "b": 2]
    let origin = try refusal { try request.read() }.first.origin
    #expect(origin.inputs == ["a"] && origin.notes == [#"with b="2""#])
  }

  @Test func anOutputsMistakeKeepsItsPlaceInTheListWhenOthersAreLeftOut() throws {
    let request = file(#""outputs": [{"if": false, "path": "a.gif"},\#n{"path": "b.gif",\#n"frames": [0, 99]}]"#)
    let problem = try refusal { try request.read() }
    #expect(problem.pointer == "/outputs/1/frames" && problem.line == 3)
  }

  @Test func tracingAgainChangesNothing() throws {
    var request = file(#""outputs": [{"if": false}, {"path": "{{a}}.gif"}]"#)
    request.values = ["a": "x"]
    let map = try request.read().map
    let once = map.trace(Problem(.writeFailed, "no room", pointer: "/output/path"))
    #expect(once.description == #"job.json: line 1, /outputs/1/path: no room (with a="x")"#)
    #expect(map.trace(once) == once)
  }

  @Test func aPresetsMistakeHasNoPlace() throws {
    let problem = try refusal { try JobRequest(preset: Job(size: [90000, 9]), base: "/").read() }
    #expect(problem.code == .limitExceeded && problem.description == problem.detail)
  }

  @Test func aForgottenValueNamesTheEscapeAndAStrayOneIsRefused() throws {
    var request = file(#""layers": [{"text": "{{name}}"}]"#)
    let missing = try refusal { try request.read() }.first
    #expect(missing.code == .missingValue && missing.detail.contains("{{{{"))
    request.values = ["name": "a", "nane": "b"]
    #expect(try refusal { try request.read() }.first.code == .unknownValue)
  }

  @Test func bracesInAValueOutlastTheJournalAndAPreset() throws {
    var request = JobRequest(keys: #""layers": [{"text": "{{a}}"}]"#)
    request.values = ["a": "{{b}} {{{{"]
    let read = try request.read()
    #expect(read.job.layers[0].text?.string == "{{b}} {{{{")
    #expect(try JobRequest(.stored(read.text()), base: "/").read().job == read.job)
    #expect(try JobRequest(preset: read.job, base: "/").read().job == read.job)
  }

  @Test func workersGetTheWrittenTextOnlyIfNothingChangedIt() throws {
    func jobInWorker(_ request: JobRequest) throws -> Job {
      try JobRequest(.stored(request.read().text()), base: "/").read().job
    }
    let plain = JobRequest(keys: #""output":   "a.gif""#)
    #expect(String(decoding: try plain.read().text(), as: UTF8.self).hasSuffix(#":   "a.gif"}"#))
    #expect(try jobInWorker(plain.overriding([.fps: "5"])).fps == 5)
    #expect(try jobInWorker(plain.choosing(.excerpt(times: nil))).output?.format == .rgba)
    var withUpload = plain
    withUpload.uploads = ["a.png": "data:,"]
    #expect(try jobInWorker(withUpload).files == ["a.png": "data:,"])
  }

  // MARK: Flags

  @Test(
    arguments: [
      ("", [.path: #""a.bmp""#], "--path"), ("", [.path: #""100%.gif""#], "--path"),
      ("", [.path: #""a.jpg""#], "--path"), ("", [.path: #""%d.mp4""#], "--path"),
      ("", [.format: #""jpeg""#], "--format"), ("", [.frames: "[0, 99]"], "--frames"),
      ("", [.times: "[2e9]"], "--times"), ("", [.count: "2000000"], "--count"),
      ("", [.pixelRatio: "9000"], "--pixelRatio"), ("", [.pixelRatio: "0.001"], "--pixelRatio"),
      ("", [.size: "[90000, 9]"], "--size"), ("", [.columns: "2"], "--columns"),
      (#""frames": [6, 9],"#, [.fps: "5"], "--fps"), (#""format": "png","#, [.maxBytes: "1000"], "--maxBytes"),
      (#""format": "png", "columns": 2,"#, [.format: #""gif""#], "--format"),
      (#""matte": "none","#, [.format: #""mp4""#], "--format"),
      (#""format": "jpeg", "count": 1,"#, [.count: "2"], "--count"),
      ("", [.count: "2", .format: #""jpeg""#], "--format --count"),
    ] as [(String, [Overrides.Key: String], String)])
  func onlyTheFlagsBehindAMistakeAreNamed(keys: String, flags: [Overrides.Key: String], guilty: String) throws {
    let output = #"{\#(keys) "path": "a.gif"}"#
    for keys in [#""output": \#(output)"#, #""outputs": [\#(output)]"#] {
      let problem = try refusal { try file(keys).overriding(flags).overriding([.quality: "50"]).read() }
      #expect(problem.description == "\(guilty): \(problem.detail)")
    }
  }

  @Test(arguments: [
    (#""size": [90000, 9]"#, "/size"), (#""size": [9, 9], "output": {"frames": [0, 999]}"#, "/output/frames"),
    (#""size": [9, 9], "fit": 1"#, "/fit"), (#""size": [9, 9], "quality": 1"#, "/quality"),
  ])
  func aMistakeThatTheJobHadAlreadyStaysItsOwn(keys: String, pointer: String) throws {
    let request = JobRequest(.text(Array(#"{"duration": 1,\#n\#(keys)}"#.utf8)), base: "/")
    let flags: Flags = [.pixelRatio: "2", .fps: "10", .path: #""b.gif""#, .quality: "50"]
    #expect(try refusal { try request.overriding(flags).read() }.description.hasPrefix("line 2, \(pointer): "))
  }

  @Test func flagsActOnEachOutputButAPathKeepsOnlyTheFirst() throws {
    let request = file(#""outputs": [{"path": "a.gif", "fps": 2, "plays": 3}, "b.webp"]"#)
    let plans = try request.overriding([.fps: "5", .quality: "40"]).read().plans
    #expect(plans.map(\.fps) == [5, 5] && plans.map(\.quality) == [40, 40])
    let outputs = try request.overriding([.path: #""c.webp""#]).read().job.outputs
    #expect(outputs.map(\.path) == ["c.webp"] && outputs[0].plays == 3)
  }

  @Test func aFlagClearsTheKeysThatCannotStandBesideIt() throws {
    func output(_ keys: String, _ flags: Flags) throws -> Output? {
      try file(#""output": {"path": "a.gif", \#(keys)}"#).overriding(flags).read().job.output
    }
    #expect(try output(#""times": [0]"#, [.count: "2"])?.count == 2)
    #expect(try output(#""frames": [0, 1], "count": 2"#, [.times: "[0.5]"])?.times == [0.5])
    #expect(try output(#""if": false"#, [.path: #""b.gif""#]) == Output(path: "b.gif"))
    #expect(try output(#""maxBytes": 900"#, [.path: #""%d.gif""#]) == Output(path: "%d.gif"))
    #expect(try output(#""maxBytes": 900"#, [.path: #""a.png""#]) == Output(path: "a.png"))
    #expect(try output(#""maxBytes": 900"#, [.path: #""a.webp""#])?.maxBytes == 900)
    #expect(try output(#""loop": true"#, [.path: "null"]) == Output { $0.format = .gif })
  }

  @Test func aFlagMayHoldAPlaceholderAndAValueThatOnlyTheOldPathReadIsNoMistake() throws {
    var request = try file(#""output": "{{old}}.gif""#).overriding([.path: #""{{new}}-{{_row}}.gif""#])
    request.values = ["old": "a", "new": "b"]
    request.row = 4
    #expect(try request.read().job.output?.path == "b-4.gif")
  }
}
