import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A job's outputs as a client sees them.
///
/// When the client has to write the files itself, the daemon knows nothing of their paths, so the client checks them.
package struct LocalOutputs {
  private let outputs: [PreparedOutput]
  private let inputs: [String]

  package init(of read: ReadJob) {
    outputs = read.outputs
    inputs = read.job.inputPaths(in: read.base) + read.request.paths.otherInputs
  }

  /// The absolute path of each output that has one.
  package var patterns: [PathPattern?] { outputs.map(\.pattern) }

  private func check(of output: PreparedOutput) -> OutputCheck? {
    output.pattern.map { OutputCheck(pattern: $0, plan: output.plan, rules: .anywhere) }
  }

  /// Throws when an output would replace an input, another output or a folder. It does not check the room on the disk.
  package func check() throws {
    try OutputCheck.checkDistinct(outputs)
    for output in outputs {
      try output.plan.blaming { _ = try check(of: output)?.run(protecting: inputs, needsRoom: false) }
    }
  }

  /// Makes the status of a spooled job tell of the files that were fetched.
  package func adopt(_ status: inout JobStatus) {
    for (index, output) in zip(status.outputs.indices, outputs) {
      status.outputs[index].output = output.pattern?.text
      if let warning = check(of: output)?.leftovers() { status.diagnostics.append(warning) }
    }
  }
}
