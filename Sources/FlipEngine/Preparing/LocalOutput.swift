import FlipProtocol
import FlipScene
import Posix

/// A job's output as a client sees it. The client may have to write it, and a daemon then knows nothing of it.
package struct LocalOutput {
  package let pattern: PathPattern
  private let outputCheck: OutputCheck
  private let inputs: [String]
  private let isPartial: Bool

  package init(_ pattern: PathPattern, of job: Job, plan: RenderPlan, base: String, otherInputs: [String]) {
    self.pattern = pattern.resolved(in: base)
    outputCheck = OutputCheck(pattern: self.pattern, plan: plan, rules: .anywhere)
    inputs = job.inputPaths(in: base) + otherInputs
    isPartial = job.output?.frames != nil
  }

  /// The room on the disk is left to whoever writes.
  package func check() throws(Problem) { try outputCheck.run(protecting: inputs, needsRoom: false) }

  /// Makes the status of a spooled job tell of the files that were fetched.
  package func adopt(_ status: inout JobStatus) {
    status.output = pattern.text
    if !isPartial, let warning = outputCheck.leftovers() { status.warnings.append(warning) }
  }
}
