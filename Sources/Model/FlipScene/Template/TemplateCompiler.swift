import FlipJSON

/// Finds the placeholders, conditions and repeats of a template.
struct TemplateCompiler {
  typealias Node = CompiledTemplate.Node
  typealias Slot = CompiledTemplate.Slot
  typealias Dependencies = CompiledTemplate.Dependencies

  /// The keys whose text names a file that the job reads.
  private static let inputKeys = ["image", "font", "shader", "video", "audio", "book"]

  private(set) var mistakes: [Diagnostic] = []
  private var names: [String] = []
  private var positions: [String: Int] = [:]
  private var slots: [Slot] = []
  /// For each `each` around the present value, what it repeats and what goes into its list.
  private var lists: [(repeated: String, dependencies: Dependencies)] = []

  mutating func compile(_ document: JSON) -> CompiledTemplate {
    var job = document
    let seed = job["seed"].map { compile($0, at: "/seed", place: .other) }
    for key in Keys.template { _ = take(key, from: &job, at: "") }
    let root = compile(job, at: "", place: .job)
    return CompiledTemplate(root: root, seed: seed, names: names, slots: slots)
  }

  /// `role` is for a string that is the whole value. Without one, its pointer decides.
  private mutating func compile(_ json: JSON, at pointer: String, place: JobPlace, role: Slot.Role? = nil) -> Node {
    if let items = json.items {
      let nodes = items.indices.map { compile(items[$0], at: "\(pointer)/\($0)", place: place.item) }
      let fixed = nodes.compactMap(\.fixedJSON)
      guard fixed.count == nodes.count else { return .array(nodes, place, line: json.line) }
      return fixedNode(JSON(.array(fixed), line: json.line), of: nodes, place: place)
    }
    if let members = json.members {
      if place == .other, let variation = variation(members, at: pointer) { return .variation(variation) }
      let keys = (place.takesConditions ? Keys.conditions : []) + (place.takesRepetition ? Keys.repetition : [])
      let isControlled = members.contains { keys.contains($0.key) }
      return isControlled ? controlled(json, at: pointer, place: place) : object(json, at: pointer, place: place)
    }
    guard let text = json.text, text.hasDoubleBrace else {
      return .fixed(json, LimitUsage(of: json, at: place))
    }
    return string(text, line: json.line, at: pointer, role: role)
  }

  /// Nil unless the object is a `spread`, a `random` or a `pick` inside a copy.
  private mutating func variation(_ members: [JSON.Member], at pointer: String) -> Variation? {
    guard !lists.isEmpty, members.count == 1, let kind = Variation.Kind(rawValue: members[0].key) else { return nil }
    // The keys of a shader's uniforms and of an item are the user's own.
    let steps = pointer.split(separator: "/")
    guard steps.last != "uniforms", steps.dropLast().last != "each" else { return nil }
    let inner = "\(pointer)/\(kind.rawValue)"
    return Variation(kind: kind, choices: compile(members[0].value, at: inner, place: .other), pointer: pointer)
  }

  private mutating func object(_ json: JSON, at pointer: String, place: JobPlace) -> Node {
    let members = (json.members ?? []).map { member in
      let inner = "\(pointer)/\(JSON.pointerStep(member.key))"
      return (key: member.key, value: compile(member.value, at: inner, place: place.inner(member.key)))
    }
    let fixed = members.compactMap { key, node in node.fixedJSON.map { JSON.Member(key, $0) } }
    guard fixed.count == members.count else { return .object(members, place, line: json.line) }
    return fixedNode(JSON(.object(fixed), line: json.line), of: members.map(\.value), place: place)
  }

  /// A list or an object whose parts are all fixed.
  private func fixedNode(_ json: JSON, of parts: [Node], place: JobPlace) -> Node {
    var total = LimitUsage(at: place, bytes: json.members?.reduce(0) { $0 + $1.key.utf8.count } ?? 0)
    for case .fixed(_, let usage) in parts { total += usage }
    return .fixed(json, total)
  }

