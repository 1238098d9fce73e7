import FlipJSON

/// The JSON of a job that a template and its values come to, and the way back from there to what the user wrote.
package struct FilledTemplate: Sendable {
  /// Something that kept a part of the template from being filled in.
  package struct Fault: Sendable {
    /// It points into the template.
    package let mistake: JobError.Mistake
    /// The inputs that led to it.
    package let names: [String]
    /// Whether it is an empty value in an output's path.
    package var isGapInOutput = false
  }

  /// An empty value in the path of a file that the job reads.
  package struct Gap: Hashable, Sendable {
    package let name: String
    /// What the file is for, in a message's words.
    package let kind: String
    /// In the template.
    package let pointer: String
    /// What the path came to.
    package let path: String
  }

  /// Where in the template a place of the job comes from.
  package struct Origin: Sendable {
    package let pointer: String
    /// The `_index` of each copy that it is in, by the pointer of what is repeated.
    var copies: [String: Int] = [:]
  }

  /// Where an item of a list comes from.
  struct Source {
    /// Its place in the template's list.
    let position: Int
    let copy: Int?
  }

  package let template: Template
  package internal(set) var document: JSON
  package internal(set) var faults: [Fault] = []
  package internal(set) var gaps: Set<Gap> = []
  /// One for each of the template's placeholders.
  var bindings: [Binding] = []
  /// By the pointer in the job, for each list whose items do not stand where they do in the template.
  var sources: [String: [Source]] = [:]

  init(of template: Template, document: JSON) {
    self.template = template
    self.document = document
  }

  /// Whether the document differs from the template's. Its bytes are then no job file, since they have lost which
  /// cells are numbers: write the `Job` out instead.
  package var isChanged: Bool { template.compiled != nil }

  /// Reads and checks the job. The error points into the template.
  package func job(limits: Limits) throws(JobError) -> Job {
    do {
      return try Job(document, limits: limits)
    } catch {
      guard isChanged else { throw error }
      let mistakes = withoutRepeats(error.mistakes) { ($0.pointer, $0.message) }.map { mistake in
        guard let place = mistake.pointer else { return mistake }
        let pointer = origin(of: place).pointer
        return JobError.Mistake(
          mistake.kind, mistake.message + causes(at: place), pointer: pointer, line: template.document.line(at: pointer)
        )
      }
      throw JobError(mistakes)
    }
  }

  /// Takes a pointer into the job.
  package func origin(of pointer: String) -> Origin {
    guard !sources.isEmpty else { return Origin(pointer: pointer) }
    var inJob = ""
    var inTemplate = ""
    var copies: [String: Int] = [:]
    for step in pointer.utf8.split(separator: UInt8(ascii: "/")).map({ String(decoding: $0, as: UTF8.self) }) {
      if let list = sources[inJob], let index = Int(step), list.indices.contains(index) {
        inTemplate += "/\(list[index].position)"
        copies[inTemplate] = list[index].copy
      } else {
        inTemplate += "/" + step
      }
      inJob += "/" + step
    }
    return Origin(pointer: inTemplate, copies: copies)
  }

  /// Whether a row, a flag or a request had a say in a place of the job. One that only picks from a `map` has none.
  package func isChosenFromOutside(at pointer: String) -> Bool {
    names(at: origin(of: pointer)).contains { bindings[$0].isFromOutside }
  }

  /// The text that the template has for a place of the job. A lone `{{_item}}` is followed into its list.
  package func writtenText(at pointer: String) -> String? {
    var place = origin(of: pointer)
    while let slot = slots(at: place).first(where: { $0.pointer == place.pointer }), slot.string.parts.count == 1,
      let item = items(of: slot, in: place).first
    {
      place = item
    }
    return template.document.value(at: place.pointer)?.text
  }

  /// The values that went into a place of the job, as in ` (with width="wide")`. It is empty when none did.
  /// The values of the inputs in `except` are left out.
  package func causes(at pointer: String, except: Set<String> = []) -> String {
    let place = origin(of: pointer)
    var seen = except
    var causes: [String] = []
    for binding in names(at: place).sorted().map({ bindings[$0] }) where seen.insert(binding.source).inserted {
      causes.append("\(binding.source)=\((binding.given ?? binding.json).shown)")
    }
    let copy = slots(at: place).compactMap(\.repeated).compactMap { place.copies[$0] }.first
    if let copy { causes.append("_index=\(copy)") }
    return causes.isEmpty ? "" : " (with \(causes.joined(separator: ", ")))"
  }

  /// Keeps one of the remarks that copies of one place have in common. `parts` gives a remark's pointer and words.
  package func withoutRepeats<Remark>(_ remarks: [Remark], parts: (Remark) -> (String?, String)) -> [Remark] {
    guard !sources.isEmpty else { return remarks }
    var seen: Set<[String?]> = []
    return remarks.filter { remark in
      let (pointer, words) = parts(remark)
      return seen.insert([pointer.map { origin(of: $0).pointer }, words]).inserted
    }
  }

  /// The template's own warnings, and then a job's in terms of the template. One about a place is `POINTER: TEXT`.
  package func explain(warnings: [String], except: Set<String> = []) -> [String] {
    guard isChanged else { return warnings }
    func parts(of warning: String) -> (pointer: String?, rest: String) {
      let pointer = warning.hasPrefix("/") ? String(warning.prefix { $0 != ":" }) : nil
      return (pointer, String(warning.dropFirst(pointer?.count ?? 0)))
    }
    let explained = withoutRepeats(warnings, parts: parts).map { warning in
      guard case (let pointer?, let rest) = parts(of: warning) else { return warning }
      return origin(of: pointer).pointer + rest + causes(at: pointer, except: except)
    }
    return template.warnings + explained
  }

  private func slots(at place: Origin) -> [CompiledTemplate.Slot] { template.compiled?.slots(at: place.pointer) ?? [] }

  /// The placeholders that went into a place. Of a list, only this copy's item counts.
  private func names(at place: Origin) -> Set<Int> {
    var found: Set<Int> = []
    var seen: Set<String> = []
    var waiting = [place]
    while let next = waiting.popLast() {
      for slot in slots(at: next) where seen.insert(slot.pointer).inserted {
        found.formUnion(slot.own.names)
        waiting += items(of: slot, in: next)
      }
    }
    return found
  }

  /// Where the `{{_item}}`s of a slot stand in their list. For a place that holds several copies, that is the whole list.
  private func items(of slot: CompiledTemplate.Slot, in place: Origin) -> [Origin] {
    guard let repeated = slot.repeated else { return [] }
    return slot.string.parts.compactMap { part in
      guard case .item(let keys) = part else { return nil }
      let steps = place.copies[repeated].map { [String($0)] + keys.map(JSON.pointerStep) } ?? []
      return Origin(pointer: ([repeated, "each"] + steps).joined(separator: "/"), copies: place.copies)
    }
  }
}

/// Faults are noted once, however many copies have them.
extension FilledTemplate {
  func takesFault(at pointer: String) -> Bool {
    faults.count < Field.mostMistakes && !faults.contains { $0.mistake.pointer == pointer }
  }

  func takesFault(saying message: String) -> Bool {
    faults.count < Field.mostMistakes && !faults.contains { $0.mistake.message == message }
  }

  mutating func note(_ message: String, _ pointer: String, _ names: [String], kind: JobError.Mistake.Kind = .invalid) {
    let mistake = JobError.Mistake(kind, message, pointer: pointer, line: template.document.line(at: pointer))
    faults.append(Fault(mistake: mistake, names: names))
  }

  mutating func noteGapInOutput(of name: String, at pointer: String) {
    let message = "the value \(Suggestion.quote(name)) is empty, but the output's path needs it"
    guard takesFault(saying: message) else { return }
    note(message, pointer, [name])
    faults[faults.count - 1].isGapInOutput = true
  }
}
