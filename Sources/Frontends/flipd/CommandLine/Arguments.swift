import FlipJSON
import FlipProtocol

/// A command's words, sorted into options and operands.
struct Arguments: Sendable {
  private static let mostSeconds = 1e9

  private(set) var operands: [String] = []
  /// The values of each option, by its name. A flag's are empty.
  private var given: [String: [String]] = [:]

  init(_ words: ArraySlice<String>, for command: Command) throws {
    var rest = words
    while let word = rest.popFirst() {
      if word == "--" {
        operands += rest
        break
      }
      guard word.utf8.first == UInt8(ascii: "-"), word != "-" else {
        operands.append(word)
        continue
      }
      try readOption(word, of: command, followedBy: &rest)
    }
    let counts = command.operandCount
    if operands.count < counts.lowerBound {
      throw Problem(.badUsage, "something is missing", remedy: "the usage is \(command.usage)")
    }
    if operands.count > counts.upperBound {
      let extra = Suggestion.quote(operands[counts.upperBound])
      throw Problem(.badUsage, "\(extra) is one word too many", remedy: "the usage is \(command.usage)")
    }
  }

  /// Reads `--flag`, `--name=value` or `--name value`. The last takes its value from `rest`.
  private mutating func readOption(_ word: String, of command: Command, followedBy rest: inout ArraySlice<String>)
    throws
  {
    let parts = word.unicodeScalars.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
    let spelling = String(parts[0])
    var value = parts.count > 1 ? String(parts[1]) : nil
    guard let option = command.options.first(where: { $0.spellings.contains(spelling) }) else {
      let names = command.options.map { "--" + $0.name }
      let advice = names.isEmpty ? "" : Suggestion.advice(for: spelling, among: names)
      throw Problem(.badUsage, "unknown option \(Suggestion.quote(spelling))\(advice)")
    }
    if option.isFlag {
      guard value == nil else { throw Problem(.badUsage, "\(spelling) takes no value") }
      given[option.name, default: []].append("")
      return
    }
    if let implied = option.implied, value == nil, rest.first.flatMap(Double.init) == nil { value = String(implied) }
    // An option that follows is more likely a forgotten value than a file whose name starts with two dashes.
    if value == nil, rest.first?.hasPrefix("--") == false { value = rest.popFirst() }
    guard let value, !value.isEmpty else { throw Problem(.badUsage, "\(spelling) needs a value: \(option.label)") }
    given[option.name, default: []].append(value)
  }

  /// The same words without some options.
  func removing(_ options: [Option]) -> Arguments {
    var rest = self
    for option in options { rest.given[option.name] = nil }
    return rest
  }

  func has(_ option: Option) -> Bool { given[option.name] != nil }
  func all(_ option: Option) -> [String] { given[option.name] ?? [] }
  /// The last value that the option was given.
  subscript(option: Option) -> String? { given[option.name]?.last }

  /// Nil when the option is not given. `wanted` says what `read` accepts.
  func value<Value>(_ option: Option, _ wanted: String, read: (String) -> Value?) throws -> Value? {
    guard let text = self[option] else { return nil }
    guard let value = read(text) else {
      throw Problem(.badUsage, "--\(option.name) should be \(wanted), not \(Suggestion.quote(text))")
    }
    return value
  }

  func integer(_ option: Option, in range: ClosedRange<Int>) throws -> Int? {
    try value(option, "a whole number from \(range.lowerBound) to \(range.upperBound)") {
      Int($0).flatMap { range.contains($0) ? $0 : nil }
    }
  }

  func number(_ option: Option, in range: ClosedRange<Double>) throws -> Double? {
    try value(option, "a number from \(JSON.format(range.lowerBound)) to \(JSON.format(range.upperBound))") {
      Double($0).flatMap { range.contains($0) ? $0 : nil }
    }
  }

  func seconds(_ option: Option) throws -> Double? {
    try value(option, "a time, such as 1.5, 90s, 30m, 24h or 7d") {
      Quantity.read($0, units: Quantity.time).flatMap { $0 <= Self.mostSeconds ? $0 : nil }
    }
  }
}
