import FlipJSON

/// What an `each` goes through.
enum Repetition {
  /// The items are the numbers from 1.
  case count(Int)
  case list([JSON])

  var count: Int {
    switch self {
    case .count(let count): count
    case .list(let items): items.count
    }
  }

  subscript(index: Int) -> JSON {
    switch self {
    case .count: .number(Double(index + 1))
    case .list(let items): items[index]
    }
  }
}

extension Expansion {
  /// A count past this is past every limit too.
  private static let largestCount = 1e16

  /// Reads the value of an `each`. A table or a query has only text, so there a list is written as JSON.
  mutating func items(of json: JSON, at pointer: String) -> Repetition? {
    if let items = json.items { return .list(items) }
    if json.isBlank { return .list([]) }
    if let count = json.double, count >= 0, count == count.rounded() {
      return .count(Int(min(count, Self.largestCount)))
    }
    if case .cell(let text, _) = json.value, let list = try? Job.document(Array(text.utf8), limits: limits).asCells,
      let items = list.items
    {
      grow(by: LimitUsage(of: list, at: .other))
      return .list(items)
    }
    report("should be a whole number from 0, or a list such as [\"a\", \"b\"], not \(json.shown)", at: pointer)
    return nil
  }

  /// Reads the value of a `stagger`.
  mutating func seconds(_ json: JSON, at pointer: String) -> Double? {
    if json.isNull { return nil }
    if let seconds = json.double, abs(seconds) <= Field.largest { return seconds }
    report("should be a number of seconds, not \(json.shown)", at: pointer)
    return nil
  }

  /// Whether the items of an `each` are a row's, a flag's or a request's.
  func isFromOutside(_ each: Node) -> Bool {
    guard case .slot(let slot) = each else { return false }
    return slot.string.parts.contains(where: isFromOutside)
  }
}
