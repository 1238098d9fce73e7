import FlipJSON

/// The JSON of a job that a template and its values come to, and the way back from there to what the user wrote.
package struct FilledTemplate: Sendable {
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
  /// What kept parts of the template from being filled in.
  package internal(set) var mistakes: [Diagnostic] = []
  package internal(set) var gaps: Set<Gap> = []
  /// The pictures of each folder that an `each` has gone through.
  package internal(set) var listings: [Template.ListedFolder: [String]] = [:]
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

  /// Gives the job's diagnostics their origin: the place and the line in the template, and the values that went in.
  /// Those of the inputs in `unnamed` are left out. What several copies of one place have in common comes once.
  package func trace(_ diagnostics: [Diagnostic], unnamed: Set<String> = []) -> [Diagnostic] {
    var seen: Set<[String?]> = []
    return diagnostics.compactMap { diagnostic in
      guard let pointer = diagnostic.pointer else { return diagnostic }
      let place = origin(of: pointer)
      let isFirst = seen.insert([place.pointer, diagnostic.message, diagnostic.remedy, diagnostic.layer]).inserted
      guard isFirst || sources.isEmpty else { return nil }
      // The reader's own line is better than a pointer's, since it can tell a key's second use from its first.
      let ownLine = isChanged ? nil : diagnostic.origin.line
      var traced = diagnostic
      traced.origin = Diagnostic.Origin(
        pointer: place.pointer, line: ownLine ?? template.document.line(at: place.pointer),
        inputs: template.inputNames(at: place.pointer))
      traced.origin.notes = noteOfValues(at: place, unnamed: unnamed).map { [$0] } ?? []
      return traced
    }
  }

  /// Where in the template the value at this pointer of the job comes from.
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

  /// The values that went into a place, as in `with width="wide"`. Nil when none did.
  private func noteOfValues(at place: Origin, unnamed: Set<String>) -> String? {
    var seen = unnamed
    var causes: [String] = []
    for binding in names(at: place).sorted().map({ bindings[$0] }) where seen.insert(binding.source).inserted {
      causes.append("\(binding.source)=\((binding.given ?? binding.json).shown)")
    }
    let copy = slots(at: place).compactMap(\.repeated).compactMap { place.copies[$0] }.first
    if let copy { causes.append("_index=\(copy)") }
    return causes.isEmpty ? nil : "with " + causes.joined(separator: ", ")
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

  /// Where the `{{_item}}`s of a slot stand in their list. For a place that holds several copies, that is the whole
  /// list.
  private func items(of slot: CompiledTemplate.Slot, in place: Origin) -> [Origin] {
    guard let repeated = slot.repeated else { return [] }
    // The items of an object, such as a text's words, have no places of their own.
    let hasPlaces = template.document.value(at: repeated + "/each")?.members == nil
    return slot.string.parts.compactMap { part in
      guard case .item(let keys) = part else { return nil }
      let steps =
        place.copies[repeated].flatMap { hasPlaces ? $0 : nil }.map { [String($0)] + keys.map(JSON.pointerStep) } ?? []
      return Origin(pointer: ([repeated, "each"] + steps).joined(separator: "/"), copies: place.copies)
    }
  }
}

/// A mistake is noted once, however many copies have it.
extension FilledTemplate {
  func takesMistake(at pointer: String) -> Bool {
    mistakes.count < Field.mostMistakes && !mistakes.contains { $0.origin.pointer == pointer }
  }

  func takesMistake(saying message: String) -> Bool {
    mistakes.count < Field.mostMistakes && !mistakes.contains { $0.message == message }
  }

  /// `inputs` are those that led to it.
  mutating func note(_ message: String, _ pointer: String, _ inputs: [String], code: Problem.Code = .invalidJob) {
    let origin = Diagnostic.Origin(pointer: pointer, line: template.document.line(at: pointer), inputs: inputs)
    mistakes.append(Diagnostic(code, message, origin: origin))
  }

  mutating func noteGapInOutput(of name: String, at pointer: String) {
    let message = "the value \(Suggestion.quote(name)) is empty, but the output's path needs it"
    if takesMistake(saying: message) { note(message, pointer, [name], code: .emptyValueInOutputPath) }
  }
}
