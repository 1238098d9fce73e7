import FlipScene
import Glibc
import Posix
import TestSupport
import Testing

@testable import FlipEngine

@Suite struct OutputCheckTests {
  private let folder: TemporaryFolder

  init() throws { folder = try TemporaryFolder() }

  private func outputs(_ list: String) throws -> [PreparedOutput] {
    try JobRequest(keys: #""outputs": [\#(list)]"#, base: folder.path).read().outputs
  }

  private func check(_ path: String, keys: String = "", rules: PathRules = .anywhere) throws -> OutputCheck {
    let output = try outputs(#"{\#(keys) "path": "\#(path)"}"#)[0]
    return OutputCheck(pattern: try #require(output.pattern), plan: output.plan, rules: rules)
  }

  @Test func aNewPathOrAnOlderFilePassesAndNothingIsTouched() throws {
    try folder.write("old.gif", "old")
    try folder.makeFolder("taken.gif")
    for path in ["old.gif", "new/deep/%d.png", "new/taken.gif"] { #expect(try check(path).run(protecting: []) == nil) }
    #expect(try folder.names() == ["old.gif", "taken.gif"] && folder.read("old.gif") == "old")
  }

  @Test(arguments: [
    ("a.gif", "is a folder"), ("%d.png", "is a folder"), ("link.gif", "is a folder"), ("fifo.gif", "use -o -"),
  ])
  func onlyARegularFileIsReplaced(path: String, words: String) throws {
    for name in ["a.gif", "0.png"] { try folder.makeFolder(name) }
    try folder.link("link.gif", to: "a.gif")
    try #require(mkfifo(folder["fifo.gif"], 0o600) == 0)
    let problem = try refusal { try check(path).run(protecting: []) }
    #expect(problem.code == .invalidJob && problem.pointer == "/output" && problem.detail.contains(words))
  }

  @Test func aFolderThatCannotBeMadeIsLeftToTheCaller() throws {
    try folder.write("file")
    #expect(try check("file/a.gif").run(protecting: [])?.number == ENOTDIR)
  }

  @Test func anInputIsNamedAsTheJobReadsIt() throws {
    try folder.write("in/3.png")
    try folder.link("link", to: "in")
    let problem = try refusal { try check("in/%d.png").run(protecting: [folder["a.png"], folder["link/3.png"]]) }
    #expect(folder.shorten(problem.detail).contains(#"the job's own input "link/3.png""#))
  }

  @Test(arguments: [
    "outside/a.gif", "root/../a.gif", "root/link/a.gif", "root/new/../../a.gif", "root/state/new/a.gif",
  ])
  func aPathOutsideTheRootsOrInAHiddenFolderIsForbidden(path: String) throws {
    for name in ["root/state", "outside"] { try folder.makeFolder(name) }
    try folder.link("root/link", to: "../outside")
    let rules = try PathRules(roots: [folder["root"]], hiding: [folder["root/state"]])
    #expect(try check("root/new/a.gif", rules: rules).run(protecting: []) == nil)
    #expect(try refusal { try check(path, rules: rules).run(protecting: []) }.code == .forbiddenPath)
  }

  @Test(arguments: [
    (#""a.gif", "b/../a.gif""#, "a.gif"), (#""real/a.gif", "link/a.gif""#, "real/a.gif"),
    (#""%d.png", "7.png""#, "7.png"),
    (#""%d.png", {"path": "%d.png", "frames": [9, 9]}"#, "9.png"),
  ])
  func twoOutputsCannotShareAFile(list: String, shared: String) throws {
    try folder.makeFolder("real")
    try folder.link("link", to: "real")
    let problem = try refusal { try OutputCheck.checkDistinct(outputs(list)) }
    #expect(folder.shorten(problem.description).hasPrefix(#"/outputs/1: "\#(shared)" is also a file of /outputs/0"#))
  }

  @Test(arguments: [
    #""%d.png", "10.png""#, #""%d.png", "%02d.png""#, #"{"format": "gif"}, {"format": "gif"}"#,
    #"{"path": "%d.png", "frames": [0, 4]}, {"path": "%d.png", "frames": [5, 9]}"#,
  ])
  func outputsMayLieSideBySide(list: String) throws { try OutputCheck.checkDistinct(outputs(list)) }

  @Test(arguments: [("9.png", false), ("010.png", false), ("10.gif", false), ("10.png", true), ("250.png", true)])
  func aLaterFrameOfAnEarlierRunIsWarnedOf(name: String, isLeftover: Bool) throws {
    try folder.write(name)
    #expect(try check("%d.png").leftovers()?.message.hasSuffix("/\(name)\"") == (isLeftover ? true : nil))
    #expect(try check("%d.png", keys: #""frames": [0, 4],"#).leftovers() == nil)
  }
}
