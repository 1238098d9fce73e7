import FlipJSON
import FlipScene
import Testing

/// Where a placeholder's value comes from, and what it may do where it lands.
@Suite struct TemplateValueTests {
  private func fill(_ key: String, _ string: String, with value: String) throws -> JSON? {
    let template = try Template(JSON(.object([JSON.Member(key, .string(string))])))
    let filled = template.fill(["a": Template.Value(value)], row: 7, limits: Limits())
    try Problem.check(filled.mistakes.prefix(1))
    return filled.document[key]
  }

  private func text(of parameters: String, own: String = "{}", given: [String: Template.Value] = [:]) throws -> String?
  {
    let source = #"{"size": [8, 8], "parameters": \#(parameters), "values": \#(own), "layers": [{"text": "<{{a}}>"}]}"#
    return try Template(parsing: source.utf8).job(values: given).layers[0].text?.string
  }

  private func filled(_ source: String, with values: [String: Template.Value]) throws -> FilledTemplate {
    let filled = try Template(parsing: source.utf8).fill(values, limits: Limits())
    try Problem.check(filled.mistakes)
    return filled
  }

  private func complaint(_ body: () throws -> Any?) -> String {
    #expect(throws: Problem.self) { _ = try body() }?.description ?? ""
  }

  @Test(arguments: [
    ("{{a}}", "\"}, {\"x\": 1", "\"}, {\"x\": 1"), ("{{ a }}-{{_row}}", "x", "x-7"), ("{{a}}", "{{_row}}", "{{_row}}"),
    ("{{{{a}}", "x", "{{a}}"), ("{{{a}}}", "x", "{x}"), ("{{{{{{a}}", "x", "{{x"), ("<{{a}}>", "", "<>"),
  ])
  func valuesStayText(string: String, value: String, expected: String) throws {
    #expect(try fill("text", string, with: value)?.text == expected)
  }

  @Test(arguments: [("{{a}}", 12.0), ("{{_row}}", 7), ("0.{{a}}", 0.12), ("x{{a}}", nil)] as [(String, Double?)])
  func whatReadsAsANumberIsOne(string: String, expected: Double?) throws {
    #expect(try fill("fps", string, with: "12")?.double == expected)
  }

  @Test(arguments: [
    ("..", "_"), (".", "_"), ("../../x", ".._.._x"), ("/etc", "_etc"), ("a\nb\u{85}\0", "a_b__"), ("5%d", "5%%d"),
    ("/\u{301}", "_\u{301}"),
  ])
  func aValueIsOneNameInAnOutputPath(value: String, expected: String) throws {
    #expect(try fill("output", "{{a}}/%d.png", with: value)?.text == expected + "/%d.png")
  }

  @Test(arguments: ["", " "])
  func anOutputPathNeedsItsValue(value: String) {
    #expect(complaint { try fill("output", "{{a}}/x.png", with: value) }.contains("\"a\" is empty"))
  }

  @Test(arguments: ["{{a", "{{}}", "{{a}"])
  func aBrokenPlaceholderIsRefused(string: String) {
    #expect(complaint { try fill("text", string, with: "") }.hasPrefix("/text: "))
  }

  @Test(arguments: ["{", "{{a}}", "{{{a}}}", "{{{{", "a{b{{{{{c"])
  func escapedTextComesBack(text: String) throws {
    #expect(try fill("text", Template.escape(text), with: "x")?.text == text)
  }

