import FlipJSON

/// A value of a job and its place. A reading that fails notes the mistake and gives nil, so that the rest of the job
/// is still checked.
final class Field {
  /// What all fields of one job share.
  final class Findings {
    let limits: Limits
    var mistakes: [Diagnostic] = []
    /// How much of each limit the job has spent so far.
    var used: [Limits.Name: Int] = [:]
    /// How effects nest in the layers that have been read so far, inside the one that is being read.
    var nesting = EffectNesting()
    var hasMotionBlur = false

    init(limits: Limits) { self.limits = limits }
  }

  private enum Step {
    case root
    case key(String)
    case index(Int)
  }

  /// Large enough for any real job, and small enough that no product of values overflows.
  static let largest = 1e9
  static let largestWhole = Int(largest)
  static let mostMistakes = 100
  /// How many characters of a key go into a pointer, and of a value or an id into a message.
  private static let longestKey = 200
  static let longestQuote = 60

  let json: JSON
  let findings: Findings
  private let parent: Field?
  private let step: Step

  convenience init(root: JSON, limits: Limits) { self.init(root, Findings(limits: limits), parent: nil, step: .root) }

  private init(_ json: JSON, _ findings: Findings, parent: Field?, step: Step) {
    self.json = json
    self.findings = findings
    self.parent = parent
    self.step = step
  }

  private var pointer: String {
    switch step {
    case .root: ""
    case .key(let key):
      (parent?.pointer ?? "") + "/" + JSON.pointerStep(String(key.unicodeScalars.prefix(Self.longestKey)))
    case .index(let index): (parent?.pointer ?? "") + "/\(index)"
    }
  }

  // MARK: Mistakes

  func report(_ message: @autoclosure () -> String, remedy: String? = nil, code: Problem.Code = .invalidJob) {
    guard findings.mistakes.count < Self.mostMistakes else { return }
    var mistake = Diagnostic(code, message(), remedy: remedy, pointer: pointer)
    let layerID = sequence(first: self, next: \.parent).lazy.compactMap { $0.json["id"]?.text }.first
    mistake.layer = layerID.map { Suggestion.quote($0, limit: Self.longestQuote) }
    mistake.origin.line = json.line(at: "")
    findings.mistakes.append(mistake)
  }

  /// Reports a mistake, and gives the nil that stands for a failed reading.
  func fail<Value>(_ message: @autoclosure () -> String, remedy: String? = nil) -> Value? {
    report(message(), remedy: remedy)
    return nil
  }

  /// Reports that the value is not what is `wanted`.
  func expected<Value>(_ wanted: String) -> Value? {
    if case .string(let text) = json.value, Double(text) != nil || Bool(text) != nil {
      report("should be \(wanted), not the text \(Suggestion.quote(text)); leave out the quotes", code: .wrongValue)
      return nil
    }
    if let key = json.members?.first?.key, Keys.variations.contains(key) {
      report("\"\(key)\" stands only inside a layer or an animation that has \"each\"", code: .wrongValue)
      return nil
    }
    let found =
      switch json.value {
      case .array(let items): "a list of \(items.count)"
      case .object: "an object"
      case .cell(let text, _) where text.isEmpty: "an empty cell"
      case .string(let text), .cell(let text, _): Suggestion.quote(text, limit: Self.longestQuote)
      default: json.compact
      }
    report("should be \(wanted), not \(found)", code: .wrongValue)
    return nil
  }

  /// Counts toward a limit on the whole job. False once it is passed.
  func spend(_ amount: Int, of name: Limits.Name, called what: String) -> Bool {
    let before = findings.used[name, default: 0]
    let limit = findings.limits.count(name)
    findings.used[name] = before + amount
    if before <= limit, before + amount > limit {
      report(
        findings.limits.complaint("the job has \(before + amount) or more \(what)", past: name), code: .limitExceeded)
    }
    return before + amount <= limit
  }

  // MARK: Containers

  /// The value of a key. `null` counts as leaving the key out.
  subscript(key: String) -> Field? {
    guard let value = json[key], !value.isNull else { return nil }
    return Field(value, findings, parent: self, step: .key(key))
  }

  /// Checks that this is an object with none but these keys. `misplaced` explains a key that belongs elsewhere.
  func isObject(of keys: [String], misplaced: (String) -> String? = { _ in nil }) -> Bool {
    guard let members = json.members else { return expected("an object, {…}") ?? false }
    for (index, member) in members.enumerated() where findings.mistakes.count < Self.mostMistakes {
      var field: Field { Field(member.value, findings, parent: self, step: .key(member.key)) }
      if !keys.contains(member.key), member.key != "$schema" {
        if let advice = misplaced(member.key) {
          field.report(advice)
        } else {
          field.report(Keys.complaint(about: member.key, among: keys), code: .unknownKey)
        }
      } else if members[..<index].contains(where: { $0.key == member.key }) {
        field.report("the key \"\(member.key)\" appears twice; keep one")
      }
    }
    return true
  }

  /// Reads those of a table's keys that this object has.
  func read<Owner>(_ keys: [Key<Owner>], into owner: inout Owner) {
    for key in keys {
      if let field = self[key.name] { key.read(field, &owner) }
    }
  }

  /// The members of an object whose keys are the user's own.
  func entries<Value>(_ read: (Field) -> Value?) -> [String: Value]? {
    guard let members = json.members else { return expected("an object, {…}") }
    var entries: [String: Value] = [:]
    for member in members {
      let field = Field(member.value, findings, parent: self, step: .key(member.key))
      if entries[member.key] != nil { field.report("this key appears twice; keep one") }
      entries[member.key] = read(field)
    }
    return entries
  }

  /// The items that `read` accepts. `wanted` names them for a message.
  func list<Value>(of wanted: String, _ read: (Field) -> Value?) -> [Value]? {
    guard let items = json.items else { return expected("a list of \(wanted), […]") }
    return items.enumerated().compactMap { read(Field($1, findings, parent: self, step: .index($0))) }
  }
}
