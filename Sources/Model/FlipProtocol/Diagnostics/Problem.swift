/// Why a job cannot be read, a request was refused or a job failed. It is the one error that flipd shows to users.
public struct Problem: Error, Hashable, Sendable, CustomStringConvertible {
  /// Each mistake. There is at least one, and the first gives the problem its code, its detail and its place.
  public let diagnostics: [Diagnostic]
  /// The HTTP status that goes with the code. A later daemon may send one for a code that is not known here.
  public let status: Int
  /// The reason phrase of `status`, such as `Not Found`.
  public let title: String

  /// The kind of problem. Branch on this, since the words of `detail` may change.
  public var code: Code { first.code.general }
  /// What is wrong, and what to change.
  public var detail: String { first.detail }
  /// A JSON pointer into the job.
  public var pointer: String? { first.origin.pointer }
  /// The line in the job's text, from 1, if that is known.
  public var line: Int? { first.origin.line }
  /// The character in that line, from 1, if that is known.
  public var column: Int? { first.origin.column }
  /// Each mistake with its place, one a line.
  public var description: String { diagnostics.map(\.description).joined(separator: "\n") }

  package var first: Diagnostic { diagnostics[0] }

  init(_ diagnostics: [Diagnostic], status: Int, title: String) {
    self.diagnostics = diagnostics
    self.status = status
    self.title = title
  }

  package init(_ diagnostic: Diagnostic) {
    let meaning = diagnostic.code.meaning
    self.init([diagnostic], status: meaning.status, title: meaning.title)
  }

  package init(_ code: Code, _ message: String, remedy: String? = nil, pointer: String? = nil) {
    self.init(Diagnostic(code, message, remedy: remedy, pointer: pointer))
  }

  /// Nil when nothing is wrong.
  package init?(mistakes: some Sequence<Diagnostic>) {
    let mistakes = Array(mistakes)
    guard let meaning = mistakes.first?.code.meaning else { return nil }
    self.init(mistakes, status: meaning.status, title: meaning.title)
  }

  /// Any error as a problem.
  package init(_ error: any Error) { self = error as? Problem ?? Problem(.internalError, "\(error)") }

  /// Throws the mistakes as one problem, if there are any.
  package static func check(_ mistakes: some Sequence<Diagnostic>) throws(Problem) {
    if let problem = Problem(mistakes: mistakes) { throw problem }
  }

  /// The problem with its mistakes changed. One that would have none stays as it is.
  package func replacingAll(by change: ([Diagnostic]) -> [Diagnostic]) -> Problem {
    guard let changed = Problem(mistakes: change(diagnostics)) else { return self }
    return changed.code == code ? Problem(changed.diagnostics, status: status, title: title) : changed
  }

  package func changingEach(_ change: (inout Diagnostic) -> Void) -> Problem {
    replacingAll { $0.map { $0.changing(change) } }
  }

  /// The problem as one of the file that the user knows by this name.
  package func inFile(_ name: String) -> Problem { changingEach { $0.origin.file = name } }
}
