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
  /// Nil for a job that has nothing to fill in.
  let compiled: CompiledTemplate?
  let parameters: Parameters
  private(set) var switches = Switches()
  /// The document before flags or a route changed it. A value that only this one uses is no mistake.
  private let unchanged: JSON?

  /// Reads a template file's bytes. The error lists the mistakes in its parameters and placeholders.
  public init(parsing bytes: some Sequence<UInt8>) throws(JobError) {
    try self.init(Job.document(Array(bytes), limits: Limits()), isGivenValues: true)
  }

  /// Takes any job. With no `parameters`, `values` or `each`, and if it will be given no values, its `{{` stays text.
  package init(_ document: JSON, isGivenValues: Bool, changedFrom unchanged: JSON? = nil) throws(JobError) {
    self.document = document
    self.unchanged = unchanged
    let marks = TemplateMarks(in: document)
    let hasPlaceholders = isGivenValues || marks.declaresTemplate
    // A newer job would only give mistakes that it does not have, so its reader is left to refuse it.
    let isNewer = document["version"]?.double ?? 0 > Double(Job.formatVersion)
    guard hasPlaceholders || marks.hasConditions, document.members != nil, !isNewer else {
      compiled = nil
      parameters = Parameters()
      return
    }
    let root = Field(root: document, limits: Limits())
    parameters = Parameters(of: root)
    var compiler = TemplateCompiler(readsPlaceholders: hasPlaceholders)
    let compiled = compiler.compile(document)
    let mistakes = root.findings.mistakes + compiler.mistakes
    guard mistakes.isEmpty else { throw JobError(mistakes.sorted { $0.line ?? 0 < $1.line ?? 0 }) }
    self.compiled = compiled
    inputs = parameters.inputs(for: compiled.names)
    switches = Switches(in: compiled, parameters: parameters)
  }

  /// The job that these values give, checked as `Job(parsing:)` checks one. Mistakes point into the template.
  public func job(values: [String: Value] = [:]) throws(JobError) -> Job {
    try fill(values, limits: Limits()).job(limits: Limits())
  }

  /// Fills the template in. It throws for a value that is unknown, missing or unusable, and for a limit.
  package func fill(_ values: [String: Value], limits: Limits) throws(JobError) -> FilledTemplate {
    try checkNames(values.keys)
    let filled = attempt(values, row: 1, limits: limits)
    guard filled.faults.isEmpty else { throw JobError(filled.faults.map(\.mistake)) }
    return filled
  }

  /// Fills in as much as can be, and notes the rest among the result's `faults`. `row` is for `{{_row}}`.
  package func attempt(_ values: [String: Value], row: Int, limits: Limits) -> FilledTemplate {
    guard let compiled else { return FilledTemplate(of: self, document: document) }
    let bindings = compiled.names.map { parameters.binding(of: $0, given: values) }
    var expansion = Expansion(of: self, bindings: bindings, row: row, limits: limits)
    return expansion.run(compiled.root)
  }

  /// Refuses the names that the template has no use for.
  package func checkNames(_ names: some Sequence<String>) throws(JobError) {
    let mistakes = unknown(among: names).map { JobError.Mistake(.unknownKey, complaint(about: $0), pointer: "") }
    guard mistakes.isEmpty else { throw JobError(Array(mistakes.prefix(Field.mostMistakes))) }
  }

  /// A warning for each of the job's own `values` that nothing reads, and for each parameter that seems mistyped.
  var warnings: [String] {
    let idle = unknown(among: parameters.ownValues.keys).prefix(Field.mostMistakes)
    let slips = parameters.slips(among: compiled?.names ?? []).map { parameter, placeholder in
      "/parameters: nothing reads \(Suggestion.quote(parameter)); did you mean \(Suggestion.quote(placeholder))?"
    }
    return idle.map { "/values: \(complaint(about: $0))" } + slips
  }

  private func unknown(among names: some Sequence<String>) -> [String] {
    let strangers = Set(names).subtracting(inputs.map(\.name))
    if strangers.isEmpty { return [] }
    let former = unchanged.flatMap { try? Template($0, isGivenValues: true) }
    return strangers.subtracting(former?.inputs.map(\.name) ?? []).sorted()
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

  /// Whether a job is a template even when it is given no values.
  package static func isDeclared(in document: JSON) -> Bool { TemplateMarks(in: document).declaresTemplate }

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
