import FlipEngine
import FlipScene
import TestSupport
import Testing

@Suite struct ProtectedFilesTests {
  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder()
    for name in ["art/kept.png", "art/f002.png", "n/3/a.png"] { try folder.write(name) }
    let links = [
      "alias": "art", "take2": "art", "first.png": "second.png", "second.png": folder["art/kept.png"],
      "links/5": "../n/3", "loop.png": "loop.png",
    ]
    for (name, target) in links { try folder.link(name, to: target) }
  }

  /// The first of an output's ten frames that would replace one of the inputs.
  private func replaced(_ inputs: [String], by output: String, keys: String = "") throws -> String? {
    var files = ProtectedFiles<Int>()
    for input in inputs { files.add(folder[input], readBy: 0) }
    let plan = try JobRequest(keys: #""output": {\#(keys) "path": "\#(output)"}"#).read().plans[0]
    let pattern = try #require(plan.pattern).resolved(in: folder.path)
    return files.firstReplaced(by: pattern, plan: plan).map { folder.shorten($0.path) }
  }

  @Test(arguments: [
    ("art/../art/./kept.png", "art/kept.png"), ("alias/kept.png", "art/kept.png"), ("art/kept.png", "alias/kept.png"),
    ("art/kept.png", "new/../alias/kept.png"), ("first.png", "art/kept.png"), ("first.png", "first.png"),
    ("first.png", "second.png"), ("art/missing.png", "art/missing.png"), ("loop.png", "loop.png"),
  ])
  func noSpellingHidesAnInput(input: String, output: String) throws {
    #expect(try replaced([input], by: output) == output)
  }

  @Test(arguments: [
    ("art/f002.png", "alias/f%03d.png", "alias/f002.png"), ("art/f002.png", "art/f0%02d.png", "art/f002.png"),
    ("art/kept.png", "take1/../take%d/kept.png", "take1/../take2/kept.png"),
    ("art/kept.png", "new%d/../alias/kept.png", "new0/../alias/kept.png"),
    ("new2/missing.png", "new%d/missing.png", "new2/missing.png"), ("n/3/a.png", "n/%d//a.png", "n/3//a.png"),
    ("n/3/a.png", "links/%d/./a.png", "links/5/./a.png"),
  ])
  func noPatternHidesAnInput(input: String, output: String, frame: String) throws {
    #expect(try replaced([input], by: output) == frame)
  }

  @Test(arguments: [
    ("art/f002.png", "art/f%d.png"), ("art/f010.png", "art/f%03d.png"), ("art/kept.png", "kept.png"),
    ("n/3/a.png", "n/%d/b.png"), ("\u{e9}.png", "e\u{301}.png"),
    // An output takes over the link's name, and does not write through it.
    ("art/kept.png", "second.png"),
  ])
  func anOutputMayLieBesideAnInput(input: String, output: String) throws {
    #expect(try replaced([input], by: output) == nil)
  }

  /// The search goes by whichever there are fewer of, frames or inputs.
  @Test(arguments: [0, 20])
  func onlyTheFramesThatAreWrittenCount(otherInputs: Int) throws {
    let inputs = ["7.png", "2.png", "5.png"] + (0..<otherInputs).map { "other\($0).png" }
    #expect(try replaced(inputs, by: "%d.png", keys: #""frames": [3, 9],"#) == "5.png")
    #expect(try replaced(inputs, by: "%d.png", keys: #""frames": [3, 4],"#) == nil)
  }

  @Test func aLinkToAnInputsFolderIsProtectedAndTheFirstReaderIsKept() {
    var files = ProtectedFiles<String>()
    files.add(folder["alias/kept.png"], readBy: "first")
    files.add(folder["art/kept.png"], readBy: "second")
    #expect(["alias", "art/kept.png", "take2"].map { files.reader(of: folder[$0]) } == ["first", "first", nil])
  }
}
