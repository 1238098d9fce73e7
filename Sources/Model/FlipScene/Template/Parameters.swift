import FlipJSON

/// A template's `parameters`, and its own `values`.
struct Parameters: Sendable {
  /// How one placeholder gets its value.
  struct Parameter: Sendable {
    let name: String
    /// The name of the value or the column that it reads.
    var source: String
    var fallback: JSON?
    var map: ValueMap?
    var decimals: Int?
    var description: String?

    init(named name: String) {
      self.name = name
      source = name
    }
  }

  private static let decimalCounts = 0...15

  private var declared: [String: Parameter] = [:]
  /// The names in `declared`, as the template orders them.
  private var order: [String] = []
  private(set) var ownValues: [String: Template.Value] = [:]

  init() {}

  /// Reads them from the top of a job, and reports their mistakes there.
  init(of job: Field) {
    ownValues = job["values"]?.entries { Template.Value(json: $0.json) } ?? [:]
    guard let list = job["parameters"], let fields = list.entries({ $0 }) else { return }
    for name in list.json.members?.map(\.key) ?? [] where declared[name] == nil {
      guard let field = fields[name], !field.json.isNull else { continue }
      declared[name] = Self.parameter(name, in: field)
      order.append(name)
    }
  }

  private static func parameter(_ name: String, in field: Field) -> Parameter {
    var parameter = Parameter(named: name)
    guard field.json.members != nil else {
      field.report("a parameter is an object, as in {\"default\": \(Suggestion.clip(field.json.compact))}")
      return parameter
    }
    _ = field.isObject(of: Keys.parameter)
    parameter.source = field["from"]?.textOrNumber()?.trimmed ?? name
    parameter.map = field["map"].flatMap(ValueMap.init)
    // Here null is a value, and not a key that is left out. Beside a map, the default is one more of its entries.
    let fallback = field.json["default"]
    parameter.fallback = parameter.map == nil ? fallback?.asCells : fallback?.showable
    parameter.decimals = field["decimals"]?.integer(in: decimalCounts)
    parameter.description = field["description"]?.textOrNumber()
    return parameter
  }

  subscript(name: String) -> Parameter? { declared[name] }

  func source(of placeholder: String) -> String { declared[placeholder]?.source ?? placeholder }

  /// The default of a parameter that passes its own value on as it is. It holds for all that read that value.
  func plainDefault(of name: String) -> JSON? {
    guard let parameter = declared[name], parameter.source == name, parameter.map == nil else { return nil }
    return parameter.fallback
  }

  /// The parameters that nothing reads, where a placeholder with no parameter has nearly the same name.
  func likelyTypos(among placeholders: [String]) -> [(parameter: String, placeholder: String)] {
    let read = Set(placeholders + placeholders.map(source))
    let bare = placeholders.filter { declared[$0] == nil }
    return order.filter { !read.contains($0) }.prefix(Field.mostMistakes).compactMap { name in
      Suggestion.nearMiss(of: name, among: bare).map { (name, $0) }
    }
  }

  /// The values that these placeholders read, and then those of the other parameters.
  func inputs(for placeholders: [String]) -> [Template.Input] {
    var inputs: [Template.Input] = []
    var positions: [String: Int] = [:]
    let used = Set(placeholders)
    for name in placeholders + order.filter({ !used.contains($0) }) {
      let parameter = declared[name] ?? Parameter(named: name)
      let source = parameter.source
      let index = positions[source] ?? inputs.count
      if index == inputs.count { inputs.append(Template.Input(name: source)) }
      positions[source] = index
      let hasFallback = parameter.fallback != nil || plainDefault(of: source) != nil || ownValues[source] != nil
      if used.contains(name), !hasFallback { inputs[index].isRequired = true }
      inputs[index].description = declared[source]?.description ?? inputs[index].description ?? parameter.description
      if inputs[index].choices.isEmpty { inputs[index].choices = parameter.map?.names ?? [] }
    }
    return inputs
  }
}

/// A parameter's `map`. Case and outer spaces do not matter in its keys.
struct ValueMap: Sendable {
  /// The keys as they are written.
  private(set) var names: [String] = []
  private var entries: [String: JSON] = [:]

  init?(_ field: Field) {
    guard let members = field.json.members else {
      field.report("should be an object, as in {\"rare\": \"gold\"}", code: .wrongValue)
      return nil
    }
    for member in members {
      if entries.updateValue(member.value, forKey: Self.key(member.key)) != nil {
        field.report("\(Suggestion.quote(member.key)) appears twice, whatever its case; keep one")
      }
      names.append(member.key)
    }
  }

  private static func key(_ name: String) -> String { name.trimmed.lowercased() }

  subscript(name: String) -> JSON? { entries[Self.key(name)] }
}
