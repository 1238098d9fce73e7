import FlipJSON
import FlipScene
import Testing

extension Fuzz {
  @Test func templates() throws {
    let schema = try Schema.ofJob().root
    // Low limits keep each input quick, and are reached often.
    var limits = Limits()
    limits[.layers] = 60
    limits[.animations] = 60
    limits[.jsonValues] = 5000
    limits[.templateValues] = 5000
    try Campaign.run("templates") { campaign in
      var jobs = JobMaker(seed: campaign.dice.next())
      var maker = TemplateMaker(dice: Dice(seed: campaign.dice.next()))
      let document = maker.template(from: campaign.dice.chance(0.3) ? jobs.make(schema) : TemplateMaker.plainJob)
      let given = maker.values()
      try campaign.note(JSON.array([document, given]).bytes)
      guard let template = try? Template(document) else { return false }
      let values = Dictionary(given.members?.map { ($0.key, Template.Value(json: $0.value)) } ?? []) { $1 }
      let filled = template.fill(values, limits: limits) { [$0.path + "/a.png", $0.path + "/b.png"] }
      try promise(filled.mistakes.allSatisfy { $0.origin.pointer != nil }, "a refusal says where")
      try promise(!filled.document.compact.contains(TemplateMaker.strangeKey + "\":"), "no value brings a key")
      guard filled.mistakes.isEmpty, let job = try? Job(filled.document, limits: limits) else { return false }
      try promise(try job.readsBack(), "what a template comes to is a plain job")
      for output in job.outputs where output.path?.hasPrefix("out/") == true {
        try promise(output.path?.split(separator: "/").contains("..") == false, "no value leaves an output's folder")
      }
      _ = try campaign.exercise(job, limits: limits)
      return true
    }
  }
}

/// Turns a job into a template at random, and makes values for it.
private struct TemplateMaker {
  /// A key that only values have.
  static let strangeKey = "strange"
  static let plainJob: JSON = {
    let text = """
      {"size": [8, 8], "grid": {"columns": 2}, "outputs": ["out/{{a}}/x.gif", {"path": "out/{{b}}.webp"}], "layers": [
        {"text": "x", "image": "data:image/svg+xml,<svg id='{{c}}'/>", "mask": {}, "layers": [{"size": ["50%", 1]}],
         "animations": [{"to": {"opacity": 0}}, {"start": "then", "transition": "curlUp", "face": {"layers": [{}]}}]}]}
      """
    return (try? Job.document(Array(text.utf8), limits: Limits())) ?? .null
  }()
  private static let names = ["a", "b", "c"]
  private static let placeholders = (names + ["_row", "_index", "_count", "_item", "_item.a", "_item.0"]).map {
    "{{\($0)}}"
  }

  var dice: Dice

  mutating func template(from job: JSON) -> JSON {
    var template = vary(job, under: "")
    template["parameters"] = JSON(.object(Self.names.map { JSON.Member($0, parameter()) }))
    if dice.chance(0.3) { template["values"] = .object(["a": scalar()]) }
    if dice.chance(0.2) { template["seed"] = dice.chance(0.8) ? .integer(dice.roll(0...9)) : scalar() }
    return template
  }

  mutating func values() -> JSON {
    JSON(.object(Self.names.compactMap { dice.chance(0.8) ? JSON.Member($0, value()) : nil }))
  }

  private mutating func vary(_ json: JSON, under key: String, isInCopy: Bool = false) -> JSON {
    if let items = json.items { return .array(items.map { vary($0, under: key, isInCopy: isInCopy) }) }
    guard let members = json.members else {
      return dice.chance(0.04) ? placeholder() : dice.chance(isInCopy ? 0.1 : 0.001) ? varying(json) : json
    }
    let repeats = ["layers", "animations"].contains(key) && dice.chance(0.3)
    var object = JSON(
      .object(members.map { JSON.Member($0.key, vary($0.value, under: $0.key, isInCopy: isInCopy || repeats)) }))
    if ["layers", "animations", "outputs", "mask"].contains(key), dice.chance(0.3) {
      object[dice.pick(Keys.conditions)] = dice.chance(0.7) ? placeholder() : scalar()
    }
    if repeats {
      let lists: [JSON] = [.integer(2), .integer(7), .array([scalar(), .object(["a": placeholder()])])]
      object["each"] = dice.pick(lists + [placeholder(), scalar(), textToRepeat(), textToRepeat()])
      if dice.chance(0.5) { object["stagger"] = dice.chance(0.8) ? .number(dice.pick(Extremes.ends)) : placeholder() }
    }
    return object
  }

  private mutating func varying(_ json: JSON) -> JSON {
    let other = dice.pick([json, json, json, scalar(), placeholder()])
    return JSON(.object([JSON.Member(dice.pick(Keys.variations), .array([json, other]))]))
  }

  private mutating func textToRepeat() -> JSON {
    var each = JSON.object([:])
    for key in [dice.pick(["letters", "words", "lines", "files"]), dice.pick(Keys.each)].prefix(dice.roll(1...2)) {
      each[key] = dice.pick([.string("a b\nc"), placeholder(), scalar()])
    }
    return each
  }

  private mutating func parameter() -> JSON {
    .object([
      "default": dice.chance(0.7) ? scalar() : nil, "from": dice.chance(0.2) ? .string(dice.pick(Self.names)) : nil,
      "map": dice.chance(0.1) ? .object(["1": scalar(), "": scalar()]) : nil,
      "decimals": dice.chance(0.1) ? .integer(dice.pick([0, 2, 15])) : nil,
    ])
  }

  private mutating func placeholder() -> JSON {
    .string(dice.pick(Self.placeholders) + (dice.chance(0.2) ? dice.pick(Self.placeholders + ["%", "{{"]) : ""))
  }

  private mutating func value() -> JSON {
    if dice.chance(0.85) { return scalar() }
    let object = JSON(.object([JSON.Member(Self.strangeKey, scalar()), JSON.Member("a", scalar())]))
    return dice.pick([object, .array([object, object]), .array([scalar(), scalar()]), .string("[1, [2]]")])
  }

  private mutating func scalar() -> JSON {
    switch dice.roll(0...7) {
    case 0: .string(dice.pick(Extremes.marks + ["..", "../x", "{{a}}"]))
    case 1: .string(dice.pick(Extremes.numerals))
    case 2: .number(dice.pick(Extremes.ends + Extremes.forbidden.filter(\.isFinite)))
    case 3: dice.pick([.null, .bool(true), .bool(false), .string("")])
    default: .integer(dice.roll(0...3))
    }
  }
}
