import FlipProtocol

/// Why one job of a batch cannot be done.
package struct BatchFault: Error, Sendable {
  /// One thing that is wrong, and what of the user's led to it.
  package struct Reason: Equatable, Sendable {
    package var entry: Problem.Entry
    package var columns: [String] = []
    /// The flags as they were typed.
    package var flags: String?
  }

  let code: Problem.Code
  /// There is at least one.
  package internal(set) var reasons: [Reason]

  init(_ code: Problem.Code, reasons: [Reason]) {
    self.code = code
    self.reasons = reasons
  }

  init(_ problem: Problem) { self.init(problem.code, reasons: problem.entries.map { Reason(entry: $0) }) }

  init(_ detail: String, column: String? = nil) {
    self.init(Problem(.invalidJob, detail))
    reasons[0].columns = column.map { [$0] } ?? []
  }

  package var problem: Problem { Problem(code, entries: reasons.map(\.entry)) }
  /// For each reason, the columns whose values led to it.
  package var columns: [[String]] { reasons.map(\.columns) }
}
