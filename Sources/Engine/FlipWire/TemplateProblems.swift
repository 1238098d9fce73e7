import FlipProtocol
import FlipScene

extension Problem {
  /// A problem of a filled-in job in terms of its template: the pointers and lines there, and the values that went in.
  package func explained(by filled: FilledTemplate) -> Problem {
    guard filled.isChanged else { return located(in: filled.document) }
    return Problem(code, entries: withoutRepeats(in: filled).entries.map { filled.explain($0) })
  }

  /// Keeps one of the entries that copies of one place have in common.
  package func withoutRepeats(in filled: FilledTemplate) -> Problem {
    Problem(code, entries: filled.withoutRepeats(entries) { ($0.pointer, $0.detail) })
  }
}

extension FilledTemplate {
  /// One entry of a problem, as `Problem.explained(by:)` has it. The values of the inputs in `except` are not named.
  package func explain(_ entry: Problem.Entry, except: Set<String> = []) -> Problem.Entry {
    guard let place = entry.pointer else { return entry }
    let pointer = origin(of: place).pointer
    return Problem.Entry(
      detail: entry.detail + causes(at: place, except: except), pointer: pointer,
      line: template.document.line(at: pointer), column: nil)
  }
}
