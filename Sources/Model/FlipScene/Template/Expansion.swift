import FlipJSON

/// One filling of a template: it walks the compiled template, and builds the job's JSON.
///
/// A short template can ask for a huge job, so all that copies and values add is counted against the limits as it is
/// built. It also records where each item of a list came from, so that a mistake in the job can be traced to the
/// template. It notes mistakes and goes on, so that the user gets them all at once.
///
/// Each call of `Template.fill` makes its own, and the compiled template never changes, so many threads can fill one
/// template together. `SlotFilling.swift` fills in strings, `Repetition.swift` reads `each`, and `Variation.swift` has `spread`, `random` and `pick`.
struct Expansion {
  typealias Node = CompiledTemplate.Node
  typealias ControlledNode = CompiledTemplate.ControlledNode

  /// The copy of a layer or an animation that is being built.
  struct Copy {
    let index: Int
    /// Of all the copies, before any condition.
    let count: Int
    let item: JSON
    let isFromOutside: Bool
  }

  private enum Step {
    case key(String)
    case index(Int)
  }

  /// What a part of a copy counts toward `templateValues` when it is left out. Nested copies could otherwise take for
  /// ever to make nothing.
  private static let valuesOfLeftOutPart = 2
  /// For each key that holds such an object, the key inside it that it cannot do without.
  private static let essentialKeys = ["text": "string", "spans": "string", "video": "path", "audio": "path"]

  let bindings: [Binding]
  let row: Int
  let limits: Limits
  let listing: Template.Listing?
  /// The canvas's.
  private(set) var seed = 0
  var filled: FilledTemplate
  /// The innermost is the last.
  private(set) var copies: [Copy] = []
  /// Leads to the value of the job that is being built.
  private var path: [Step] = []
  /// What copies and values have added to the job. What is written out in the template is bounded by its file.
  private var growth = LimitUsage()
  private let ceiling: LimitUsage
  /// The pointer of each `each` around the value that is being built. A limit is blamed on them.
  private var repeating: [String] = []
  /// Whether the value that is being built is the list of an `each`, in which a null is a value like any other.
  private var isInEach = false
  private(set) var isPastLimit = false

  init(of template: Template, bindings: [Binding], row: Int, limits: Limits, listing: Template.Listing?) {
    self.listing = listing
    self.bindings = bindings
    self.row = row
    self.limits = limits
    ceiling = LimitUsage(limits)
    filled = FilledTemplate(of: template, document: .null)
    filled.bindings = bindings
  }

  mutating func run(_ compiled: CompiledTemplate) -> FilledTemplate {
    if let written = compiled.seed.flatMap({ build($0) }), !written.isNull {
      let whole = written.double.flatMap(Int.init(exactly:))
      if whole == nil { report("should be a whole number, not \(written.shown)", at: "/seed") }
      seed = whole ?? seed
    }
    let document = build(compiled.root) ?? .null
    // Half of a job that is too large would only show mistakes that the template does not have.
    filled.document = isPastLimit ? .null : document
    let written = filled.template.document.outputEntries
    if filled.mistakes.isEmpty, let first = written.first, document.outputEntries.isEmpty {
      let names = written.flatMap { filled.template.inputNames(at: $0.pointer) }
      filled.note("these values leave the job with no output; keep one that has no condition", first.pointer, names)
    }
    return filled
  }

  /// Nil for a value that is left out.
  private mutating func build(_ node: Node) -> JSON? {
    if isPastLimit { return nil }
    switch node {
    case .fixed(let json, let usage):
      spend(usage)
      return json
    case .slot(let slot):
      return fill(slot)
    case .array(let items, let place, let line):
      spend(LimitUsage(at: place))
      return array(of: items, at: place).map { JSON(.array($0), line: line) }
    case .object(let members, let place, let line):
      spend(LimitUsage(at: place))
      return object(of: members).map { JSON(.object($0), line: line) }
    case .controlled(let controlled):
      if passes(controlled) { return build(controlled.body) }
      spend(LimitUsage(values: Self.valuesOfLeftOutPart))
      return nil
    case .variation(let variation):
      // Its list is only chosen from, so a null in it keeps its place.
      let wasInEach = isInEach
      isInEach = true
      let choices = build(variation.choices)
      isInEach = wasInEach
      return choices.flatMap { value(of: variation, among: $0) }
    }
  }

  /// The key that holds the value which is being built, through any lists.
  private var key: String? {
    for case .key(let key) in path.reversed() { return key }
    return nil
  }

  /// A list that lacks one of its numbers or colours is left out as a whole.
  private mutating func array(of items: [Node], at place: JobPlace) -> [JSON]? {
    if isInEach { return items.map { build($0) ?? .null } }
    if place.item != .other || key == "spans" || key == "audio" { return list(of: items) }
    let built = items.map { build($0) }
    let present = built.compactMap(\.self)
    // One side of a size may be null, and then keeps the proportions.
    if key == "size", !present.isEmpty { return built.map { $0 ?? .null } }
    return present.count == built.count ? present : nil
  }

