import FlipJSON
import FlipProtocol
import FlipScene

/// The names in a header, or the keys of a JSON row.
struct ColumnNames {
  /// How many names a message lists, and how many characters of each.
  private static let mostListed = 30
  private static let longestListed = 40

  private let names: [String]
  private let keys: [String]

  init(_ names: [String]) {
    self.names = names.map(\.trimmed)
    keys = names.map(Self.key)
  }

  /// The same for names that differ only in case, or in spaces and underscores between their words.
  static func key(_ name: String) -> String {
    name.trimmed.lowercased().split { $0.isWhitespace || $0 == "_" }.joined(separator: " ")
  }

  func has(_ column: String) -> Bool { keys.contains(Self.key(column)) }

  /// Where a column stands, from 0. Among several of like names, the one that is spelled exactly so wins.
  func position(of column: String) throws(Problem) -> Int {
    let key = Self.key(column)
    let found = keys.indices.filter { keys[$0] == key }
    let exact = found.filter { names[$0] == column }
    if found.count == 1 { return found[0] }
    if exact.count == 1 { return exact[0] }
    let name = Suggestion.quote(column)
    guard found.isEmpty else {
      throw Problem(inRow: "columns \(found[0] + 1) and \(found[1] + 1) are both called \(name)", remedy: "rename one")
    }
    throw Problem(inRow: "a column \(name) is needed, which is not here", remedy: advice(for: column))
  }

  func others(than used: [String]) -> [String] {
    let taken = ColumnNames(used)
    return names.filter { !$0.isEmpty && !taken.has($0) }
  }

  /// An optional column may be missing. But where another that is not `used` has nearly its name, that may be a slip.
  func typoWarning(aboutMissing column: String, used: [String]) -> Diagnostic? {
    let spare = others(than: used)
    // A header often carries its unit, as in "Hold (s)".
    let withUnit = spare.first { Self.key($0).hasPrefix(Self.key(column) + " (") }
    guard let near = Suggestion.nearMiss(of: column, among: spare) ?? withUnit else { return nil }
    let message = "there is no column \(Suggestion.quote(column)), so its default is used"
    return .warning(.inputNotFullyUsed, message, remedy: "is it \(Suggestion.quote(near))?")
  }

  private func advice(for missing: String) -> String {
    let choices = names.filter { !$0.isEmpty }
    if let meant = Suggestion.nearMiss(of: missing, among: choices) {
      return "did you mean \(Suggestion.quote(meant))?"
    }
    let listed = choices.prefix(Self.mostListed).map { Suggestion.quote($0, limit: Self.longestListed) }
    return "the columns are " + (listed.isEmpty ? "none" : listed.joined(separator: ", "))
  }
}
