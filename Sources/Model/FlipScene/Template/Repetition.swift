import FlipJSON

/// What an `each` goes through.
enum Repetition {
  /// The items are the numbers from 1.
  case count(Int)
  case list([JSON])
  /// Letters, words, lines or paths. Each becomes a cell only when its copy is built.
  case texts([Substring])

  var count: Int {
    switch self {
    case .count(let count): count
    case .list(let items): items.count
    case .texts(let texts): texts.count
    }
  }

  subscript(index: Int) -> JSON {
    switch self {
    case .count: .number(Double(index + 1))
    case .list(let items): items[index]
    case .texts(let texts): Cell(String(texts[index])).json
    }
  }
}

extension Expansion {
  /// A count past this is past every limit too.
  private static let largestCount = 1e16

  /// Reads the value of an `each`. A table or a query has only text, so there a list is written as JSON.
  mutating func items(of json: JSON, from each: Node, at pointer: String) -> Repetition? {
    if case .slot = each, isFromOutside(each), json.members != nil {
      report("a value cannot be an object here; give a count or a list", at: pointer)
      return nil
    }
    if json.members != nil {
      return texts(askedBy: json, isFromOutside: isFromOutside(each), at: pointer).map(Repetition.texts)
    }
    if let items = json.items { return .list(items) }
    if json.isBlank { return .list([]) }
    if let count = json.double, count >= 0, count == count.rounded() {
      return .count(Int(min(count, Self.largestCount)))
    }
    if let items = listInCell(json) { return .list(items) }
    report("should be a whole number from 0, or a list such as [\"a\", \"b\"], not \(json.shown)", at: pointer)
    return nil
  }

  /// Nil unless it is a cell that holds a list as JSON.
  mutating func listInCell(_ json: JSON) -> [JSON]? {
    guard case .cell(let text, _) = json.value, let list = try? Job.document(Array(text.utf8), limits: limits).asCells,
      let items = list.items
    else { return nil }
    grow(by: LimitUsage(of: list, at: .other))
    return items
  }

  /// Reads the value of a `stagger`.
  mutating func seconds(_ json: JSON, at pointer: String) -> Double? {
    if json.isNull { return nil }
    if let seconds = json.double, abs(seconds) <= Field.largest { return seconds }
    let advice = json.members == nil ? "" : "; to vary it, put that on an animation's \"start\""
    report("should be a number of seconds, not \(json.shown)\(advice)", at: pointer)
    return nil
  }

  /// Whether the items of an `each` are a row's, a flag's or a request's.
  func isFromOutside(_ each: Node) -> Bool {
    switch each {
    case .slot(let slot): slot.string.parts.contains(where: isFromOutside)
    case .object(let members, _, _): members.contains { isFromOutside($0.value) }
    case .variation(let variation): holdsValueFromOutside(variation.choices)
    case .fixed, .array, .controlled: false
    }
  }

  private func holdsValueFromOutside(_ node: Node) -> Bool {
    guard case .array(let items, _, _) = node else { return isFromOutside(node) }
    return items.contains(where: holdsValueFromOutside)
  }
}
