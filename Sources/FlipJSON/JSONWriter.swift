extension JSON {
  /// The value on one line.
  package var compact: String { String(decoding: bytes, as: UTF8.self) }

  package var bytes: [UInt8] {
    var output: [UInt8] = []
    write(to: &output, spaced: false)
    return output
  }

  /// The value laid out for people: whatever fits a line stays on one.
  package func pretty(indent: Int = 0) -> String {
    var flat: [UInt8] = []
    write(to: &flat, spaced: true)
    let margin = String(repeating: " ", count: indent)
    func block(_ open: String, _ lines: [String], _ close: String) -> String {
      open + "\n" + lines.map { margin + "  " + $0 }.joined(separator: ",\n") + "\n" + margin + close
    }
    if indent + flat.count > 100 {
      if let items { return block("[", items.map { $0.pretty(indent: indent + 2) }, "]") }
      if let members {
        return block("{", members.map { JSON.string($0.key).compact + ": " + $0.value.pretty(indent: indent + 2) }, "}")
      }
    }
    return String(decoding: flat, as: UTF8.self)
  }

  /// The shortest text that reads back as the same number, with no ".0".
  package static func format(_ number: Double) -> String {
    if abs(number) < 1e15, let whole = Int(exactly: number) { return String(whole) }
    return String(number)
  }

  private func write(to output: inout [UInt8], spaced: Bool) {
    switch value {
    case .null: output += "null".utf8
    case .bool(let flag): output += String(flag).utf8
    case .number(let number): output += number.isFinite ? Self.format(number).utf8 : "\"\(number)\"".utf8
    case .string(let text), .cell(let text, _): Self.write(text, to: &output)
    case .array(let items):
      output += "[".utf8
      for (index, item) in items.enumerated() {
        if index > 0 { output += (spaced ? ", " : ",").utf8 }
        item.write(to: &output, spaced: spaced)
      }
      output += "]".utf8
    case .object(let members):
      output += "{".utf8
      for (index, member) in members.enumerated() {
        if index > 0 { output += (spaced ? ", " : ",").utf8 }
        Self.write(member.key, to: &output)
        output += (spaced ? ": " : ":").utf8
        member.value.write(to: &output, spaced: spaced)
      }
      output += "}".utf8
    }
  }

  private static func write(_ text: String, to output: inout [UInt8]) {
    output.append(34)
    for byte in text.utf8 {
      switch byte {
      case 34, 92: output += [92, byte]
      case 10: output += "\\n".utf8
      case 0..<32, 127: output += ((byte < 16 ? "\\u000" : "\\u00") + String(byte, radix: 16)).utf8
      default: output.append(byte)
      }
    }
    output.append(34)
  }
}
