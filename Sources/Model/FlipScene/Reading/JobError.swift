/// Everything that is wrong with a job.
public struct JobError: Error, Sendable, CustomStringConvertible {
  /// One thing that is wrong, and where.
  public struct Mistake: Sendable, CustomStringConvertible {
    /// What code goes by, in place of the message's words.
    package enum Kind: Sendable {
      /// The text is not JSON.
      case syntax
      /// The job is past one of its `Limits`.
      case limit
      case unknownKey
      /// A value is of the wrong type, or out of range.
      case wrongValue
      /// Any other mistake.
      case invalid
    }

    /// What is wrong, and what to change.
    public let message: String
    /// A JSON pointer into the job. Nil for a syntax error.
    public let pointer: String?
    /// The line in the job's text, from 1. Nil when the mistake has no place in a text.
    public let line: Int?
    /// The column in that line, from 1. Only a syntax error has one.
    public let column: Int?
    package let kind: Kind

    package init(_ kind: Kind, _ message: String, pointer: String? = nil, line: Int? = nil, column: Int? = nil) {
      self.kind = kind
      self.message = message
      self.pointer = pointer
      self.line = line
      self.column = column
    }

    /// The place and then the message, as in `line 3, /size: should be …`.
    public var description: String {
      var parts: [String] = []
      if let line { parts.append("line \(line)") }
      if let column { parts.append("column \(column)") }
      if let pointer, !pointer.isEmpty { parts.append(pointer) }
      let place = parts.joined(separator: ", ")
      return place.isEmpty ? message : "\(place): \(message)"
    }
  }

  /// In the order of their lines. There is at least one.
  public let mistakes: [Mistake]

  package init(_ mistakes: [Mistake]) { self.mistakes = mistakes }

  init(_ kind: Mistake.Kind = .invalid, _ message: String, at pointer: String) {
    mistakes = [Mistake(kind, message, pointer: pointer)]
  }

  /// Each mistake on a line of its own.
  public var description: String { mistakes.map(\.description).joined(separator: "\n") }
}
