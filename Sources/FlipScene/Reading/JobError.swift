/// Everything that is wrong with a job.
public struct JobError: Error, Sendable, CustomStringConvertible {
  public struct Mistake: Sendable, CustomStringConvertible {
    package enum Kind: Sendable { case syntax, invalid, limit }

    /// What is wrong, and what to change.
    public let message: String
    /// A JSON pointer into the job. Nil for a syntax error.
    public let pointer: String?
    public let line: Int?
    public let column: Int?
    package let kind: Kind

    package init(_ kind: Kind, _ message: String, pointer: String? = nil, line: Int? = nil, column: Int? = nil) {
      (self.kind, self.message, self.pointer, self.line, self.column) = (kind, message, pointer, line, column)
    }

    public var description: String {
      let place = [line.map { "line \($0)" }, column.map { "column \($0)" }, pointer == "" ? nil : pointer]
        .compactMap { $0 }.joined(separator: ", ")
      return place.isEmpty ? message : "\(place): \(message)"
    }
  }

  /// In the order of their lines. There is at least one.
  public let mistakes: [Mistake]

  package init(_ mistakes: [Mistake]) { self.mistakes = mistakes }

  init(_ kind: Mistake.Kind = .invalid, _ message: String, at pointer: String) {
    mistakes = [Mistake(kind, message, pointer: pointer)]
  }

  public var description: String { mistakes.map(\.description).joined(separator: "\n") }
}
