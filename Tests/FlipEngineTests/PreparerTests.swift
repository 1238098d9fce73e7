import FlipEngine
import FlipScene
import Posix
import TestSupport
import Testing

/// These ask a real worker, which is built beside the tests.
@Suite(.serialized) struct PreparerTests {
  /// An engine's thread never ends, so the tests share one. Its worker ends with the process.
  private static let engine = Result { try Engine(Engine.Options(workers: 1, limits: Limits())) }
  private static let showingA = #""layers": [{"image": "a.ppm"}]"#

  private let folder: TemporaryFolder
  private let preparer: Preparer

  init() throws {
    folder = try TemporaryFolder()
    preparer = Preparer(engine: try Self.engine.get())
    try writePicture("a.ppm", width: 2)
  }

  private func writePicture(_ name: String, width: Int) throws {
    try folder.write(name, "P6\n\(width) 1\n255\n" + String(repeating: "rgb", count: width))
  }

  private func request(_ keys: String) -> JobRequest { JobRequest(keys: keys, base: folder.path) }

  private func confined(to root: String) throws -> Preparer {
    var access = Access()
    access.files = try PathRules(roots: [folder[root]], hiding: [])
    return Preparer(engine: try Self.engine.get(), access: access)
  }

  @Test func aJobGetsItsSizesAndAbsolutePathsAndNothingIsWritten() throws {
    let job = try preparer.prepare(request(Self.showingA + #", "outputs": ["out/%d.png", {"format": "gif"}]"#))
    #expect(job.imageSizes == [[2, 1]] && job.outputs.map(\.pattern?.text) == [folder["out/%d.png"], nil])
    #expect(try job.warnings.isEmpty && job.replacesNothing && folder.names() == ["a.ppm"])
    try folder.write("out/0.png")
    #expect(!job.replacesNothing)
  }

  @Test func aFileThatHasChangedIsLookedAtAgain() throws {
    let before = try preparer.prepare(request(Self.showingA))
    #expect(try preparer.prepare(request(Self.showingA)).inputStamps == before.inputStamps)
    try writePicture("a.ppm", width: 3)
    let after = try preparer.prepare(request(Self.showingA))
    #expect(after.imageSizes == [[3, 1]] && after.inputStamps != before.inputStamps)
  }

  @Test func everyBadFileIsToldAtItsLineInTheTemplate() throws {
    try folder.write("text.png", "no picture")
    var request = request(#""layers": [{"if": false},\#n{"image": "{{v}}"},\#n{"image": "text.png"}]"#)
    request.values = ["v": "gone.png"]
    let problem = try refusal { try preparer.prepare(request) }
    #expect(
      problem.diagnostics.map(\.origin.steps) == [["line 2", "/layers/1/image"], ["line 3", "/layers/2/image"]])
    #expect(
      problem.code == .badInput && problem.detail.hasSuffix(#"does not exist; check the path (with v="gone.png")"#))
  }

  @Test func aForbiddenPathComesAloneSoThatTheClientCanSendTheFile() throws {
    try folder.makeFolder("root")
    let request = request(#""layers": [{"image": "root/gone.png"}, {"image": "a.ppm"}]"#)
    let problem = try refusal { try confined(to: "root").prepare(request) }
    #expect(problem.code == .forbiddenPath && problem.diagnostics.map(\.pointer) == ["/layers/1/image"])
  }

  @Test func anOutputIsHeldToTheDaemonsRoots() throws {
    try folder.makeFolder("root")
    let problem = try refusal { try confined(to: "root").prepare(request(#""outputs": ["root/a.gif", "a.gif"]"#)) }
    #expect(problem.code == .forbiddenPath && problem.pointer == "/outputs/1")
  }

  @Test(arguments: [
    (#""a.ppm""#, "own input"), (#"{"path": "job.json", "format": "gif"}"#, "own input"),
    (#""b.gif""#, "also a file of"),
  ])
  func anOutputReplacesNoInputAndNoOtherOutputUnlessNothingIsWritten(output: String, words: String) throws {
    var request = request(Self.showingA + #", "outputs": ["b.gif",\#n\#(output)]"#)
    request.paths.otherInputs = [folder["job.json"]]
    let problem = try refusal { try preparer.prepare(request) }
    #expect(problem.pointer == "/outputs/1" && problem.line == 2 && problem.detail.contains(words))
    request.paths.writesOutputs = false
    #expect(try preparer.prepare(request).outputs.count == 2)
  }

  @Test func aFlagIsBlamedForItsPath() throws {
    let request = try request(Self.showingA).overriding([.path: #""a.ppm""#])
    #expect(try refusal { try preparer.prepare(request) }.description.hasPrefix("--path: the output would replace"))
  }

  @Test func onlyAThoroughCheckRefusesAFolderThatCannotBeMade() throws {
    let request = request(#""output": "a.ppm/a.gif""#)
    _ = try preparer.prepare(request)
    #expect(try refusal { try preparer.prepare(request, depth: .thorough) }.code == .writeFailed)
  }

  @Test func rawFramesNeedRoomUnlessTheJobHasBegun() throws {
    // These would take 200 TB.
    let request = try request(#""output": "%d.rgba""#).overriding([.size: "[8000, 8000]", .count: "800000"])
    let problem = try refusal { try preparer.prepare(request) }
    #expect(problem.code == .limitExceeded && problem.detail.contains("the disk's free room"))
    _ = try preparer.prepare(request, depth: .resuming)
  }

  @Test func aJobThatWasReadUnderWiderLimitsIsHeldToTheEngines() throws {
    let read = try request(#""output": {"count": 2000000}"#).read(limits: .widest)
    #expect(try refusal { try preparer.prepare(read) }.code == .limitExceeded)
  }

  @Test func theWarningsOfTheTemplateThePlanAndTheFolderAllCome() throws {
    try folder.write("10.png")
    let job = try preparer.prepare(request(#""values": {"idle": 1}, "output": {"path": "%d.png", "lossy": 5}"#))
    #expect(job.warnings.map(\.code) == [.idleValue, .idleKey, .leftoverFrames])
  }

  @Test func aMissingFontIsRefusedUnlessTheJobWasAcceptedWithoutIt() throws {
    var request = request(#""layers": [{"text": {"string": "a", "font": "No Such Family"}}]"#)
    #expect(try refusal { try preparer.prepare(request) }.pointer == "/layers/0/text/font")
    request.toleratesMissingFonts = true
    _ = try preparer.prepare(request)
  }
}
