import FlipEngine
import FlipProtocol
import FlipScene

/// A valid job with an output path.
package struct Work: Sendable {
  let job: Job
  let plan: RenderPlan
  /// Anchored.
  let pattern: PathPattern
  let base: String
  /// Files beside the job's own that its output must not replace.
  let otherInputs: [String]

  init(_ job: Job, base: String, otherInputs: [String], limits: Limits) throws {
    (self.job, self.base, self.otherInputs) = (job, base, otherInputs)
    plan = try RenderPlan(job, limits: limits)
    guard let pattern = plan.pattern else { throw Problem.noOutput }
    self.pattern = pattern.anchored(in: base)
  }

  /// The same in every run. Temporary files are named after it, so a new attempt clears away those of a killed one.
  var id: String { String(Digest(of: pattern.text).hex.prefix(16)) }

  /// The status of the job when an earlier run has done it.
  func finishedStatus(warnings: [String]) -> JobStatus {
    var status = JobStatus(id: id, plan: plan, fps: job.rate, output: pattern, warnings: warnings)
    status.end(as: .done)
    return status
  }
}
