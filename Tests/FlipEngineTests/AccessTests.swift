import FlipScene
import FlipWire
import Posix
import TestSupport
import Testing

@testable import FlipEngine

/// Each file holds its own name, so what is read shows where an asset was found.
@Suite struct AccessTests {
  private let folder: TemporaryFolder
  /// A shared daemon's, with a root, a folder of shaders, and its state inside the root.
  private var shared = Access()

  init() throws {
    folder = try TemporaryFolder()
    let names = [
      "root/a.png", "root/own.glsl", "root/wipe.glsl", "root/state/a.png", "shaders/wipe.glsl", "secret.png",
      "templates/a.png", "templates/own.glsl", "templates/wipe.glsl", "templates/state/a.png",
    ]
    for name in names { try folder.write(name, name) }
    shared.files = try PathRules(roots: [folder["root"]], hiding: [folder["root/state"], folder["templates/state"]])
    shared.shaders = (folder["shaders"], try PathRules(roots: [folder["shaders"]], hiding: []))
    shared.isShared = true
  }

  /// With `chosen`, the job is from a template, and a client has chosen those names.
  private func locate(_ name: String, by access: Access, chosen: Set<String>? = nil, keys: String = "") throws
    -> Location?
  {
    let kind: Asset.Kind = name.hasSuffix(".glsl") ? .shader : .image
    var request = JobRequest(keys: keys + #""layers": []"#, base: folder["root"])
    if let chosen {
      request.paths.sender = .earlierClient(TemplateScope(folder: folder["templates"], chosenNames: chosen))
    }
    return try access.location(of: Asset(kind, name), in: request.read())
  }

  private func contents(_ location: Location?) throws -> String? {
    guard case .file(let path, let rules) = location else { return nil }
    return String(decoding: try rules.openFile(path).readAll(), as: UTF8.self)
  }

  @Test func aPathResolvesInTheJobsFolderUnlessTheJobCarriesIt() throws {
    #expect(try contents(locate("a.png", by: shared)) == "root/a.png")
    #expect(try contents(locate("../secret.png", by: Access())) == "secret.png")
    for chosen in [nil, ["a.png"]] as [Set<String>?] {
      #expect(try locate("a.png", by: shared, chosen: chosen, keys: #""files": {"a.png": "data:,"},"#) == nil)
    }
  }

  @Test(arguments: ["../secret.png", "state/a.png", "../templates/a.png", "../root/own.glsl"])
  func aPostedJobStaysInTheRootsAndItsShadersInTheirFolder(name: String) {
    #expect(throws: PathRules.Refusal.outside) { try contents(locate(name, by: shared)) }
  }

  @Test func theOperatorsShaderComesFirstAndAPersonalDaemonFallsBackOnTheJobs() throws {
    var personal = shared
    personal.isShared = false
    for access in [shared, personal] { #expect(try contents(locate("wipe.glsl", by: access)) == "shaders/wipe.glsl") }
    #expect(try contents(locate("own.glsl", by: personal)) == "root/own.glsl")
    #expect(try locate("own.glsl", by: shared)?.path == folder["shaders/own.glsl"])
  }

  @Test func aSharedDaemonRunsNoShaderOfAJobs() throws {
    let carried = #""files": {"wipe.glsl": "data:,"},"#
    #expect(try refusal { try locate("wipe.glsl", by: shared, keys: carried) }.code == .forbiddenPath)
    var withoutFolder = shared
    withoutFolder.shaders = nil
    #expect(try refusal { try locate("own.glsl", by: withoutFolder) }.code == .forbiddenPath)
  }

  @Test(arguments: [
    ("a.png", "templates/a.png"), ("../root/a.png", "root/a.png"), ("own.glsl", "templates/own.glsl"),
    ("wipe.glsl", "shaders/wipe.glsl"),
  ])
  func aTemplateReachesItsOwnFolderAndTheDaemons(name: String, found: String) throws {
    #expect(try contents(locate(name, by: shared, chosen: [])) == found)
  }

  @Test func aTemplatesFileElsewhereIsRefusedWithAdviceForItsAuthor() throws {
    let problem = try refusal { try locate("../secret.png", by: shared, chosen: []) }
    #expect(problem.code == .forbiddenPath && problem.detail.hasSuffix("copy it to the templates' folder"))
  }

  @Test(arguments: ["../root/a.png", "state/a.png"])
  func aChosenNameReachesNeitherARootNorTheState(name: String) throws {
    #expect(try refusal { try locate(name, by: shared, chosen: [name]) }.code == .forbiddenPath)
  }

  @Test func aChosenNameStaysConfinedWhenALinkTakesItsPlace() throws {
    let location = try locate("a.png", by: Access(), chosen: ["a.png"])
    #expect(try contents(location) == "templates/a.png")
    try folder.remove("templates/a.png")
    try folder.link("templates/a.png", to: "../secret.png")
    #expect(throws: PathRules.Refusal.outside) { try contents(location) }
  }
}
