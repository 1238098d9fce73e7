import FlipJSON
import FlipProtocol
import FlipScene

/// The flags of a command that are put into its jobs.
package protocol JobFlags: Sendable {
  /// Those of `--set`.
  var values: [String: Template.Value] { get }
  /// What a template may expand to. These hold even where a daemon has the say over all else.
  var templateLimits: Limits { get }

  /// The job with the flags' values in place of its own.
  func apply(to document: JSON) -> JSON

  /// For each of a problem's entries, the flags that caused it as they were typed, or nil when none did.
  /// `original` has no flags in it yet. `fill` makes the job of a document that has.
  func culprits(of problem: Problem, in original: JSON, limits: Limits, fill: (JSON) -> JSON?) -> [String?]
}

extension JobFlags {
  /// Puts the flags into a job, and fills it in if it is a template.
  package func fill(_ original: JSON) throws(JobError) -> FilledTemplate {
    try fill(apply(to: original), changedFrom: original)
  }

  /// The culprits of a problem of the job that `fill` made.
  package func culprits(of problem: Problem, in original: JSON, limits: Limits) -> [String?] {
    culprits(of: problem, in: original, limits: limits) { try? fill($0, changedFrom: original).document }
  }

  private func fill(_ document: JSON, changedFrom original: JSON) throws(JobError) -> FilledTemplate {
    try Template(document, isGivenValues: !values.isEmpty, changedFrom: original).fill(values, limits: templateLimits)
  }
}
