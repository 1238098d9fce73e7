import FlipEngine
import FlipScene
import TestSupport
import Testing

@testable import FlipBatch

/// No job of a batch writes a file that another one reads or writes.
@Suite struct FileClaimsTests {
  private let folder: TemporaryFolder

  init() throws { folder = try TemporaryFolder() }

  /// Writes `0.json`, `1.json` and so on. Each is a job of twelve frames with these other keys.
  private func jobs(_ keys: [String]) throws -> FileJobs {
    for (index, keys) in keys.enumerated() {
      try folder.write("\(index).json", #"{"size": [8, 8], "fps": 12, "duration": 1, \#(keys)}"#)
    }
    return try FileJobs(keys.indices.map { folder["\($0).json"] }, limits: Limits(), flags: JobFlags())
  }

  /// Why a valid job is refused. Nil when it may run.
  private func verdict(on index: Int, of source: any JobSource) throws -> String? {
    let planned = try PlannedJob(source.item(at: index).request.get(), limits: Limits())
    do {
      try FileClaims(of: source, limits: Limits()).check(planned, at: index)
      return nil
    } catch {
      return folder.shorten(error.description)
    }
  }

  @Test(arguments: ["out/a.gif", "out/new/../a.gif", "link/a.gif"])
  func theFirstJobKeepsAPathHoweverALaterOneSpellsIt(path: String) throws {
    try folder.makeFolder("out")
    try folder.link("link", to: "out")
    let jobs = try jobs([#""output": "out/a.gif""#, #""outputs": ["b.gif", "\#(path)"]"#, #""output": "\#(path)""#])
    let taken = #""out/a.gif" is also the output of 0.json; give each job a path of its own"#
    #expect(try (0..<3).map { try verdict(on: $0, of: jobs) } == [nil, "/outputs/1: " + taken, "/output: " + taken])
  }

  @Test func twoSpellingsOfALetterAreTwoFiles() throws {
    let jobs = try jobs(["\u{e9}", "e\u{301}"].map { #""output": "\#($0).gif""# })
    #expect(try verdict(on: 1, of: jobs) == nil)
  }

  @Test func aFrameOfAnEarlierJobIsTakenToo() throws {
    let jobs = try jobs([#""output": "%d.png""#, #""output": "7.png""#])
    #expect(try verdict(on: 0, of: jobs) == nil)
    #expect(try verdict(on: 1, of: jobs)?.hasPrefix(#"/output: "7.png" is also the output of 0.json"#) == true)
  }

  @Test(arguments: [
    (#""layers": [{"image": "kept.png"}]"#, "kept.png"),
    (#""layers": [{"image": "kept.png", "opacity": "wrong"}]"#, "kept.png"),
    (#""layers": [{"image": "kept.png", "text": "{{missing}}"}]"#, "kept.png"),
    (#""layers": [{"text": {"string": "a", "font": "a.ttf"}}]"#, "a.ttf"),
    (#""layers": [{"animations": [{"transition": {"shader": "a.glsl"}}]}]"#, "a.glsl"), (#""audio": "a.mp3""#, "a.mp3"),
    ("not JSON", "1.json"),
  ])
  func noInputOfALaterJobIsReplacedEvenIfThatJobHasMistakes(reader: String, input: String) throws {
    let jobs = try jobs([#""output": {"path": "\#(input)", "format": "gif"}"#, reader])
    let expected = #"/output: the output would replace "\#(input)", an input of 1.json; write elsewhere"#
    #expect(try verdict(on: 0, of: jobs) == expected)
  }

  @Test func aJobsOwnInputIsCalledSo() throws {
    let jobs = try jobs([#""layers": [{"image": "3.png"}], "output": "%d.png""#])
    #expect(try verdict(on: 0, of: jobs)?.contains(#"the job's own input "3.png""#) == true)
  }

  @Test func aFileThatAJobCarriesIsNoInput() throws {
    let jobs = try jobs([#""files": {"a.png": "data:,"}, "layers": [{"image": "a.png"}, {"image": "b.png"}]"#])
    let claims = FileClaims(of: jobs, limits: Limits())
    #expect(["a.png", "b.png", "0.json"].map { claims.isInput(folder[$0]) } == [false, true, true])
  }

  @Test func aRowIsNamedByItsLineAndOneWithNoNameStillProtectsItsImage() throws {
    try folder.write("t.json", #"{"size": [8, 8], "layers": [{"image": "{{image}}"}], "output": "{{name}}.png"}"#)
    try folder.write("rows.csv", "name,image\nkept,x.png\n,kept.png\nb,x.png\nb,x.png\n")
    let rows = try TableJobs(
      template: folder["t.json"], table: folder["rows.csv"], options: .init(), limits: Limits(), flags: JobFlags()
    ) { _ in }
    #expect(try verdict(on: 0, of: rows)?.contains("an input of rows.csv, line 3") == true)
    #expect(try verdict(on: 2, of: rows) == nil)
    #expect(try verdict(on: 3, of: rows)?.contains("also the output of rows.csv, line 4") == true)
  }

  // MARK: Overlaps

  private func meetings(_ keys: [String]) throws -> Set<String> {
    let source = try jobs(keys)
    var overlaps = PathOverlapFinder(in: source, probe: JobLengthProbe(limits: Limits()))
    for index in keys.indices {
      for pattern in source.item(at: index).files.outputs { overlaps.add(pattern, of: index) }
    }
    var found: Set<String> = []
    overlaps.forEachMeeting { index, _, path, owner in
      found.insert("\(index) meets \(owner) in \(folder.shorten(path))")
    }
    return found
  }

  @Test(
    arguments: [
      ("%d.png", "1.png", "1.png"), ("a11.png", "a%d.png", "a11.png"), ("%d.png", "1%d.png", "10.png"),
      ("%02d.png", "%d.png", "11.png"), ("%d/a.png", "3/a.png", "3/a.png"), ("%d.png", "12.png", nil),
      ("%d.png", "01.png", nil), ("%d.png", "2%d.png", nil),
    ] as [(String, String, String?)])
  func pathsThatDifferOverlapOnlyInAFileThatBothWrite(first: String, second: String, shared: String?) throws {
    let expected = shared.map { ["1 meets 0 in \($0)"] } ?? []
    #expect(try meetings([first, second].map { #""output": "\#($0)""# }) == Set(expected))
  }

  @Test func aJobOverlapsByAnyOfItsOutputsButOnlyWithTheFramesThatItWrites() throws {
    let found = try meetings([
      #""outputs": ["a.gif", {"path": "%d.png", "frames": [4, 6]}]"#, #""output": "3.png""#,
      #""outputs": ["b.gif", "6.png"]"#,
    ])
    #expect(found == ["2 meets 0 in 6.png"])
  }

  @Test func aJobWithMistakesOverlapsNothing() throws {
    #expect(try meetings([#""output": "%d.png", "fit": 1"#, #""output": "1.png""#]).isEmpty)
  }
}
