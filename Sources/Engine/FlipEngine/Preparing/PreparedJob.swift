import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// An output, and where it goes.
package struct PreparedOutput: Sendable {
  package let plan: RenderPlan
  /// Absolute. Nil when the output has no path.
  package let pattern: PathPattern?
  /// Whether its pictures only pan or zoom slowly. It is worked out only if `VideoEncoder.followsMotion`.
  var drifts = false
  /// Its pointer in what the user wrote.
  private let writtenAt: String

  /// `base` is the folder against which its path resolves.
  package init(_ plan: RenderPlan, base: String, writtenAt: String? = nil) {
    self.plan = plan
    pattern = plan.pattern?.resolved(in: base)
    self.writtenAt = writtenAt ?? plan.pointer
  }

  /// Throws when its frames are of a raw format, and would not fit on the folder's disk.
  package func checkRoom(in folder: Folder) throws(Problem) {
    do { try OutputCheck.checkRoom(for: plan, in: folder) } catch { throw blame(error) }
  }

  /// The problem as one of this output. A daemon keeps no `SourceMap` of a job that runs, so this gives its origin too.
  func blame(_ problem: Problem) -> Problem {
    problem.changingEach { diagnostic in
      let origin = diagnostic.ofOutput(at: writtenAt).origin
      diagnostic = diagnostic.ofOutput(at: plan.pointer)
      diagnostic.origin = origin
    }
  }
}

extension ReadJob {
  var outputs: [PreparedOutput] { plans.map { PreparedOutput($0, base: base, writtenAt: map.pointer(of: $0)) } }
}

/// A job that is valid, whose files are known, and whose outputs can be written.
package struct PreparedJob: Sendable {
  /// The job's JSON after it was filled in, with no placeholders or conditions.
  package private(set) var text: [UInt8]
  /// There is at least one.
  package private(set) var outputs: [PreparedOutput]
  package var warnings: [Diagnostic]
  /// What it takes, beside its text, to prepare it again.
  package let base: String
  package let scope: TemplateScope?
  /// How long the job lasts, whichever of its frames the outputs show.
  let duration: Seconds
  var setup: JobSetup
  let rules: PathRules
  package let user: UInt32

  /// Differs whenever one of the job's files does, or the installed fonts if it uses them.
  package var inputStamps: [String] { setup.assets.map(\.stamp) + (setup.fonts.isEmpty ? [] : [setup.fonts]) }
  /// The size in pixels of each of the job's `assets`.
  package var imageSizes: [SIMD2<Double>] { setup.assets.map(\.size) }

  /// What was found in the clips, sounds and pages of the job that was prepared.
  package func recordings(of job: Job) -> Recordings { setup.recordings(of: job) }

  /// Whether each output's first file is new. Replacing a file takes a temporary name.
  package var replacesNothing: Bool {
    outputs.allSatisfy { output in
      guard let pattern = output.pattern else { return true }
      return !Path.exists(pattern.path(number: output.plan.frames.firstNumber))
    }
  }
}

extension PreparedJob {
  /// Raw frames of the job at some times, with no new look at its files and texts.
  ///
  /// `job` is the one that was prepared, or differs from it only in its timing.
  package func excerpt(of job: Job, at times: [Double]) throws(Problem) -> PreparedJob {
    let choice = OutputChoice.excerpt(times: times)
    let chosen = choice.applied(to: job)
    let plans = try chosen.plans(limits: setup.limits, layouts: choice.layouts(of: chosen) ?? [])
    var excerpt = self
    excerpt.text = chosen.json.bytes
    excerpt.outputs = plans.map { PreparedOutput($0, base: base) }
    excerpt.warnings = []
    excerpt.setup.isExcerpt = true
    return excerpt
  }
}
