import FlipJSON

/// Puts values into the strings of a template.
extension Expansion {
  typealias Slot = CompiledTemplate.Slot

  /// A placeholder that stands alone gives its value, whatever that is. Anything else is text.
  /// It is nil when a value is null, which leaves the key out, or when it cannot be used.
  mutating func fill(_ slot: Slot) -> JSON? {
    let parts = slot.string.parts
    spend(LimitUsage(values: parts.count))
    let values = parts.map { value(of: $0, in: slot) }.compactMap { $0 }
    guard values.count == parts.count else { return nil }
    noteGaps(in: slot, values: values)
    let isLeftOut = values.contains(where: \.isNull)
    guard !isLeftOut || slot.role == .outputPath else { return nil }
    if parts.count == 1, filled.template.conditionOnlyValues.isOff(values[0], in: slot) { return .bool(false) }
    let isAlone = parts.count == 1 && slot.role != .outputPath
    guard var json = isAlone ? alone(values[0], of: parts[0], in: slot) : joined(values, in: slot) else { return nil }
    // A list that is only gone through, or only tested, adds nothing to the job.
    let isOnlyRead = json.text == nil && (slot.role == .repetition || slot.role == .condition)
    if !isOnlyRead { grow(by: LimitUsage(of: json, at: .other)) }
    json.line = slot.line
    return json
  }

  func isFromOutside(_ part: TemplateString.Part) -> Bool {
    switch part {
    case .name(let index): bindings[index].isFromOutside
    case .item: copies.last?.isFromOutside == true
    case .text, .rowNumber, .index, .count: false
    }
  }

  private mutating func value(of part: TemplateString.Part, in slot: Slot) -> JSON? {
    switch part {
    case .text(let text): return .string(text)
    case .rowNumber: return .cell(Double(row))
    case .index: return copies.last.map { .cell(Double($0.index)) }
    case .count: return copies.last.map { .cell(Double($0.count)) }
    case .item(let keys): return item(at: keys, in: slot)
    case .name(let index):
      if bindings[index].complaint == nil { return bindings[index].json }
      report(bindings[index], at: slot.pointer)
      return nil
    }
  }

  private mutating func item(at keys: [String], in slot: Slot) -> JSON? {
    guard let copy = copies.last else { return nil }
    if let found = keys.reduce(Optional(copy.item), { $0?.child(named: $1) }) { return found.showable }
    if slot.role == .condition { return .null }
    let key = Suggestion.quote(keys.joined(separator: "."))
    report("item \(copy.index) has no \(key): it is \(copy.item.shown); give it one, or null", at: slot.pointer)
    return nil
  }

  /// An object from outside would bring keys of its own into the job, such as a path or more layers.
  private mutating func alone(_ value: JSON, of part: TemplateString.Part, in slot: Slot) -> JSON? {
    guard slot.role != .repetition, slot.role != .condition, isFromOutside(part), value.holdsObject else {
      return value
    }
    report("a value cannot be an object here; go through a list of them with \"each\"", at: slot.pointer)
    return nil
  }

  private mutating func joined(_ values: [JSON], in slot: Slot) -> JSON? {
    if let structure = values.first(where: { $0.text == nil && !$0.isNull }) {
      report("should be text, a number, true or false, not \(structure.shown)", at: slot.pointer)
      return nil
    }
    let texts = values.map { $0.text ?? "" }
    // A short string may name a long value thousands of times, so its size is held to the limit before it is built.
    let bytes = texts.reduce(0) { $0 + $1.utf8.count }
    guard bytes <= limits.count(.jobBytes) else {
      grow(by: LimitUsage(at: .other, bytes: bytes))
      return nil
    }
    switch slot.role {
    case .svg:
      return .string(slot.string.svg(texts))
    case .outputPath:
      return .string(zip(slot.string.parts, texts).map { $0.fixedText ?? TemplateString.asPartOfName($1) }.joined())
    case .input:
      return .string(texts.joined())
    case .plain, .condition, .repetition:
      let text = texts.joined()
      // Only a percent sign of the template's own makes a percentage of the parent.
      if slot.string.parts.last?.fixedText?.hasSuffix("%") == true { return .string(text) }
      return JSON(.cell(text: text, number: Double(text).flatMap { $0.isFinite ? $0 : nil }))
    }
  }

  /// An empty value could turn the output "{{set}}/a.png" into an absolute path, so it is a mistake there. In an
  /// input's path it may be an optional part of the name, and is only the likely cause if that file is not found.
  private mutating func noteGaps(in slot: Slot, values: [JSON]) {
    var kind: String?
    if case .input(let word) = slot.role { kind = word }
    guard kind != nil || slot.role == .outputPath else { return }
    for case (.name(let index), let value) in zip(slot.string.parts, values) where value.isBlank {
      let name = bindings[index].source
      if let kind {
        let path = values.compactMap(\.text).joined()
        filled.gaps.insert(.init(name: name, kind: kind, pointer: slot.pointer, path: path))
      } else {
        filled.noteGapInOutput(of: name, at: slot.pointer)
      }
    }
  }
}

extension JSON {
  /// The value for a message, cut short.
  var shown: String { text.map { Suggestion.quote($0, limit: Field.longestQuote) } ?? Suggestion.clip(compact) }

  /// The member of that name, or the item of that number.
  fileprivate func child(named name: String) -> JSON? {
    guard let items else { return self[name] }
    return Int(name).flatMap { String($0) == name && items.indices.contains($0) ? items[$0] : nil }
  }
}