  /// A text with no string, and a clip or a sound with no path, are left out as a whole.
  private mutating func object(of members: [(key: String, value: Node)]) -> [JSON.Member]? {
    let essential = key.flatMap { Self.essentialKeys[$0] }
    var built: [JSON.Member] = []
    var isWhole = true
    for (key, node) in members {
      if let member = build(node, asMember: key) {
        built.append(member)
      } else if isInEach {
        built.append(JSON.Member(key, .null))
      } else if key == essential {
        isWhole = false
      }
    }
    return isWhole ? built : nil
  }

  private mutating func build(_ node: Node, asMember key: String) -> JSON.Member? {
    path.append(.key(key))
    defer { path.removeLast() }
    return build(node).map { JSON.Member(key, $0) }
  }

  /// The items of a list that can do without some. It notes where each came from, unless all keep their places.
  private mutating func list(of items: [Node]) -> [JSON] {
    var built: [JSON] = []
    var sources: [FilledTemplate.Source] = []
    for (position, item) in items.enumerated() {
      if case .controlled(let controlled) = item, let each = controlled.each {
        for (index, copy) in copies(of: controlled, each: each, startingAt: built.count) {
          built.append(copy)
          sources.append(.init(position: position, copy: index))
        }
      } else if let json = build(item, asItem: built.count) {
        built.append(json)
        sources.append(.init(position: position, copy: nil))
      }
    }
    if !isPastLimit, sources.count != items.count || sources.contains(where: { $0.copy != nil }) {
      filled.sources[pointer] = sources
    }
    return built
  }

  private mutating func build(_ node: Node, asItem index: Int) -> JSON? {
    path.append(.index(index))
    defer { path.removeLast() }
    return build(node)
  }

  private var pointer: String {
    path.reduce(into: "") { pointer, step in
      switch step {
      case .key(let key): pointer += "/" + JSON.pointerStep(key)
      case .index(let index): pointer += "/\(index)"
      }
    }
  }

  private mutating func passes(_ controlled: ControlledNode) -> Bool {
    controlled.conditions.allSatisfy { condition in (build(condition.value)?.isTruthy ?? false) == condition.keepsWhen }
  }

  /// The copies that pass their conditions, each with its `_index`. The first will stand at `start` in its list.
  private mutating func copies(of controlled: ControlledNode, each: Node, startingAt start: Int) -> [(Int, JSON)] {
    let pointer = controlled.pointer + "/each"
    repeating.append(pointer)
    defer { repeating.removeLast() }
    isInEach = true
    let written = build(each)
    isInEach = false
    guard let written, let items = items(of: written, from: each, at: pointer) else { return [] }
    let stagger =
      controlled.stagger.flatMap { build($0) }.flatMap { seconds($0, at: controlled.pointer + "/stagger") } ?? 0
    let isFromOutside = isFromOutside(each)
    refuseAtOnce(items.count, of: controlled)

    var built: [(index: Int, json: JSON)] = []
    for index in 0..<items.count {
      if isPastLimit { break }
      copies.append(Copy(index: index, count: items.count, item: items[index], isFromOutside: isFromOutside))
      defer { copies.removeLast() }
      guard var copy = build(.controlled(controlled), asItem: start + built.count) else { continue }
      if controlled.place == .layer, stagger != 0 {
        copy = copy.delayingLayer(by: Double(index) * stagger)
      } else if stagger != 0 {
        // A copy that follows the one before it is as late as that one already.
        let inherited = copy.followsPrevious ? built.last?.index ?? 0 : 0
        copy = copy.delayingAnimation(by: Double(index - inherited) * stagger)
      }
      built.append((index, copy))
    }
    return built
  }

  /// Copies with no condition are all sure to be made, so a count that is past a limit is refused before any is built.
  private mutating func refuseAtOnce(_ count: Int, of controlled: ControlledNode) {
    guard controlled.conditions.isEmpty else { return }
    var all = growth
    if controlled.place == .layer { all.layers += count } else { all.animations += count }
    if all.excess(over: ceiling) != nil { grow(to: all) }
  }

  /// Counts a part of the template's own text toward the limits, but only inside a copy. Elsewhere the file's size
  /// bounds it.
  mutating func spend(_ usage: LimitUsage) { if !copies.isEmpty { grow(by: usage) } }

  mutating func grow(by usage: LimitUsage) {
    var total = growth
    total += usage
    grow(to: total)
  }

  private mutating func grow(to total: LimitUsage) {
    growth = total
    guard !isPastLimit, let (limit, what) = total.excess(over: ceiling) else { return }
    isPastLimit = true
    let message = limits.complaint("the template would make more than \(limits.count(limit)) \(what)", past: limit)
    filled.mistakes = []
    filled.note(message, repeating.last ?? "", repeating.flatMap(filled.template.inputNames), code: .templateTooLarge)
  }

  /// Notes a mistake at a place of the template. Past a limit, what is missing from the job is not the template's
  /// fault.
  mutating func report(_ message: @autoclosure () -> String, at pointer: String, code: Problem.Code = .invalidJob) {
    guard !isPastLimit, filled.takesMistake(at: pointer) else { return }
    filled.note(message(), pointer, filled.template.inputNames(at: pointer), code: code)
  }

  /// Notes why a placeholder has no value, at the first place that needs one.
  mutating func report(_ binding: Binding, at pointer: String) {
    guard !isPastLimit, let complaint = binding.complaint, filled.takesMistake(saying: complaint) else { return }
    filled.note(complaint, pointer, [binding.source], code: binding.code)
  }
}
