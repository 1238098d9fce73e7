import FlipJSON
import FlipScene
import Testing

/// Conditions, repeats and their limits.
@Suite struct TemplateStructureTests {
  private func job(layers: String, values: [String: Template.Value] = [:]) throws -> Job {
    try Template(parsing: "{\"size\": [8, 8], \"layers\": [\n\(layers)]}".utf8).job(values: values)
  }

  private func mistakes(_ layers: String, values: [String: Template.Value] = [:]) -> [Diagnostic] {
    #expect(throws: Problem.self) { try job(layers: layers, values: values) }?.diagnostics ?? []
  }

  @Test(arguments: [
    ("", false), (" ", false), ("NULL", false), ("False", false), ("0", false), ("0.00", false), (" No ", false),
    ("yes", true), ("1", true), ("none", true), ("nobody", true),
  ])
  func conditions(value: String, isKept: Bool) throws {
    let layers = try job(
      layers: #"{"id": "if", "if": "{{a}}"}, {"id": "unless", "unless": "{{a}}"}"#, values: ["a": .init(value)])
    #expect(layers.layers.map(\.id) == [isKept ? "if" : "unless"])
  }

  @Test func whatIsLeftOutNeedsNoValues() throws {
    #expect(try job(layers: #"{"if": false, "text": "{{a}}"}, {"mask": {"if": 0}}"#).layers == [Layer()])
  }

  @Test func outputsHaveConditions() throws {
    let source = #"{"size": [8, 8], "outputs": [{"if": "{{a}}", "path": "a.gif"}, {"if": "{{b}}", "path": "b.gif"}]}"#
    let template = try Template(parsing: source.utf8)
    #expect(try template.job(values: ["a": false, "b": true]).outputs == [Output(path: "b.gif")])
    let error = #expect(throws: Problem.self) { try template.job(values: ["a": 0, "b": 0]) }
    #expect(error?.description.contains("no output") == true)
  }

  @Test(
    arguments: [
      (2, ["0:1", "1:2"]), ("2", ["0:1", "1:2"]), (["x", 5], ["0:x", "1:5"]), (#"["x", "{{a}}"]"#, ["0:x", "1:{{a}}"]),
      ("", []), (0, []),
    ] as [(Template.Value, [String])])
  func eachTakesACountOrAList(value: Template.Value, expected: [String]) throws {
    let job = try job(layers: #"{"each": "{{a}}", "id": "{{_index}}:{{_item}}"}"#, values: ["a": value])
    #expect(job.layers.map(\.id) == expected)
  }

  @Test func anInnerEachGoesThroughAnOuterItem() throws {
    let layers = """
      {"each": [{"n": "a", "tags": [1, 2]}, {"n": "b", "tags": [3], "hidden": true}, {"n": "{{x}}", "tags": []}],
       "unless": "{{_item.hidden}}", "id": "{{_item.n}}{{_index}}", "layers": [{"each": "{{_item.tags}}", "id": "{{_item}}"}]}
      """
    let job = try job(layers: layers, values: ["x": "c"])
    #expect(job.layers.map { [$0.id] + $0.layers.map(\.id) } == [["a0", "1", "2"], ["c2"]])
  }

  @Test func outsideAnEachItemIsAName() throws {
    #expect(try job(layers: #"{"id": "{{_index}}"}"#, values: ["_index": "x"]).layers[0].id == "x")
  }

  @Test func aUsersOwnKeyMayBeCalledEach() throws {
    let shader = #"{"animations": [{"transition": {"shader": "{{a}}.glsl", "uniforms": {"each": 2, "if": 0}}}]}"#
    let job = try job(layers: shader, values: ["a": "wipe"])
    let expected = Transition.shader("wipe.glsl", uniforms: ["each": .numbers([2]), "if": .numbers([0])])
    #expect(job.layers[0].animations[0].transition == expected)
  }

  @Test(arguments: [#""layers": [{"if": "{{_item.x}}"}]"#, #""id": "{{e}}{{e}}{{e}}{{e}}{{e}}{{e}}{{e}}{{e}}{{e}}""#])
  func workThatMakesNothingCountsToo(keys: String) throws {
    var limits = Limits()
    // A copy stays within its four values unless what it leaves out, or each empty placeholder, counts too.
    limits[.templateValues] = 400
    let template = try Template(
      parsing: #"{"size": [8, 8], "values": {"e": ""}, "layers": [{"each": 100, \#(keys)}]}"#.utf8)
    #expect(template.fill([:], limits: limits).mistakes.first?.code == .templateTooLarge)
  }

  @Test func aStaggerMovesAClip() throws {
    let job = try job(
      layers: #"{"each": 2, "stagger": 3, "video": "a.mp4", "back": {"video": {"path": "a", "start": 1}}}"#)
    #expect(job.layers.map { [$0.video?.start, $0.back?.video?.start] } == [[0, 1], [3, 4]])
  }

  @Test func aMistakeIsToldOnceAtItsPlaceInTheTemplate() {
    let layers = """
      {"if": false}, {"each": 50, "opactiy": 1},
      {"each": [1, "{{a}}"],
       "opacity": "{{_item}}"}
      """
    #expect(
      mistakes(layers, values: ["a": 7]).map(\.description) == [
        #"line 2, /layers/1/opactiy: unknown key "opactiy"; did you mean "opacity"?"#,
        #"line 4, /layers/2/opacity: should be at most 1, not "7" (with a="7", _index=1)"#,
      ])
  }

  @Test(arguments: [
    (#"{"each": -1}"#, "/each", "whole number"), (#"{"each": 1.5}"#, "/each", "whole number"),
    (#"{"each": "a, b"}"#, "/each", "a list"), (#"{"each": 2, "stagger": "x"}"#, "/stagger", "seconds"),
    (#"{"stagger": 1}"#, "/stagger", #"beside "each""#), (#"{"mask": {"each": 2}}"#, "/mask/each", "an item of"),
    (#"{"back": {"if": 1}}"#, "/back/if", "on a layer"), (#"{"eahc": 1}"#, "/eahc", #"did you mean "each""#),
    (#"{"each": [{"a": 1}], "id": "{{_item.b}}"}"#, "/id", #"item 0 has no "b""#),
    (#"{"id": "{{_item}}"}"#, "/id", #"only for what an "each" repeats"#), (#"{"if": 1, "if": 0}"#, "/if", "twice"),
  ])
  func misuse(layer: String, pointer: String, words: String) {
    let found = mistakes(layer)
    #expect(found.map(\.origin.pointer) == ["/layers/0" + pointer] && found[0].detail.contains(words), "\(found)")
  }

  @Test(arguments: [
    (#"{"each": 1e9}"#, "layers="), (#"{"each": 1e300}"#, "layers="),
    (#"{"each": 1000, "layers": [{"each": 1000, "layers": [{"each": 1000}]}]}"#, "layers="),
    (#"{"each": 9000, "animations": [{"each": 9000, "to": {}}]}"#, "animations="),
    (#"{"each": 1e9, "if": false}"#, "templateValues="),
    (
      #"{"each": 9000, "animations": [{"each": 10, "keyframes": [{"at": 0, "scale": 1}, {"at": 0.2, "scale": 2}, "#
        + #"{"at": 0.6, "scale": 3}, {"at": 1, "scale": 1}]}]}"#, "templateValues="
    ),
    (#"{"each": 9000, "text": "{{long}}"}"#, "jobBytes="),
  ])
  func whatIsTooLargeIsRefusedByTheLimitsName(layer: String, limit: String) {
    let values = layer.contains("long") ? ["long": Template.Value(String(repeating: "x", count: 100_000))] : [:]
    let found = mistakes(layer, values: values)
    #expect(found.count == 1 && found[0].detail.contains(limit) && found[0].origin.line == 2, "\(found)")
  }
}
