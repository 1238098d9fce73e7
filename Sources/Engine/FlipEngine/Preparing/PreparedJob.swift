import FlipScene
import FlipWire
import Posix

/// An output, and where it goes.
package struct PreparedOutput: Sendable {
  package let plan: RenderPlan
  /// Absolute. Nil when the output has no path.
  package let pattern: PathPattern?
  /// Whether its pictures only drift. It is found out only where the encoder asks.
  var drifts = false

  /// `base` is the folder against which its path resolves.
  package init(_ plan: RenderPlan, base: String) {
    self.plan = plan
    pattern = plan.pattern?.resolved(in: base)
  }
}

/// A job that is valid, whose files are known, and whose outputs can be written.
package struct PreparedJob: Sendable {
  /// Never a template: that is written out as the job that it came to.
  package let text: [UInt8]
  /// There is at least one.
  package let outputs: [PreparedOutput]
  package var warnings: [String]
  /// How long the job lasts, whichever of its frames the outputs show.
  let duration: Seconds
  var setup: JobSetup
  let rules: PathRules
  let user: UInt32

  /// Differs whenever one of the job's files does, or the installed fonts if it uses them.
  package var inputStamps: [String] { setup.assets.map(\.stamp) + (setup.fonts.isEmpty ? [] : [setup.fonts]) }
  /// The size in pixels of each of the job's `assets`.
  package var imageSizes: [SIMD2<Double>] { setup.assets.map(\.size) }
  /// The length of each of the job's `assets`, and whether it has sound. Nil for one that is no clip or sound.
  package var recordings: [Recording?] { setup.assets.map(\.media?.recording) }

  /// Whether each output's first file is new. Replacing a file takes a temporary name.
  package var replacesNothing: Bool {
    outputs.allSatisfy { output in
      guard let pattern = output.pattern else { return true }
      return !Path.exists(pattern.path(number: output.plan.frames.firstNumber))
    }
  }
}
