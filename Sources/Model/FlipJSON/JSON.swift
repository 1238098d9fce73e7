/// A JSON value that remembers its line and the order of its keys.
package struct JSON: Sendable {
  /// The kinds of value.
  package enum Value: Sendable {
    case null
    case bool(Bool)
    case number(Double)
    case string(String)
    case array([JSON])
    case object([Member])
    /// A value from a table, which is text or a number as its reader needs.
    indirect case cell(text: String, number: Double?)
  }

  /// A key of an object, with its value.
  package struct Member: Sendable {
    package var key: String
    package var value: JSON

    package init(_ key: String, _ value: JSON) {
      self.key = key
      self.value = value
    }
  }

  package var value: Value
  /// From 1, or 0 for a value that came from no file.
  package var line: Int32

  package init(_ value: Value, line: Int32 = 0) {
    self.value = value
    self.line = line
  }

  package static let null = JSON(.null)
  package static func bool(_ value: Bool) -> JSON { JSON(.bool(value)) }
  package static func number(_ value: Double) -> JSON { JSON(.number(value)) }
  package static func integer(_ value: Int) -> JSON { JSON(.number(Double(value))) }
  package static func string(_ value: String) -> JSON { JSON(.string(value)) }
  package static func array(_ items: [JSON]) -> JSON { JSON(.array(items)) }
  package static func numbers(_ values: [Double]) -> JSON { array(values.map(number)) }

  /// An object of the pairs whose value is not nil.
  package static func object(_ pairs: KeyValuePairs<String, JSON?>) -> JSON {
    JSON(.object(pairs.compactMap { key, value in value.map { Member(key, $0) } }))
  }

  /// Nil unless it is an object.
  package var members: [Member]? { if case .object(let members) = value { members } else { nil } }
  /// Nil unless it is an array.
  package var items: [JSON]? { if case .array(let items) = value { items } else { nil } }
  package var isNull: Bool { if case .null = value { true } else { false } }

  /// Nil unless it is a string or a cell.
  package var text: String? {
    switch value {
    case .string(let text), .cell(let text, _): text
    default: nil
    }
  }

  /// Nil unless it is a number, or a cell that holds one.
  package var double: Double? {
    switch value {
    case .number(let number): number
    case .cell(_, let number): number
    default: nil
    }
  }

  /// Nil unless it is true or false, or a cell that says so in one of `TruthWords`.
  package var flag: Bool? {
    switch value {
    case .bool(let flag): flag
    case .cell(let text, _): TruthWords.meaning(of: text)
    default: nil
    }
  }

  /// Setting a key of something that is not an object does nothing, and leaves the mistake for a reader to report.
  package subscript(key: String) -> JSON? {
    get {
      guard case .object(let members) = value else { return nil }
      return members.first { $0.key == key }?.value
    }
    set {
      guard var members else { return }
      if let index = members.firstIndex(where: { $0.key == key }), let newValue {
        members[index].value = newValue
      } else if let newValue {
        members.append(Member(key, newValue))
      } else {
        members.removeAll { $0.key == key }
      }
      value = .object(members)
    }
  }

  /// Both objects' members, in order.
  package static func + (left: JSON, right: JSON) -> JSON {
    JSON(.object((left.members ?? []) + (right.members ?? [])))
  }

  /// The line of the value at a JSON pointer, or of the nearest value that encloses it.
  package func line(at pointer: String) -> Int? {
    var node = self
    for step in pointer.utf8.split(separator: UInt8(ascii: "/")) {
      guard let next = node.child(at: String(decoding: step, as: UTF8.self)) else { break }
      node = next
    }
    return node.line > 0 ? Int(node.line) : nil
  }

  /// The value at a JSON pointer.
  package func value(at pointer: String) -> JSON? {
    pointer.utf8.split(separator: UInt8(ascii: "/")).reduce(self) { $0?.child(at: String(decoding: $1, as: UTF8.self)) }
  }

  /// The item or member that one step of a JSON pointer names.
  private func child(at step: String) -> JSON? {
    if let items, let index = Int(step), items.indices.contains(index) { return items[index] }
    return members?.first { Self.pointerStep($0.key) == step }?.value
  }

  /// A key as it stands in a JSON pointer (RFC 6901).
  package static func pointerStep(_ key: String) -> String {
    var step = ""
    for scalar in key.unicodeScalars {
      switch scalar {
      case "~": step += "~0"
      case "/": step += "~1"
      default: step.unicodeScalars.append(scalar)
      }
    }
    return step
  }
}
