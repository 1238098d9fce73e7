extension JSON {
  /// From here on, a whole number is written with an exponent.
  private static let leastWithExponent = 1e15

  /// The value on one line.
  package var compact: String { String(decoding: bytes, as: UTF8.self) }

  /// `compact` in UTF-8.
  package var bytes: [UInt8] {
    var output: [UInt8] = []
    write(to: &output, spaced: false)
    return output
  }

  /// The value on one line, with a space after each comma and colon.
  var spaced: String {
    var output: [UInt8] = []
    write(to: &output, spaced: true)
    return String(decoding: output, as: UTF8.self)
  }

  /// The shortest text that reads back as the same number, with no ".0".
  package static func format(_ number: Double) -> String {
    if abs(number) < leastWithExponent, let whole = Int(exactly: number) { return String(whole) }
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
    output.append(UInt8(ascii: "\""))
    for byte in text.utf8 {
      switch Unicode.Scalar(byte) {
      case "\"", "\\": output += [UInt8(ascii: "\\"), byte]
      case "\n": output += "\\n".utf8
      case "\0"..<" ", "\u{7f}":
        let digits = String(byte, radix: 16)
        output += (digits.count == 1 ? "\\u000\(digits)" : "\\u00\(digits)").utf8
      default: output.append(byte)
      }
    }
    output.append(UInt8(ascii: "\""))
  }
}
