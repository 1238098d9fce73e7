import FlipJSON

/// A job with `{{placeholders}}`, conditions and repeats, which values fill in.
///
/// Values go into its parsed strings, so none can change its structure.
///
///     let template = try Template(parsing: bytes)
///     let job = try template.job(values: ["name": "Ace", "price": 12.5])
public struct Template: Sendable {
  /// A value that the template can be given.
  public struct Input: Hashable, Sendable {
    /// The name under which it is given. That is a parameter's `from`, if it has one.
    public let name: String
    /// What the template says of it.
    public internal(set) var description: String?
    /// Whether the template has no default and no value of its own for it.
    public internal(set) var isRequired = false
    /// The entries of the `map` that it goes through. Empty when there is none.
    public internal(set) var choices: [String] = []
  }

  /// In the order in which the template first uses them. Parameters that it does not use come last.
  public private(set) var inputs: [Input] = []

  /// As it was written, but for what flags or a route have changed.
  package let document: JSON
  /// The document before flags or a route changed it. Nil if none did. A value that only this one uses is no mistake.
  package private(set) var unchanged: JSON?
  /// Nil for a job that has nothing to fill in.
  private(set) var compiled: CompiledTemplate?
  private(set) var parameters = Parameters()
  private(set) var conditionOnlyValues = ConditionOnlyValues()

  /// Reads a template file's bytes. The error lists the mistakes in its parameters and placeholders.
  public init(parsing bytes: some Sequence<UInt8>) throws(Problem) {
    try self.init(Job.document(Array(bytes), limits: Limits()))
  }

  /// Takes a job that was filled in already, so that its `{{` is text.
  package init(filled document: JSON) { self.document = document }

  /// Takes any job.
  package init(_ document: JSON, changedFrom unchanged: JSON? = nil) throws(Problem) {
    self.document = document
    self.unchanged = unchanged
    // A newer job would only give mistakes that it does not have, so its reader is left to refuse it.
    let isNewer = document["version"]?.double ?? 0 > Double(Job.formatVersion)
    guard document.members != nil, !isNewer, document.mayNeedFilling else { return }
    let root = Field(root: document, limits: Limits())
    parameters = Parameters(of: root)
    var compiler = TemplateCompiler()
    let compiled = compiler.compile(document)
    let mistakes = root.findings.mistakes.map(\.withoutJob) + compiler.mistakes
    try Problem.check(mistakes.sortedByLine())
    self.compiled = compiled
    inputs = parameters.inputs(for: compiled.names)
    conditionOnlyValues = ConditionOnlyValues(in: compiled, parameters: parameters)
  }

  /// The job that these values give, checked as `Job(parsing:)` checks one. Mistakes point into the template.
  ///
  /// This library reads no files. So for an `each` over `files`, `pictures` gives the paths of the pictures in a folder.
  public func job(values: [String: Value] = [:], pictures: ((_ folder: String) -> [String])? = nil) throws(Problem)
    -> Job
  {
    try checkNames(values.keys)
    let filled = fill(values, limits: Limits(), listing: pictures.map { list in { list($0.path) } })
    try Problem.check(filled.mistakes)
    do {
      return try Job(filled.document, limits: Limits())
    } catch {
      throw error.replacingAll { filled.trace($0) }
    }
  }

  /// Fills in as much as can be, and notes the rest among the result's `mistakes`. `row` is for `{{_row}}`.
  package func fill(_ values: [String: Value], row: Int = 1, limits: Limits, listing: Listing? = nil) -> FilledTemplate
  {
    guard let compiled else { return FilledTemplate(of: self, document: document) }
    let bindings = compiled.names.map { parameters.binding(of: $0, given: values) }
    var expansion = Expansion(of: self, bindings: bindings, row: row, limits: limits, listing: listing)
    return expansion.run(compiled)
  }

  /// Refuses the names that the template has no use for.
  package func checkNames(_ names: some Sequence<String>) throws(Problem) {
    let unknownNames = unknown(among: names).prefix(Field.mostMistakes)
    try Problem.check(unknownNames.map { Diagnostic(.unknownValue, complaint(about: $0), origin: .init(pointer: "")) })
  }

  /// A warning for each of the job's own `values` that nothing reads, and for each parameter that seems mistyped.
  package var warnings: [Diagnostic] {
    let idle = unknown(among: parameters.ownValues.keys).prefix(Field.mostMistakes).map { name in
      Diagnostic(.idleValue, complaint(about: name), origin: .init(pointer: "/values"))
    }
    let likelyTypos = parameters.likelyTypos(among: compiled?.names ?? []).map { parameter, placeholder in
      Diagnostic(
        .idleValue, "nothing reads \(Suggestion.quote(parameter))",
        remedy: "did you mean \(Suggestion.quote(placeholder))?", origin: .init(pointer: "/parameters"))
    }
    return (idle + likelyTypos).map(\.asWarning)
  }

  private func unknown(among names: some Sequence<String>) -> [String] {
    let unknownNames = Set(names).subtracting(inputs.map(\.name))
    if unknownNames.isEmpty { return [] }
    let former = unchanged.flatMap { try? Template($0) }
    return unknownNames.subtracting(former?.inputs.map(\.name) ?? []).sorted()
  }

  private func complaint(about name: String) -> String {
    let quoted = Suggestion.quote(name)
    if let source = parameters[name]?.source, source != name {
      return "\(quoted) is made from \(Suggestion.quote(source)); give that value in its place"
    }
    let advice = inputs.isEmpty ? "; the job has none" : Suggestion.advice(for: name, among: inputs.map(\.name))
    return "the value \(quoted) names no placeholder\(advice)"
  }
}

extension Template {
  /// The limits that hold while a template is filled in.
  package static let limitNames: [Limits.Name] = [.layers, .animations, .jsonValues, .templateValues, .jobBytes]

  /// The template's `parameters` as they are written, and an empty entry for each other value that it takes.
  package var parameterListing: JSON {
    let declared = document["parameters"]?.members?.filter { $0.value.members != nil } ?? []
    let names = Set(declared.map(\.key))
    let implied = inputs.filter { !names.contains($0.name) }.map { JSON.Member($0.name, .object([:])) }
    return JSON(.object(declared + implied))
  }

  /// What an input is when it is given no value, where the template says so directly. It is for a form.
  package func standardValue(of input: String) -> JSON? {
    parameters.ownValues[input]?.json ?? parameters.plainDefault(of: input)
  }

  /// The inputs that a placeholder reads, in the order of their first use.
  package var usedInputs: [Input] {
    let used = Set((compiled?.names ?? []).map(parameters.source))
    return inputs.filter { used.contains($0.name) }
  }
}
