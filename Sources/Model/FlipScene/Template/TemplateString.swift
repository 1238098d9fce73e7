import FlipJSON

/// A string of a template, cut into its fixed text and its `{{placeholders}}`.
struct TemplateString: Sendable {
  enum Part {
    case text(String)
    /// An index into the template's names.
    case name(Int)
    case rowNumber
    /// The number of the innermost copy.
    case index
    /// How many copies the innermost `each` makes.
    case count
    /// The item of the innermost copy, or what these keys lead to inside it.
    case item(keys: [String])

    var fixedText: String? { if case .text(let text) = self { text } else { nil } }
  }

  private(set) var parts: [Part] = []

  /// `part` says what the name between two pairs of braces stands for.
  init(_ source: String, part: (String) -> Part) throws(Problem) {
    var rest = Array(source.utf8)[...]
    var text = [UInt8]()
    func endText() {
      if !text.isEmpty { parts.append(.text(String(decoding: text, as: UTF8.self))) }
      text = []
    }
    while let byte = rest.first {
      if rest.starts(with: "{{{{".utf8) {
        text += "{{".utf8
        rest.removeFirst(4)
      } else if rest.starts(with: "{{".utf8), !rest.starts(with: "{{{".utf8) {
        guard let close = rest.indices.first(where: { rest[$0...].starts(with: "}}".utf8) }) else {
          throw Problem(
            .invalidJob, "a {{ is not closed", remedy: "add }}, or write {{{{ for the characters themselves")
        }
        let name = String(decoding: rest[..<close].dropFirst(2), as: UTF8.self).trimmed
        guard !name.isEmpty else {
          throw Problem(
            .invalidJob, "{{}} names no value", remedy: "write {{name}}, or {{{{ for the characters themselves")
        }
        endText()
        parts.append(part(name))
        rest = rest[(close + 2)...]
      } else {
        text.append(byte)
        rest.removeFirst()
      }
    }
    endText()
  }

  /// What `_index`, `_count`, `_item` or `_item.key` stands for in a copy. Nil for any other name.
  static func partOfCopy(_ name: String) -> Part? {
    if name == "_index" { return .index }
    if name == "_count" { return .count }
    let steps = name.split(separator: ".", omittingEmptySubsequences: false).map(String.init)
    return steps.first == "_item" ? .item(keys: Array(steps.dropFirst())) : nil
  }

  static func isOfCopy(_ name: String) -> Bool { partOfCopy(name) != nil }

  var isFixed: Bool { parts.allSatisfy { $0.fixedText != nil } }

  /// What stands before the first placeholder.
  var fixedStart: String { parts.first?.fixedText ?? "" }

  /// A value in an output's path, where it can be no more than a part of one name.
  static func asPartOfName(_ value: String) -> String {
    if value == "." || value == ".." { return "_" }
    let safe = value.unicodeScalars.map { $0 == "/" || $0.properties.generalCategory == .control ? "_" : $0 }
    return PathPattern.escape(String(String.UnicodeScalarView(safe)))
  }
}

extension Template {
  /// Text that stays as it is when it is read as a template's string.
  package static func escape(_ literal: String) -> String {
    var bytes = [UInt8]()
    var braces = 0
    for byte in literal.utf8 {
      braces = byte == UInt8(ascii: "{") ? braces + 1 : 0
      bytes.append(byte)
      // Each two braces in a row become four.
      if braces > 0, braces.isMultiple(of: 2) { bytes += "{{".utf8 }
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}

extension String {
  /// Whether it holds `{{`. It works on bytes for speed, since it is asked of every string of every job, and a `data:`
  /// URI is long.
  var hasDoubleBrace: Bool {
    var text = self
    return text.withUTF8 { bytes in
      let brace = UInt8(ascii: "{")
      return bytes.indices.dropFirst().contains { bytes[$0] == brace && bytes[$0 - 1] == brace }
    }
  }
}

extension JSON {
  /// The same value, whose strings stay as they are when it is read as a template.
  var withPlaceholdersEscaped: JSON {
    switch value {
    case .string(let text) where text.hasDoubleBrace: .string(Template.escape(text))
    case .array(let items): .array(items.map(\.withPlaceholdersEscaped))
    case .object(let members): JSON(.object(members.map { Member($0.key, $0.value.withPlaceholdersEscaped) }))
    default: self
    }
  }
}