  private mutating func controlled(_ json: JSON, at pointer: String, place: JobPlace) -> Node {
    var body = json
    var each: Node?
    var stagger: Node?
    let firstSlot = slots.count
    if place.takesRepetition, let list = take("each", from: &body, at: pointer), !list.isNull {
      each = compile(list, at: pointer + "/each", place: .other, role: .repetition)
      let ofList = Dependencies(joining: slots[firstSlot...].flatMap(\.dependencies))
      stagger = take("stagger", from: &body, at: pointer).map { compile($0, at: pointer + "/stagger", place: .other) }
      lists.append((pointer, ofList))
    }
    defer { if each != nil { lists.removeLast() } }
    var conditions: [(value: Node, keepsWhen: Bool)] = []
    for key in Keys.conditions {
      guard let value = take(key, from: &body, at: pointer) else { continue }
      conditions.append((compile(value, at: "\(pointer)/\(key)", place: .other, role: .condition), key == "if"))
    }
    let node = object(body, at: pointer, place: place)
    return .controlled(
      .init(body: node, place: place, pointer: pointer, conditions: conditions, each: each, stagger: stagger))
  }

  /// Takes one of the template's own keys out of an object.
  private mutating func take(_ key: String, from object: inout JSON, at pointer: String) -> JSON? {
    let found = object.members?.filter { $0.key == key } ?? []
    if found.count > 1 {
      report("the key \"\(key)\" appears twice; keep one", at: "\(pointer)/\(key)", line: found[1].value.line)
    }
    object[key] = nil
    return found.first?.value
  }

  private mutating func string(_ text: String, line: Int32, at pointer: String, role: Slot.Role?) -> Node {
    let string: TemplateString
    do {
      string = try TemplateString(text) { part(named: $0) }
    } catch {
      report(error.detail, at: pointer, line: line)
      return .fixed(.null, LimitUsage())
    }
    if string.isFixed {
      let json = JSON(.string(string.fixedStart), line: line)
      return .fixed(json, LimitUsage(of: json, at: .other))
    }
    var slot = Slot(string: string, role: role ?? Self.role(of: string, at: pointer), pointer: pointer, line: line)
    for part in string.parts {
      switch part {
      case .text: break
      case .name(let index): slot.own.names.insert(index)
      case .rowNumber: slot.own.usesRow = true
      case .index: slot.repeated = lists.last?.repeated
      case .count: break
      case .item:
        slot.throughItem = lists.last?.dependencies
        slot.repeated = lists.last?.repeated
      }
    }
    slots.append(slot)
    return .slot(slot)
  }

  /// Outside an `each`, `_item`, `_index` and `_count` are names like any other, since a table may have such columns.
  private mutating func part(named name: String) -> TemplateString.Part {
    if name.lowercased() == "_row" { return .rowNumber }
    if !lists.isEmpty, let part = TemplateString.partOfCopy(name) { return part }
    let index = positions[name] ?? names.count
    if index == names.count { names.append(name) }
    positions[name] = index
    return .name(index)
  }

  private static func role(of string: TemplateString, at pointer: String) -> Slot.Role {
    if Template.output(withPathAt: pointer) != nil || pointer == "/outputs" { return .outputPath }
    let steps = pointer.split(separator: "/").map(String.init)
    let kind = inputKind(at: steps)
    // An item of a list may end up as an image.
    if kind != nil || steps.contains("each"), string.isSVG { return .svg }
    return kind.map(Slot.Role.input) ?? .plain
  }

  /// What the string at a place names, in a message's words. Nil when it names no file that the job reads.
  private static func inputKind(at steps: [String]) -> String? {
    if steps.first == "files" { return "file" }
    if steps.dropLast().last == "uniforms" { return "image" }
    let keys = steps.filter { !["path", "pages", "pick"].contains($0) && Int($0) == nil }
    if keys.suffix(2) == ["foil", "mask"] { return "image" }
    let key = keys.last
    return inputKeys.first { $0 == key }
  }

  private mutating func report(_ message: String, at pointer: String, line: Int32) {
    guard mistakes.count < Field.mostMistakes else { return }
    let origin = Diagnostic.Origin(pointer: pointer, line: line > 0 ? Int(line) : nil)
    mistakes.append(Diagnostic(.invalidJob, message, origin: origin))
  }
}

extension CompiledTemplate.Node {
  fileprivate var fixedJSON: JSON? { if case .fixed(let json, _) = self { json } else { nil } }
}
