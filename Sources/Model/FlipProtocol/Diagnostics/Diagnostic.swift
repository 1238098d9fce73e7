/// One thing that is wrong, or that a user should know: every mistake and every warning of flipd is one of these.
///
/// The code that finds it gives it a `pointer` into the job as flipd has read it. A `SourceMap` then fills in its
/// `origin`, which is the same place as the user wrote it. It becomes text only on its way out.
public struct Diagnostic: Codable, Hashable, Sendable {
  /// Whether the job can go on.
  package enum Severity: Codable, Sendable {
    case error, warning
  }

  /// What the user has to change.
  public struct Origin: Codable, Hashable, Sendable {
    /// A JSON pointer into the job or its template. It is empty for the job as a whole.
    public package(set) var pointer: String?
    /// The line in the text, from 1, if that is known.
    public package(set) var line: Int?
    /// The character in that line, from 1. Only a mistake of syntax has one.
    public package(set) var column: Int?
    /// The file that it is in, as the user named it.
    package var file: String?
    /// The flags that caused it, as they were typed. It is then no fault of the file.
    package var flags: String?
    /// The names of a template's values, or of a table's columns, that led to it.
    package var inputs: [String] = []
    /// What helps to find it, such as `with width="wide"`. Each is shown in brackets.
    package var notes: [String] = []

    package init(
      file: String? = nil, pointer: String? = nil, line: Int? = nil, column: Int? = nil, inputs: [String] = []
    ) {
      self.file = file
      self.pointer = pointer
      self.line = line
      self.column = column
      self.inputs = inputs
    }
  }

  /// Another key that has a say in a mistake, as `fps` has in a frame's number that is past the job's end.
  package struct Cause: Codable, Hashable, Sendable {
    package let key: String
    /// With a number between these, the key would give no mistake. Nil leaves that side open.
    package let least: Double?
    package let most: Double?

    package init(_ key: String, least: Double? = nil, most: Double? = nil) {
      self.key = key
      self.least = least
      self.most = most
    }
  }

  package var code: Problem.Code
  package var severity = Severity.error
  /// A pointer into the job after values and flags went in. Nil when it has no place there, as for a template's own
  /// mistake.
  package private(set) var pointer: String?
  /// Where the user wrote it.
  public package(set) var origin: Origin
  /// What is wrong.
  package var message: String
  /// What to change, unless the message says so.
  package var remedy: String?
  /// The id of the layer that it is in, in quotes.
  package var layer: String?
  package var causes: [Cause] = []

  /// A mistake at a place of a job.
  package init(_ code: Problem.Code, _ message: String, remedy: String? = nil, pointer: String? = nil) {
    self.init(code, message, remedy: remedy, origin: Origin(pointer: pointer))
    self.pointer = pointer
  }

  /// A mistake that is in no job, such as that of a template or a table.
  package init(_ code: Problem.Code, _ message: String, remedy: String? = nil, origin: Origin) {
    self.code = code
    self.message = message
    self.remedy = remedy
    self.origin = origin
  }

  package static func warning(_ code: Problem.Code, _ message: String, remedy: String? = nil, pointer: String? = nil)
    -> Diagnostic
  {
    Diagnostic(code, message, remedy: remedy, pointer: pointer).asWarning
  }

  package var asWarning: Diagnostic { changing { $0.severity = .warning } }

  /// The same at another place of the job, with no origin but that.
  package func moved(to pointer: String?) -> Diagnostic {
    changing { diagnostic in
      diagnostic.pointer = pointer
      diagnostic.origin = Origin(pointer: pointer)
    }
  }

  /// A copy with no pointer into a job, but with its origin, for a mistake that all jobs of a template share.
  package var withoutJob: Diagnostic { changing { $0.pointer = nil } }

  package func changing(_ change: (inout Diagnostic) -> Void) -> Diagnostic {
    var changed = self
    change(&changed)
    return changed
  }
}