  @Test(arguments: ["{{a}}", "{{", "{{}}"])
  func bracesAreAPlaceholderInAnyJobAndTheMistakeNamesTheEscape(text: String) {
    let found = mistakes(in: #"{"size": [8, 8], "layers": [{"text": "\#(text)"}]}"#)
    #expect(found.map(\.origin.pointer) == ["/layers/0/text"] && found[0].detail.contains("{{{{"), "\(found)")
  }

  @Test func escapedBracesAreTextInAJobWithNoValues() throws {
    let plain = try job(#"{"size": [8, 8], "layers": [{"text": "{{{{a}} {{{{{{{{ {{{{"}, {"if": false}]}"#)
    #expect(plain.layers.map(\.text?.string) == ["{{a}} {{{{ {{"])
    #expect(try job(plain.encoded()) == plain)
  }

  @Test func aGivenValueComesBeforeTheJobsOwnAndThatBeforeTheDefault() throws {
    let parameters = #"{"a": {"default": "d"}}"#
    #expect(try text(of: parameters, own: #"{"a": "own"}"#, given: ["a": "given"]) == "<given>")
    #expect(try text(of: parameters, own: #"{"a": "own"}"#) == "<own>")
    #expect(try text(of: parameters) == "<d>")
  }

  @Test func anEmptyValueTakesTheDefault() throws {
    let emptyCell = Template.Value(cell: Cell(" "))
    #expect(try text(of: #"{"a": {"default": "d"}}"#, own: #"{"a": "own"}"#, given: ["a": emptyCell]) == "<d>")
    #expect(try text(of: "{}", own: #"{"a": "own"}"#, given: ["a": emptyCell]) == "<own>")
    #expect(try text(of: "{}", own: #"{"a": "own"}"#, given: ["a": ""]) == "<>")
  }

  @Test func nullLeavesTheKeyOut() throws {
    #expect(try text(of: #"{"a": {"default": null}}"#) == nil)
    let sized = try job(
      #"{"size": [8, 8], "parameters": {"a": {"default": null}}, "layers": [{"size": [4, "{{a}}"]}]}"#)
    #expect(sized.layers[0].size == Size(4, nil))
  }

  @Test func nullLeavesOutWhatCannotDoWithoutIt() throws {
    let source = """
      {"size": [8, 8], "parameters": {"a": {"default": null}}, "audio": [{"path": "{{a}}"}, "b.mp3"], "layers": [
        {"text": {"string": "${{a}}", "size": 9}, "position": ["{{a}}", 3], "video": {"path": "{{a}}", "loop": true}},
        {"each": [{"id": "{{a}}"}], "id": "{{_item.id}}", "size": ["{{a}}", "{{a}}"]},
        {"text": {"spans": [{"string": "{{a}}"}, {"string": "b"}]}}]}
      """
    let job = try job(source)
    #expect(job.layers.prefix(2) == [Layer(), Layer()] && job.audio == ["b.mp3"])
    #expect(job.layers[2].text?.spans.map(\.string) == ["b"])
  }

  @Test func aMapsDefaultMayBeAPercentage() throws {
    let parameters = #"{"w": {"map": {"wide": "80%"}, "default": "50%"}, "a": {"default": "5%"}, "e": {"default": ""}}"#
    let source = #"{"size": [8, 8], "parameters": \#(parameters), "layers": [{"size": ["{{w}}", "{{a}}"]}]}"#
    #expect(try job(source).layers[0].percentages == [.width])
    #expect(mistakes(in: source.replacing("{{a}}", with: "{{a}}{{e}}")).map(\.origin.pointer) == ["/layers/0/size/1"])
  }

  @Test func aMistypedParameterIsWarnedOf() throws {
    let source = #"{"size": [8, 8], "parameters": {"Price": {"decimals": 2}}, "layers": [{"text": "{{price}}"}]}"#
    let template = try Template(parsing: source.utf8)
    _ = try template.job(values: ["price": 1])
    #expect(template.warnings.map(\.description) == [#"/parameters: nothing reads "Price"; did you mean "price"?"#])
  }

  @Test func aMapIgnoresCaseAndOuterSpaces() throws {
    let map = #""from": "b", "map": {"Rare ": "gold", "1": "one"}"#
    #expect(try text(of: "{\"a\": {\(map)}}", given: ["b": " rARE"]) == "<gold>")
    #expect(try text(of: "{\"a\": {\(map)}}", given: ["b": 1]) == "<one>")
    #expect(try text(of: "{\"a\": {\(map), \"default\": \"gray\"}}", given: ["b": "odd"]) == "<gray>")
    #expect(try text(of: "{\"a\": {\(map)}, \"b\": {\"default\": \"rare\"}}") == "<gold>")
    let message = complaint { try text(of: "{\"a\": {\(map)}}", given: ["b": "odd"]) }
    #expect(message.contains(#""odd""#) && message.contains(#""Rare ", "1""#))
  }

  @Test(arguments: [
    ("12.5", 2, "12.50"), ("1.005", 2, "1.01"), ("-0.004", 2, "0.00"), ("-2.5", 0, "-3"), ("1 234,5", 1, "1234.5"),
    ("1e-7", 8, "0.00000010"), ("1e21", 0, "1000000000000000000000"), ("0.999", 2, "1.00"), ("", 2, ""),
    ("123456.78", 15, "123456.780000000000000"),
  ])
  func decimals(value: String, decimals: Int, expected: String) throws {
    #expect(try text(of: #"{"a": {"decimals": \#(decimals)}}"#, given: ["a": .init(value)]) == "<\(expected)>")
  }

  @Test func mistakesNameTheValue() {
    #expect(complaint { try text(of: "{}") }.contains(#"/layers/0/text: the value "a" is missing"#))
    #expect(complaint { try text(of: "{}", given: ["a": 1, "b": 2]) }.contains(#""b" names no placeholder"#))
    #expect(complaint { try text(of: #"{"a": {"from": "b"}}"#, given: ["a": 1]) }.contains(#"made from "b""#))
    #expect(complaint { try text(of: #"{"a": {"decimals": 1}}"#, given: ["a": "x"]) }.contains(#"not "x""#))
    #expect(complaint { try text(of: #"{"a": {"decimals": 1}}"#, given: ["a": "1,299"]) }.contains("1299 or 1.299"))
    #expect(complaint { try job(#"{"size": [8, 8], "layers": [{"if": "{{a}}"}]}"#) }.contains("is missing"))
    #expect(complaint { try text(of: #"{"a": {"defualt": 1}}"#) }.contains(#"did you mean "default""#))
    #expect(complaint { try text(of: #"{"a": "x"}"#) }.contains(#"{"default": "x"}"#))
  }

  @Test func aValueOfFiftyPercentIsAHalf() throws {
    let source = #"{"size": [8, 8], "layers": [{"size": ["{{a}}", "{{b}}%"]}]}"#
    let layer = try Template(parsing: source.utf8).job(values: ["a": "50%", "b": 25]).layers[0]
    #expect(layer.size == Size(0.5, 25) && layer.percentages == [.height])
  }

  @Test func aGivenValueBringsNoKeys() throws {
    let template = try Template(parsing: #"{"size": [8, 8], "layers": [{"text": "{{a}}", "scale": "{{b}}"}]}"#.utf8)
    #expect(try template.job(values: ["a": true, "b": [2, "3"]]).layers[0].scale == [2, 3])
    let message = complaint { try template.job(values: ["a": ["string": "x", "font": "/etc/x.ttf"], "b": 1]) }
    #expect(message.contains("/layers/0/text: a value cannot be an object"))
  }

  @Test func onlyWhatIsGivenFromOutsideIsMarkedSo() throws {
    let source = """
      {"size": [8, 8], "parameters": {"m": {"map": {"x": "../x.png"}}, "d": {"default": "d.png"}}, "audio": ["{{a}}"],
       "layers": [{"each": "{{list}}", "image": "{{_item.file}}"}, {"image": "{{m}}"}, {"image": "{{d}}"},
                  {"image": "fixed.png"}, {"video": {"path": "v/{{a}}"}}]}
      """
    let values: [String: Template.Value] = ["list": [["file": "1.png"], ["file": "2.png"]], "m": "x", "a": "a.mp4"]
    let filled = try filled(source, with: values)
    let chosen = try Job(filled.document, limits: Limits()).assets.filter { filled.isChosenFromOutside(at: $0.pointer) }
    #expect(chosen.map(\.asset.name) == ["1.png", "2.png", "v/a.mp4", "a.mp4"])
  }

  @Test func eachItemOfAWrittenListIsJudgedAlone() throws {
    let source = """
      {"size": [8, 8], "layers": [{"each": [{"files": ["a.png", "{{b}}"], "name": "{{b}}"}, {"files": "{{list}}"}],
       "layers": [{"each": "{{_item.files}}", "image": "{{_item}}"}]},
       {"each": [{"file": "d.png", "name": "{{b}}"}, {"file": "data:,<svg id='{{b}}'/>"}], "image": "{{_item.file}}"}]}
      """
    let filled = try filled(source, with: ["b": "b.png", "list": ["c.png"]])
    let assets = try Job(filled.document, limits: Limits()).assets
    // A list that is reached through an outer item is judged as a whole.
    #expect(assets.map { filled.isChosenFromOutside(at: $0.pointer) } == [true, true, true, false, true])
    #expect(assets.suffix(2).map { filled.writtenText(at: $0.pointer) } == ["d.png", "data:,<svg id='{{b}}'/>"])
  }

  @Test func inputsSayWhatAFormNeeds() throws {
    let source = """
      {"size": [8, 8], "values": {"own": 1}, "layers": [{"text": "{{rim}}{{name}}{{own}}"}],
       "parameters": {"idle": {}, "rim": {"from": "rarity", "map": {"rare": 1}, "default": 0, "description": "Rim."}}}
      """
    let inputs = try Template(parsing: source.utf8).inputs
    #expect(inputs.map(\.name) == ["rarity", "name", "own", "idle"])
    #expect(inputs.map(\.isRequired) == [false, true, false, false])
    #expect(inputs[0].choices == ["rare"] && inputs[0].description == "Rim.")
  }
}
