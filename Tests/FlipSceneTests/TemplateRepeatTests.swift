import FlipScene
import Testing

/// `each` over texts, and the values that differ from copy to copy.
@Suite struct TemplateRepeatTests {
  private func template(_ layer: String, canvas: String = "") throws -> Template {
    try Template(parsing: #"{"size": [8, 8], \#(canvas) "layers": [\#(layer)]}"#.utf8)
  }

  private func layers(_ layer: String, canvas: String = "") throws -> [Layer] {
    try template(layer, canvas: canvas).job().layers
  }

  @Test(arguments: [
    (#""letters": "{{a}}""#, "e\u{301}👨‍👩‍👧 🇫🇷", ["e\u{301}", "👨‍👩‍👧", " ", "🇫🇷"]),
    (#""letters": "{{a}}", "pad": 4"#, "07", ["0", "7", " ", " "]),
    (#""letters": "{{a}}", "pad": 1"#, "{{", ["{", "{"]),
    (#""letters": "ABAB", "until": "{{a}}""#, "B", ["A", "B"]),
    (#""letters": "AB", "until": "{{a}}""#, "C", ["A", "B"]),
    (#""words": "{{a}}""#, " one\t two\n1.50 ", ["one", "two", "1.50"]), (#""words": "{{a}}""#, "", []),
    (#""lines": "{{a}}""#, "one two\r\n\r\nsix\n", ["one two", "", "six"]),
  ])
  func aTextIsCutIntoItems(each: String, value: String, expected: [String]) throws {
    let job = try template(#"{"each": {\#(each)}, "id": "{{_count}}:{{_item}}"}"#).job(values: ["a": .init(value)])
    #expect(job.layers.map(\.id) == expected.map { "\(expected.count):\($0)" })
  }

  @Test func aLibraryUserListsTheFolder() throws {
    let template = try template(#"{"each": {"files": "art"}, "image": "{{_item}}"}"#)
    #expect(try template.job { [$0 + "/1.png"] }.layers.map(\.front.image) == ["art/1.png"])
    #expect(throws: Problem.self) { try template.job() }
  }

  @Test func aListToPickFromMayComeAsText() throws {
    let template = try template(#"{"each": 20, "text": {"pick": "{{a}}"}}"#)
    #expect(try Set(template.job(values: ["a": #"["x", "y"]"#]).layers.map(\.front.text?.string)) == ["x", "y"])
    #expect(throws: Problem.self) { try template.job(values: ["a": #"[{"string": "x"}]"#]) }
  }

  @Test func aNumberShowsAtMostAHundredTimes() {
    let text = #"{"string": "\#(String(repeating: "{n}", count: 101))", "number": 1}"#
    #expect(mistakes(in: #"{"size": [8, 8], "layers": [{"text": \#(text)}]}"#).first?.pointer == "/layers/0/text")
  }

  @Test func aSpreadRunsFromEndToEnd() throws {
    let keys = #""rotateZ": {"spread": [-10, 30]}, "position": {"spread": [[0, "10%"], [8, "30%"]]}"#
    let written =
      #"{"rotateZ": -10, "position": [0, "10%"]}, {"rotateZ": 10, "position": [4, "20%"]}, {"rotateZ": 30, "position": [8, "30%"]}"#
    #expect(try layers(#"{"each": 3, \#(keys)}"#) == layers(written))
    #expect(try layers(#"{"each": 1, \#(keys)}"#) == [layers(written)[1]])
  }

  /// The manual promises these for every later version. They were worked out apart from the Swift code.
  @Test func randomValuesNeverChange() throws {
    let layer = #"{"each": 2, "position": {"random": [[0, 0], [1, 1]]}, "id": {"pick": ["a", "b", "c", "d", "e"]}}"#
    let drawn = try layers(layer) + layers(layer, canvas: #""seed": -7,"#)
    let positions: [SIMD2<Double>] = [
      [0.7441110969330034, 0.5815953134031068], [0.46716758352471965, 0.22003715839694826],
      [0.33816074193824863, 0.7218902743056813], [0.5158612954697139, 0.2551167153392382],
    ]
    #expect(drawn.compactMap(\.placement.position) == positions)
    #expect(drawn.map(\.id) == ["a", "c", "b", "d"])
  }

  @Test func randomValuesFillTheirRangeAndDifferInNestedCopies() throws {
    let outer = try layers(#"{"each": 20, "layers": [{"each": 50, "rotateZ": {"random": [10, 20]}}]}"#)
    let angles = outer.flatMap(\.front.layers).compactMap(\.placement.rotateZ)
    #expect(Set(angles).count == 1000)
    for whole in 10..<20 { #expect((70...130).contains(angles.count { Int($0) == whole })) }
  }

  @Test(arguments: [
    (#""each": {"leters": "a"}"#, "/each/leters", #""letters""#), (#""each": {"pad": 2}"#, "/each", "one of"),
    (#""each": {"words": ["a"]}"#, "/each/words", "text"),
    (#""each": {"words": "a", "pad": -1}"#, "/each/pad", "whole"),
    (#""rotateZ": {"spread": [0, 1]}"#, "/rotateZ", #""each""#),
    (#""each": 2, "rotateZ": {"random": [0, "red"]}"#, "/rotateZ", "of one kind"),
    (#""each": 2, "rotateZ": {"pick": []}"#, "/rotateZ", "one value or more"),
    (#""each": 2, "opacity": {"spread": [0, 2]}"#, "/opacity", "1"),
    (#""corners": [[0, 0], [8, 8], [8, 0], [0, 8]]"#, "/corners", "cross"),
    (#""corners": [[0, 0], [8, 0], [2, 2], [0, 8]]"#, "/corners", "cave in"),
    (#""corners": [[0, 0], [8, 0], [8, 8], [0, 8]], "rotateY": 9"#, "/rotateY", "corners"),
    (#""text": {"string": "a", "reveal": {"from": {"size": [1, 1]}}}"#, "/text/reveal/from/size", "translate"),
    (#""animations": [{"to": {"text": "b"}}]"#, "/animations/0/to/text", "transition"),
  ])
  func aMistakeHasItsPlace(keys: String, pointer: String, words: String) throws {
    let mistake = try #require(mistakes(in: #"{"size": [8, 8], "layers": [{\#(keys)}]}"#).first)
    #expect(mistake.origin.pointer == "/layers/0" + pointer && "\(mistake)".contains(words), "\(mistake)")
  }
}
