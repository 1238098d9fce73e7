import FlipJSON

/// A template with its placeholders, conditions and repeats found, so that filling it in looks at nothing else.
struct CompiledTemplate: Sendable {
  /// A value of the template.
  indirect enum Node: Sendable {
    /// One that is the same in every job.
    case fixed(JSON, LimitUsage)
    case slot(Slot)
    case array([Node], JobPlace, line: Int32)
    case object([(key: String, value: Node)], JobPlace, line: Int32)
    case controlled(ControlledNode)
    case variation(Variation)
  }

  /// A layer, an animation or an output that has `if`, `unless` or `each`.
  struct ControlledNode: Sendable {
    /// The object without those keys.
    let body: Node
    let place: JobPlace
    let pointer: String
    /// Each is a value, and whether that has to be true.
    var conditions: [(value: Node, keepsWhen: Bool)] = []
    var each: Node?
    var stagger: Node?
  }

  /// A string that has a placeholder.
  struct Slot: Sendable {
    /// How values must be written into it.
    enum Role: Equatable {
      case plain
      /// It names a file that the job reads. The word is for messages.
      case input(String)
      case svg
      case outputPath
      /// It is the value of an `if` or an `unless`.
      case condition
      /// It is the whole value of an `each`.
      case repetition
    }

    let string: TemplateString
    let role: Role
    let pointer: String
    let line: Int32
    var own = Dependencies()
    /// What goes into the list whose `{{_item}}` it has.
    var throughItem: Dependencies?
    /// The pointer of the layer or the animation whose `{{_item}}` or `{{_index}}` it has.
    var repeated: String?

    var dependencies: [Dependencies] { [own] + (throughItem.map { [$0] } ?? []) }
    var names: [Int] { dependencies.flatMap(\.names) }
    var usesRow: Bool { dependencies.contains(where: \.usesRow) }
  }

  /// What goes into a part of the template.
  struct Dependencies: Sendable {
    /// Indices into the template's `names`.
    var names: Set<Int> = []
    var usesRow = false

    init(joining parts: [Dependencies] = []) {
      for part in parts {
        names.formUnion(part.names)
        usesRow = usesRow || part.usesRow
      }
    }
  }

  let root: Node
  /// The canvas's `seed`.
  let seed: Node?
  /// The names of the placeholders, in the order of their first use.
  let names: [String]
  let slots: [Slot]

  /// The slots at a pointer, inside it, or around it.
  func slots(at pointer: String) -> [Slot] {
    guard !pointer.isEmpty else { return [] }
    let place = (pointer + "/").utf8
    return slots.filter { slot in
      let own = (slot.pointer + "/").utf8
      return own.starts(with: place) || place.starts(with: own)
    }
  }
}

/// How much of each limit a part of a job takes.
struct LimitUsage: Sendable {
  var layers = 0
  var animations = 0
  var values = 0
  var bytes = 0

  /// Of one value, without what is inside it.
  init(at place: JobPlace, bytes: Int = 0) {
    layers = place == .layer || place == .mask ? 1 : 0
    animations = place == .animation ? 1 : 0
    values = 1
    self.bytes = bytes
  }

  init(values: Int = 0) { self.values = values }

  /// Of a value with all that is inside it.
  init(of json: JSON, at place: JobPlace) {
    self.init(at: place, bytes: json.text?.utf8.count ?? 0)
    for item in json.items ?? [] { self += LimitUsage(of: item, at: place.item) }
    for member in json.members ?? [] {
      self += LimitUsage(of: member.value, at: place.inner(member.key))
      bytes += member.key.utf8.count
    }
  }

  static func += (total: inout LimitUsage, part: LimitUsage) {
    total.layers += part.layers
    total.animations += part.animations
    total.values += part.values
    total.bytes += part.bytes
  }

  /// The first limit that it passes, with the word for what that counts.
  func excess(over limits: LimitUsage) -> (limit: Limits.Name, what: String)? {
    if layers > limits.layers { return (.layers, "layers") }
    if animations > limits.animations { return (.animations, "animations") }
    if values > limits.values { return (.templateValues, "values") }
    return bytes > limits.bytes ? (.jobBytes, "bytes") : nil
  }

  /// The most that the limits allow a job.
  init(_ limits: Limits) {
    layers = limits.count(.layers)
    animations = limits.count(.animations)
    values = limits.count(.templateValues)
    bytes = limits.count(.jobBytes)
  }
}
