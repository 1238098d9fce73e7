import FlipEngine
import FlipProtocol
import FlipScene
import FlipWire
import Hashing

/// A valid job whose outputs all have paths.
package struct PlannedJob: Sendable {
  /// An output, and where it goes.
  struct Target: Sendable {
    let plan: RenderPlan
    /// The absolute path, with a canonical folder.
    let pattern: PathPattern

    var paths: some Collection<String> { plan.fileNumbers.lazy.map(pattern.path) }
  }

  private static let idDigits = 16

  let read: ReadJob
  /// There is at least one.
  let outputs: [Target]

  /// `probe` is needed unless the outputs say how many frames they have.
  init(_ request: JobRequest, limits: Limits, probe: JobLengthProbe? = nil) throws(Problem) {
    let asked = try request.read(limits: limits)
    read = try probe?.completing(asked) ?? asked
    outputs = try read.plans.map { plan throws(Problem) in
      guard let pattern = plan.pattern else { throw plan.blame(.noOutput) }
      return Target(plan: plan, pattern: pattern.anchored(in: asked.base))
    }
  }

  /// The job's id, which is the same in every run. Temporary files are named after it, so a new attempt clears away
  /// those of a killed one.
  var id: String { String(Digest(of: outputs[0].pattern.text).hex.prefix(Self.idDigits)) }

  /// The status of the job when an earlier run has done it.
  func status(from earlier: Ledger.Finished) -> JobStatus {
    let expected = outputs.map { OutputStatus($0.plan, at: $0.pattern) }
    var status = JobStatus(id: id, fps: earlier.fps ?? outputs[0].plan.fps, outputs: earlier.outputs ?? expected)
    // The folder may have moved since.
    for (index, output) in zip(status.outputs.indices, expected) { status.outputs[index].output = output.output }
    status.diagnostics = earlier.warnings
    status.end(as: .done)
    return status
  }
}
