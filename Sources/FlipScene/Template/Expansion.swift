import FlipJSON

/// One filling of a template: it walks the compiled template, and builds the job's JSON.
struct Expansion {
  typealias Node = CompiledTemplate.Node
  typealias Directed = CompiledTemplate.Directed

  /// The copy of a layer or an animation that is being built.
  struct Copy {
    let index: Int
    let item: JSON
    let isFromOutside: Bool
  }

  private enum Step {
    case key(String)
    case index(Int)
  }

  /// What a copy that is left out counts toward `jsonValues`. Nested copies could otherwise take for ever to make
  /// nothing.
  private static let valuesOfLeftOutCopy = 32

  let bindings: [Binding]
  let row: Int
  let limits: Limits
  var filled: FilledTemplate
  /// The innermost is the last.
  private(set) var copies: [Copy] = []
  /// Leads to the value of the job that is being built.
  private var path: [Step] = []
  /// What copies and values have added to the job. What is written out in the template is bounded by its file.
  private var growth = Weight()
  private let ceiling: Weight
  /// The pointer of the innermost `each`, which a limit is blamed on.
  private var repeating = ""
  private var isPastLimit = false

  init(of template: Template, bindings: [Binding], row: Int, limits: Limits) {
    self.bindings = bindings
    self.row = row
    self.limits = limits
    ceiling = Weight(limits)
    filled = FilledTemplate(of: template, document: .null)
    filled.bindings = bindings
  }

  mutating func run(_ root: Node) -> FilledTemplate {
    let document = build(root) ?? .null
    // Half of a job that is too large would only show mistakes that the template does not have.
    filled.document = isPastLimit ? .null : document
    let written = filled.template.document.outputEntries
    if filled.faults.isEmpty, let first = written.first, document.outputEntries.isEmpty {
      let names = written.flatMap { filled.template.inputNames(at: $0.pointer) }
      filled.note("these values leave the job with no output; keep one that has no condition", first.pointer, names)
    }
    return filled
  }

  /// Nil for a value that is left out.
  private mutating func build(_ node: Node) -> JSON? {
    if isPastLimit { return nil }
    switch node {
    case .fixed(let json, let weight):
      if !copies.isEmpty { grow(by: weight) }
      return json
    case .slot(let slot):
      return fill(slot)
    case .array(let items, let place, let line):
      if !copies.isEmpty { grow(by: Weight(at: place)) }
      let built = place.item == .other ? items.map { build($0) ?? .null } : list(of: items)
      return JSON(.array(built), line: line)
    case .object(let members, let place, let line):
      if !copies.isEmpty { grow(by: Weight(at: place)) }
      return JSON(.object(members.compactMap { build($0.value, asMember: $0.key) }), line: line)
    case .directed(let directed):
      return passes(directed) ? build(directed.body) : nil
    }
  }

  private mutating func build(_ node: Node, asMember key: String) -> JSON.Member? {
    path.append(.key(key))
    defer { path.removeLast() }
    return build(node).map { JSON.Member(key, $0) }
  }

  /// The layers, animations or outputs of a list. It notes where each came from, unless all keep their places.
  private mutating func list(of items: [Node]) -> [JSON] {
    var built: [JSON] = []
    var sources: [FilledTemplate.Source] = []
    for (position, item) in items.enumerated() {
      if case .directed(let directed) = item, let each = directed.each {
        for (index, copy) in copies(of: directed, each: each, startingAt: built.count) {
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

  private mutating func passes(_ directed: Directed) -> Bool {
    directed.conditions.allSatisfy { condition in (build(condition.value)?.isTruthy ?? false) == condition.keepsWhen }
  }

  /// The copies that pass their conditions, each with its `_index`. The first will stand at `start` in its list.
  private mutating func copies(of directed: Directed, each: Node, startingAt start: Int) -> [(Int, JSON)] {
    let outer = repeating
    repeating = directed.pointer + "/each"
    defer { repeating = outer }
    guard let written = build(each), let items = items(of: written, at: repeating) else { return [] }
    let stagger = directed.stagger.flatMap { build($0) }.flatMap { seconds($0, at: directed.pointer + "/stagger") } ?? 0
    let isFromOutside = isFromOutside(each)
    refuseAtOnce(items.count, of: directed)

    var built: [(index: Int, json: JSON)] = []
    for index in 0..<items.count {
      if isPastLimit { break }
      copies.append(Copy(index: index, item: items[index], isFromOutside: isFromOutside))
      defer { copies.removeLast() }
      guard var copy = build(.directed(directed), asItem: start + built.count) else {
        growth.values += Self.valuesOfLeftOutCopy
        grow(by: Weight())
        continue
      }
      if directed.place == .layer, stagger != 0 {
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

  /// Copies with no condition are sure to be made, so too many of them need not be.
  private mutating func refuseAtOnce(_ count: Int, of directed: Directed) {
    guard directed.conditions.isEmpty else { return }
    var all = growth
    if directed.place == .layer { all.layers += count } else { all.animations += count }
    if all.excess(over: ceiling) != nil { grow(to: all) }
  }

  mutating func grow(by weight: Weight) {
    var total = growth
    total += weight
    grow(to: total)
  }

  private mutating func grow(to total: Weight) {
    growth = total
    guard !isPastLimit, let (limit, what) = total.excess(over: ceiling) else { return }
    isPastLimit = true
    let message = limits.complaint("the template would make more than \(limits.count(limit)) \(what)", past: limit)
    filled.faults = []
    filled.note(message, repeating, filled.template.inputNames(at: repeating), kind: .limit)
  }

  /// Notes a mistake at a place of the template. Past a limit, what is missing from the job is not the template's fault.
  mutating func report(_ message: @autoclosure () -> String, at pointer: String) {
    guard !isPastLimit, filled.takesFault(at: pointer) else { return }
    filled.note(message(), pointer, filled.template.inputNames(at: pointer))
  }

  /// Notes why a placeholder has no value, at the first place that needs one.
  mutating func report(_ binding: Binding, at pointer: String) {
    guard !isPastLimit, let complaint = binding.complaint, filled.takesFault(saying: complaint) else { return }
    filled.note(complaint, pointer, [binding.source])
  }
}
