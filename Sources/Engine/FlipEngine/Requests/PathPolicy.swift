import FlipJSON
import FlipProtocol
import FlipScene

/// Where a request's paths lead, and how far its values are trusted with them. What the daemon lets any job reach is
/// its `Access`.
package struct PathPolicy: Sendable {
  /// Who gave the request's values.
  package enum Sender: Sendable {
    /// Someone who could as well have written the job.
    case author
    /// A client of a daemon, for a template in its folder. The template's files resolve there, and not in `base`.
    case client(ofTemplateIn: String, isDaemonShared: Bool)
    /// The preview's page, whose form changed the values that are named here. The command line gave `untyped`.
    case form(typed: Set<String>, untyped: [String: Template.Value])
    /// A client, for a job that is in the journal with this scope.
    case earlierClient(TemplateScope)
  }

  /// The folder against which the job's paths resolve.
  package var base: String
  /// Files that no output may replace, beside those that the job reads. The job's own file is one.
  package var otherInputs: [String] = []
  package var sender = Sender.author
  /// False for a job that is only looked at, so that it does not matter where its outputs would go.
  package var writesOutputs = true

  /// Whether a template's mistake stops the job. An empty value in an output's path does not, if nothing is written.
  func minds(_ mistake: Diagnostic) -> Bool { writesOutputs || mistake.code != .emptyValueInOutputPath }

  /// Refuses the files that the sender may not name, and says which others it has named. Nil when it may name any.
  func scope(of job: Job, from filled: FilledTemplate, for request: JobRequest) throws(Problem) -> TemplateScope? {
    switch sender {
    case .author: return nil
    case .earlierClient(let scope): return scope
    case .client(let folder, let isDaemonShared):
      let uploads = Set(request.uploads.keys)
      try CarriedFiles.check(of: job, from: filled, uploads: uploads, isDaemonShared: isDaemonShared)
      return try TemplateScope(of: job, from: filled, in: folder, chosenBy: .client)
    case .form(let typed, let untyped):
      guard !typed.isEmpty else { return nil }
      let before = filled.template.fill(
        untyped, row: request.row, limits: request.templateLimits ?? Limits(),
        listing: PathPolicy(base: base).listing(through: Access()))
      let known = Job.salvaged(from: before.document, limits: .widest)?.assets.map(\.asset.name) ?? []
      let free = Set((filled.template.document.strings + known).map { Array($0.utf8) })
      return try TemplateScope(of: job, from: filled, in: base, chosenBy: .form(typed: typed, freeNames: free))
    }
  }

  /// For an upload that has the name of one of the job's `files`.
  func refusal(ofUploadNamed name: String) -> Problem {
    let quoted = Suggestion.quote(name)
    if case .client = sender { return Problem(.forbiddenPath, "\(quoted) is refused: \(CarriedFiles.fixedFile)") }
    return Problem(.badRequest, "\(quoted) is both a part and in the job's \"files\"", remedy: "keep one")
  }
}

extension JSON {
  /// All strings in it, apart from keys.
  fileprivate var strings: [String] {
    if let text { return [text] }
    return (items ?? members?.map(\.value) ?? []).flatMap(\.strings)
  }
}
