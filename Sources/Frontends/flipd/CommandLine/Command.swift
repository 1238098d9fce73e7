import FlipJSON

/// A command and its options. The parser, `--help`, the manual page and the completions are all made from these.
struct Command: Sendable {
  let name: String
  /// As in `JOB` or `IMAGE IMAGE…`.
  var operands = ""
  var operandCount = 0...0
  let summary: String
  var options: [Option] = []
  let example: String
  let run: @Sendable (Arguments) throws -> ExitStatus

  var usage: String {
    let words = ["flipd", name, operands, options.isEmpty ? "" : "[OPTION]…"]
    return words.filter { !$0.isEmpty }.joined(separator: " ")
  }
}

/// An option of a command. Its name has no dashes before it.
struct Option: Sendable {
  let name: String
  var short: String?
  /// What stands for its value in help. Nil for a flag.
  var value: String?
  /// What a shell completes its value to.
  var choices: [String] = []
  let help: String
  /// For a number that may be left out: what it is then.
  var implied: Double?

  init(
    _ name: String, short: String? = nil, _ value: String? = nil, choices: [String] = [], implied: Double? = nil,
    help: String
  ) {
    self.implied = implied
    self.name = name
    self.short = short
    self.value = value
    self.choices = choices
    self.help = help
  }

  var isFlag: Bool { value == nil }
  var spellings: [String] { (short.map { ["-" + $0] } ?? []) + ["--" + name] }
  /// As in `-o, --output PATH`.
  var label: String { spellings.joined(separator: ", ") + (value.map { implied == nil ? " \($0)" : " [\($0)]" } ?? "") }
  var takesPath: Bool { ["PATH", "FILE", "DIR"].contains(value) }

  /// With a value, as a message shows it: `-o card.gif`.
  func spelled(with value: String) -> String {
    let quoted = Suggestion.quote(value)
    let isPlain = quoted == "\"\(value)\"" && !value.contains(" ")
    return "\(spellings[0]) \(isPlain ? value : quoted)"
  }
}
