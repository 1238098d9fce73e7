import FlipEngine
import FlipScene
import TestSupport
import Testing

/// Which files a value may name, by who gave it.
@Suite struct PathPolicyTests {
  private static let photo = #""layers": [{"image": "{{v}}"}]"#
  private static let shader = #""layers": [{"animations": [{"transition": {"shader": "{{v}}"}}]}]"#

  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder()
    for name in ["jobs/own.png", "art/a.png", "private/secret.png"] { try folder.write(name) }
    try folder.link("jobs/alias.png", to: "own.png")
    try folder.link("jobs/link.png", to: "../private/secret.png")
    try folder.link("jobs/up", to: "..")
  }

  private func read(_ keys: String, _ value: String, from sender: PathPolicy.Sender, uploads: [String] = []) throws
    -> ReadJob
  {
    var request = JobRequest(keys: keys, base: folder["jobs"])
    request.values = ["v": .init(value.replacing("~", with: folder.path))]
    request.paths.sender = sender
    for name in uploads { request.uploads[name] = "data:,upload" }
    return try request.read()
  }

  private func client(isDaemonShared: Bool = false) -> PathPolicy.Sender {
    .client(ofTemplateIn: folder["jobs"], isDaemonShared: isDaemonShared)
  }

  private var form: PathPolicy.Sender { .form(typed: ["v"], untyped: ["v": "../private/given.png"]) }

  @Test func theAuthorAndAFormThatIsUntouchedMayNameAnyFile() throws {
    for sender in [PathPolicy.Sender.author, .form(typed: [], untyped: [:])] {
      #expect(try read(Self.photo, "../private/secret.png", from: sender).scope == nil)
    }
  }

  @Test(arguments: ["own.png", "alias.png", "missing.png", "~/jobs/own.png"])
  func aNameBelowTheFolderIsTakenAndKeptInTheScope(name: String) throws {
    let expected = TemplateScope(folder: folder["jobs"], chosenNames: [name.replacing("~", with: folder.path)])
    #expect(try read(Self.photo, name, from: client()).scope == expected)
    #expect(try read(Self.photo, name, from: form).scope?.chosenNames == expected.chosenNames)
  }

  @Test(arguments: [
    "../private/secret.png", "../private/missing.png", "~/private/secret.png", "link.png", "up/private/secret.png",
    "up/missing.png",
  ])
  func aNameThatLeadsOutsideIsRefusedWhetherOrNotItExists(name: String) throws {
    for (sender, words) in [(client(), "only a file below"), (form, "outside the job's folder")] {
      let problem = try refusal { try read(Self.photo, name, from: sender) }
      #expect(problem.code == .forbiddenPath && problem.pointer == "/layers/0/image" && problem.detail.contains(words))
    }
  }

  @Test func onlyTheFormMayGoOutAndComeBack() throws {
    let name = "../art/../jobs/own.png"
    #expect(try refusal { try read(Self.photo, name, from: client()) }.code == .forbiddenPath)
    #expect(try read(Self.photo, name, from: form).scope?.chosenNames == [name])
  }

  @Test(arguments: [
    #""layers": [{"text": {"string": "a", "font": "{{v}}"}}]"#, #""layers": [{"mask": {"image": "{{v}}"}}]"#, shader,
    #""layers": [{"video": {"path": "{{v}}"}}]"#, #""layers": [{"each": ["own.png", "{{v}}"], "image": "{{_item}}"}]"#,
    #""audio": [{"path": "{{v}}"}]"#,
  ])
  func everyKindOfFileIsHeldToTheRules(keys: String) throws {
    for value in ["../private/secret.png", "data:,a"] {
      #expect(try refusal { try read(keys, value, from: client()) }.code == .forbiddenPath)
    }
  }

  @Test(arguments: [
    #""layers": [{"if": "{{v}}", "image": "../art/a.png"}]"#,
    #""layers": [{"video": {"path": "../art/a.mp4", "start": "{{v}}"}}]"#,
    #""parameters": {"v": {"map": {"1": "../art/a.png"}}}, "# + photo,
    #""layers": [{"image": "data:image/svg+xml,<svg id='{{v}}'/>"}]"#,
  ])
  func aNameThatTheTemplateWritesIsNotTheSendersChoice(keys: String) throws {
    for sender in [client(), form] { #expect(try read(keys, "1", from: sender).scope?.chosenNames == []) }
  }

  @Test func theFormReachesWhatTheJobOrTheCommandLineLeadsTo() throws {
    #expect(try read(Self.photo, "../private/given.png", from: form).scope?.chosenNames == [])
    let inArt = #""layers": [{"image": "../art/{{v}}.png"}]"#
    #expect(try read(inArt, "a", from: form).scope?.chosenNames == ["../art/a.png"])
    #expect(try refusal { try read(inArt, "../private/secret", from: form) }.code == .forbiddenPath)
  }

  @Test func aStoredJobKeepsItsScope() throws {
    let scope = TemplateScope(folder: folder["jobs"], chosenNames: ["own.png"])
    #expect(try read(Self.photo, "own.png", from: .earlierClient(scope)).scope == scope)
  }

  @Test func anUploadMustBeNamedByAValue() throws {
    #expect(
      try read(Self.photo, "own.png", from: client(), uploads: ["own.png"]).job.files == ["own.png": "data:,upload"])
    let stray = try refusal { try read(Self.photo, "own.png", from: client(), uploads: ["b.png"]) }
    #expect(stray.code == .badRequest && stray.detail.contains(#"reads no file "b.png""#))
  }

  @Test(arguments: [
    #""layers": [{"image": "own.png"}, {"image": "{{v}}"}]"#, #""layers": [{"image": "{{v}}"}, {"image": "own.png"}]"#,
    #""files": {"own.png": "data:,own"}, "# + photo,
  ])
  func anUploadReplacesNoFileOfTheTemplates(keys: String) throws {
    let problem = try refusal { try read(keys, "own.png", from: client(), uploads: ["own.png"]) }
    #expect(problem.code == .forbiddenPath && problem.detail.contains("the template itself names"))
  }

  @Test func aSharedDaemonTakesNoShaderAsAnUpload() throws {
    _ = try read(Self.shader, "a.glsl", from: client(), uploads: ["a.glsl"])
    let problem = try refusal {
      try read(Self.shader, "a.glsl", from: client(isDaemonShared: true), uploads: ["a.glsl"])
    }
    #expect(problem.code == .forbiddenPath)
  }

  @Test func anEmptyValueInAPathStopsOnlyAJobThatWrites() throws {
    var request = JobRequest(keys: #""output": "{{v}}/a.gif""#)
    request.values = ["v": ""]
    #expect(try refusal { try request.read() }.first.code == .emptyValueInOutputPath)
    request.paths.writesOutputs = false
    #expect(try request.read().plans.map(\.format) == [.gif])
  }
}
