import FlipJSON
import FlipScene

/// A job as it was sent.
package struct Submission: Sendable {
  package var text: [UInt8]
  /// Its JSON, when that differs from `text` in its lines, or is read already.
  package var document: JSON?
  /// The template that it is, when the sender has filled that in already. Problems then point into the template.
  package var filled: FilledTemplate?
  /// The job and its plans, when the sender has made them already, under the engine's limits. `text` is then that job.
  package var checked: (job: Job, plans: [RenderPlan])?
  /// The folder against which its paths resolve.
  package var base: String
  /// Set when others gave the values of a template, whose files then resolve in its own folder and not in `base`.
  package var template: TemplateScope?
  /// For outputs with no path: whether there is a file for each frame, as in `Job.plans`.
  package var numbered: [Bool] = []
  /// Other files that the output must not replace, such as the job's own.
  package var otherInputs: [String] = []
  /// Set for a job in a journal that was accepted with a warning of a missing font, as releases before 1.4 did.
  package var toleratesMissingFonts = false
  /// Whose share of the workers it uses.
  package var user: UInt32 = 0

  package init(text: [UInt8], base: String) {
    self.text = text
    self.base = base
  }

  package init(_ document: JSON, base: String) {
    text = document.bytes
    self.document = document
    self.base = base
  }

  /// `written` is the text that the template's document was read from, where that is at hand.
  package init(_ filled: FilledTemplate, writtenAs written: [UInt8]? = nil, base: String) {
    text = filled.isChanged ? [] : written ?? filled.document.bytes
    self.filled = filled
    self.base = base
  }
}
