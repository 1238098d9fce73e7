import FlipJSON
import Testing

@testable import FlipScene

private let schema = Result { try Job.document(projectFile("docs/job.schema.json"), limits: Limits()) }

/// The keys whose value is one number.
private let numberKeys = Placement.keys.filter { $0.path is KeyPath<Placement, Double?> }.map(\.name)

/// Each key of each object, with the object's name.
private let innerKeys = [
  ("border", Keys.border), ("shadow", Keys.shadow), ("filter", Keys.filter), ("gradient", Keys.gradient),
  ("foil", Keys.foil), ("reflection", Keys.reflection),
].flatMap { object, keys in keys.map { (object, $0) } }

/// Values of every shape. Those with four numbers are sound as a crop, which has rules that a schema cannot state.
private let samples = [
  "-1", "0", "0.5", "1", "2", "true", #""red""#, "{}", "[]", "[1]", "[1, 2]", "[-1, 2]", "[null, 2]", "[0, 0.5, 1]",
  "[0, 0, 2]", "[0, 0, 1, 0.5]", "[0, 0, 1, 1, 1]", "10000", "10001", #"["5%", 2]"#,
]

private func json(_ text: String) throws -> JSON { try Job.document(Array(text.utf8), limits: Limits()) }

private func jobText(layer: String) -> String { #"{"size": [8, 8], "layers": [\#(layer)]}"# }

/// A `$ref` beside a `type` is only about `spread`, `random` and `pick`.
private func reference(in node: JSON) -> String? { node["type"] == nil ? node["$ref"]?.text : nil }

/// Follows `$ref`, as in `#/$defs/pair`.
private func resolve(_ node: JSON) throws -> JSON {
  guard let reference = reference(in: node) else { return node }
  let steps = reference.split(separator: "/").dropFirst()
  return try steps.reduce(schema.get()) { node, step in try #require(node[String(step)]) }
}

/// As much of JSON Schema as the animatable keys use.
private func accepts(_ node: JSON, _ value: JSON) throws -> Bool {
  if reference(in: node) != nil { return try accepts(resolve(node), value) }
  if let choices = node["anyOf"]?.items { return try choices.contains { try accepts($0, value) } }
  if let choices = node["enum"]?.items ?? node["const"].map({ [$0] }) {
    return choices.contains { $0.compact == value.compact }
  }
  let type = try #require(node["type"])
  let types = (type.items ?? [type]).compactMap(\.text)
  func allows(_ number: Double, _ least: String, _ most: String) -> Bool {
    ((node[least]?.double ?? -.infinity)...(node[most]?.double ?? .infinity)).contains(number)
  }
  switch value.value {
  case .null: return types.contains("null")
  case .bool: return types.contains("boolean")
  case .string(let text), .cell(let text, _):
    guard types.contains("string") else { return false }
    return try node["pattern"]?.text.map { try text.contains(Regex($0)) } ?? true
  case .object(let members):
    let required = (node["required"] ?? node["else"]?["required"])?.items?.compactMap(\.text) ?? []
    guard types.contains("object"), node["$ref"] == nil, required.allSatisfy({ value[$0] != nil }) else { return false }
    return try members.allSatisfy { member in
      try node["properties"]?[member.key].map { try accepts($0, member.value) } ?? false
    }
  case .number(let number):
    let hasType = types.contains("number") || (types.contains("integer") && number == number.rounded())
    return hasType && allows(number, "minimum", "maximum")
  case .array(let items):
    guard types.contains("array"), allows(Double(items.count), "minItems", "maxItems") else { return false }
    return try items.allSatisfy { try accepts(#require(node["items"]), $0) }
  }
}

private func definition(of key: String, in object: String) throws -> JSON {
  try #require(try schema.get()["$defs"]?[object]?["properties"]?[key])
}

@Suite struct KeyTableTests {
  @Test func everyStoredPropertyHasARow() {
    func properties(of value: Any) -> Set<String> { Set(Mirror(reflecting: value).children.compactMap(\.label)) }
    #expect(properties(of: Placement()) == Set(Keys.placement + ["percentages"]))
    #expect(properties(of: Values()) == Set(Keys.faceValues + Values.objectKeys.map(\.name) + ["placement"]))
  }

  @Test(arguments: Keys.values)
  func theSchemaAcceptsWhatTheReaderDoes(key: String) throws { try compare(samples, of: key) }

  @Test(arguments: innerKeys)
  func theSchemaAcceptsWhatTheReaderDoesInAnObject(object: String, key: String) throws {
    // A schema can neither spell out the colours, nor hold two lists to one length.
    let words = [#""content""#, #""parent""#, #""conic""#].filter { _ in key != "color" }
    let lists = ["[0, 1]", "[0.5, 0.5]", #"["red", [0, 0, 1]]"#]
    let plain = samples.filter { key != "locations" || $0.count(where: { $0 == "," }) < 2 }
    let required = object == "gradient" && key != "colors" ? #""colors": ["red", "blue"], "# : ""
    try compare((plain + words + lists).map { #"{\#(required)"\#(key)": \#($0)}"# }, of: object)
  }

  @Test(arguments: Keys.book)
  func theSchemaAcceptsWhatTheReaderDoesInABook(key: String) throws {
    let words = [#""top""#, #""none""#, #"["a.png", {"background": "red"}]"#]
    let required = key == "pages" ? "" : #""pages": "a.pdf", "#
    try compare(
      (samples + words).flatMap { [#"{\#(required)"\#(key)": \#($0)}"#, #"{"\#(key)": \#($0)}"#] }, of: "book")
  }

  @Test func theSchemaHasABooksDefaults() throws {
    let members = try #require(try schema.get()["$defs"]?["book"]?["properties"]?.members)
    let defaults = members.compactMap { member in member.value["default"].map { #""\#(member.key)": \#($0.compact)"# } }
    let spelledOut = try job(jobText(layer: #"{"book": {"pages": "a.pdf", \#(defaults.joined(separator: ", "))}}"#))
    #expect(defaults.count == 6 && spelledOut.layers[0].book == Book(.path("a.pdf")))
  }

  private func compare(_ samples: [String], of key: String) throws {
    // Only a book can have its `book` animated.
    let own = key == "book" ? #""book": "a.pdf", "# : ""
    for sample in samples {
      let pair = #""\#(key)": \#(sample)"#
      let layers = [
        "layer": "{\(pair)}",
        "values": #"{\#(own)"animations": [{"to": {\#(pair)}}]}"#,
        "keyframe": #"{\#(own)"animations": [{"keyframes": [{"at": 0, \#(pair)}, {"at": 1, \#(pair)}]}]}"#,
      ]
      for (object, layer) in layers {
        let read = try? job(jobText(layer: layer))
        #expect(try accepts(definition(of: key, in: object), json(sample)) == (read != nil), "\(layer)")
        if let read { #expect(try job(read.encoded()) == read, "\(layer)") }
      }
    }
  }

  @Test func theSchemaHasTheTablesDefaults() throws {
    let defaults = Placement.keys.map { ($0.name, $0.defaultJSON) } + Values.faceKeys.map { ($0.name, $0.defaultJSON) }
    for (key, standard) in defaults {
      #expect(try resolve(definition(of: key, in: "layer"))["default"]?.compact == standard?.compact, "\(key)")
    }
  }

  @Test func theManualMarksTheKeysThatCanBeAnimated() throws {
    let manual = String(decoding: try projectFile("docs/job-format.md"), as: UTF8.self)
    #expect(Keys.layer.filter { manual.contains("`\($0)`*") } == Keys.values)
  }

  @Test func theSchemaHasEveryFormat() throws {
    let listed = try definition(of: "format", in: "output")["anyOf"]?.items?.first?["enum"]?.items?.compactMap(\.text)
    #expect(listed?.sorted() == FileFormat.all.flatMap(\.names).sorted())
  }

  /// The curve overshoots both ends, so the value stops at a bound exactly where the schema has one.
  @Test(arguments: numberKeys)
  func aNumberIsPosedFromItsRowAlone(name: String) throws {
    let key = try #require(Placement.keys.first { $0.name == name })
    func posed(_ text: String, at time: Double) throws -> Double {
      let job = try job(jobText(layer: text))
      let layer = job.layers[0]
      let setting = Timeline.Setting(job, imageSizes: [])
      let motion = Motion(layer, in: nil, setting.schedule(layer.animations), setting) { _ in [400, 300] }
      return motion.value(of: Motion.Slot(key.path), at: time).x
    }
    #expect(try posed("{}", at: 0) == key.defaultJSON?.double)
    #expect(try posed(#"{"\#(name)": 0.25}"#, at: 0) == 0.25)

    let bounds = try resolve(definition(of: name, in: "layer"))
    let curve = Easing.bezier(0.25, -9, 0.75, 10)
    let ends = #""from": {"\#(name)": 0.25}, "to": {"\#(name)": 0.75}"#
    let layer = #"{"animations": [{\#(ends), "duration": 1, "easing": [0.25, -9, 0.75, 10]}]}"#
    for time in [0.2, 0.5, 0.8] {
      let free = 0.25 + 0.5 * curve.value(at: time, over: 1)
      let expected = min(max(free, bounds["minimum"]?.double ?? -.infinity), bounds["maximum"]?.double ?? .infinity)
      #expect(try posed(layer, at: time) ~= expected, "at \(time)")
    }
  }
}
