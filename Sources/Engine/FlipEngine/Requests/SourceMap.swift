import FlipJSON
import FlipProtocol
import FlipScene

/// The way back from a place in a job to what the user wrote: a line of a file, a template's value or a flag.
///
/// Tracing changes only a diagnostic's origin, so it does no harm to trace one again.
package struct SourceMap: Sendable {
  private let author: JobRequest.Author
  private let overrides: Overrides
  /// The job before the flags went in. Nil until it is parsed.
  var written: JSON?
  /// Nil until the job is filled in.
  var filled: FilledTemplate?
  /// The `pages` of the books that the user gave a folder, and that have its list by now.
  var listedFolders: [String] = []
  /// Where the job's only output stands in the filled template, which may have a list.
  private var loneOutput: String?

  /// The map of a request that is not read yet, for the mistakes of its template.
  package init(of request: JobRequest) {
    author = request.author
    overrides = request.overrides
    if case .template(let template) = request.source { written = template.unchanged }
  }

  /// `model` is the index of the output that a chosen one takes after, and nil where the job keeps its own.
  mutating func noteOutput(_ model: Int?, of job: Job) {
    guard model != nil || job.outputs.count == 1, let entries = filled?.document.outputEntries else { return }
    loneOutput = entries.dropFirst(model ?? 0).first?.pointer
  }

  /// The pointer that a plan's output has in the template.
  func pointer(of plan: RenderPlan) -> String {
    let pointer = loneOutput ?? plan.pointer
    return filled?.origin(of: pointer).pointer ?? pointer
  }

  package func trace(_ problem: Problem) -> Problem { problem.replacingAll(by: trace(diagnostics:)) }

  /// The template's own warnings, and then those of its job.
  package func trace(warnings: [Diagnostic]) -> [Diagnostic] {
    trace(diagnostics: (filled?.template.warnings ?? []) + warnings.filter { $0.code != .idleValue })
  }

  /// A status as the user is to see it.
  package func trace(_ status: JobStatus) -> JobStatus {
    var traced = status
    traced.diagnostics = trace(warnings: status.diagnostics)
    traced.error = status.error.map(trace)
    return traced
  }

  package func trace(diagnostics: [Diagnostic]) -> [Diagnostic] {
    let placed = diagnostics.map { atFolder($0.ofOutput(at: loneOutput ?? "/output")) }
    // A row's message names its columns, so their values need no note.
    let inTemplate = filled?.trace(placed, unnamed: Set(columns)) ?? placed
    return inTemplate.map { $0.changing(name) }
  }

  private func atFolder(_ diagnostic: Diagnostic) -> Diagnostic {
    listedFolders.first { diagnostic.pointer?.hasPrefix($0 + "/") == true }.map(diagnostic.moved) ?? diagnostic
  }

  private var columns: [String] { if case .file(_, let columns) = author { columns } else { [] } }

  /// Says which file, columns or flags the diagnostic comes from.
  private func name(_ diagnostic: inout Diagnostic) {
    diagnostic.origin.inputs.removeAll { !columns.contains($0) }
    if diagnostic.severity == .error {
      diagnostic.origin.flags = diagnostic.origin.flags ?? overrides.flags(behind: diagnostic, in: written)
    }
    switch author {
    case .file(let name, _) where diagnostic.severity == .error: diagnostic.origin.file = name
    case .preset: diagnostic.origin.pointer = nil
    case .client, .file: break
    }
  }
}
