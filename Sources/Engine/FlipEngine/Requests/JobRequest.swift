import FlipJSON
import FlipProtocol
import FlipScene

/// A job as someone asks for it. Every command, route, batch and preview makes one of these, and nothing else.
///
///     JobRequest ─ read ▶ ReadJob ─ Preparer.prepare ▶ PreparedJob ─ Engine.render ▶ JobStatus
///
/// Reading needs no worker, so a client can do it too. It is in `RequestReading.swift`.
package struct JobRequest: Sendable {
  /// Where the job comes from.
  package enum Source: Sendable {
    /// The bytes of a job file.
    case text([UInt8])
    /// A job file that is parsed already.
    case document(JSON)
    /// What `template(limits:)` gave for a request with the same overrides. Many requests can share it.
    case template(Template)
    /// The text of a `PreparedJob`, from the journal. It is filled in already, so its `{{` is text.
    case stored([UInt8])
  }

  /// Who wrote the job, which decides how a diagnostic names a place in it.
  package enum Author: Sendable {
    /// It came with a request, which has no name.
    case client
    /// `columns` are the template's inputs that a table's row gives.
    case file(name: String, columns: [String] = [])
    /// flipd wrote it. The user has never seen it, so its pointers mean nothing to them.
    case preset
  }

  package var source: Source
  package var author = Author.client
  /// For the job's placeholders.
  package var values: [String: Template.Value] = [:]
  /// For `{{_row}}`.
  package var row = 1
  /// Limits for filling the template in. Nil uses those that the job is read with.
  package var templateLimits: Limits?
  package var overrides = Overrides()
  /// Files that came with the request, as `data:` URIs by their names.
  package var uploads: [String: String] = [:]
  package var paths: PathPolicy
  package var output = OutputChoice.own
  /// For the job's own outputs that have no path, as `Job.plans` takes them.
  package var layouts: [FileLayout] = []
  /// Whose share of the workers it uses.
  package var user: UInt32 = 0
  /// Set for a job in the journal that was accepted although it lacked a font.
  package var toleratesMissingFonts = false

  /// `base` is the folder against which the job's paths resolve.
  package init(_ source: Source, base: String) {
    self.source = source
    paths = PathPolicy(base: base)
  }

  /// A request for a job that flipd has made itself.
  package init(preset job: Job, base: String) {
    self.init(.document(job.fileJSON), base: base)
    author = .preset
  }

  /// The same request for another output.
  package func choosing(_ choice: OutputChoice) -> JobRequest {
    var request = self
    request.output = choice
    return request
  }
}
