import FlipJSON
import FlipProtocol
import FlipScene

extension JobRequest {
  /// The one way from what a user sent to a job. The error has the job's mistakes, in terms of what the user wrote.
  ///
  /// `access` bounds the folders that its template may list.
  package func read(limits: Limits, access: Access = Access()) throws(Problem) -> ReadJob {
    var map = SourceMap(of: self)
    do {
      let template = try compile(limits: limits, noting: &map)
      let filled = try fill(template, limits: limits, access: access, noting: &map)
      try Problem.check(filled.mistakes.filter(paths.minds))
      var job = try Job(filled.document, limits: limits)
      try addUploads(to: &job)
      let scope = try paths.scope(of: job, from: filled, for: self)
      map.noteOutput(output.model(among: job.writtenOutputs), of: job)
      job = output.applied(to: job)
      let plans = try job.plans(limits: limits, layouts: output.layouts(of: job) ?? layouts)
      return ReadJob(request: self, limits: limits, job: job, plans: plans, filled: filled, scope: scope, map: map)
    } catch {
      throw map.trace(error)
    }
  }

  /// The first stage of `read`, for a caller that has many requests for one template, or needs to know its inputs.
  package func template(limits: Limits) throws(Problem) -> Template {
    var map = SourceMap(of: self)
    do {
      return try compile(limits: limits, noting: &map)
    } catch {
      throw map.trace(error)
    }
  }

  /// The first two stages of `read`, for a caller that needs as much of a job as there is, whatever its mistakes.
  /// It is for commands, and may list any folder.
  package func fill(limits: Limits) throws(Problem) -> (filled: FilledTemplate, map: SourceMap) {
    var map = SourceMap(of: self)
    do {
      let filled = try fill(compile(limits: limits, noting: &map), limits: limits, access: Access(), noting: &map)
      return (filled, map)
    } catch {
      throw map.trace(error)
    }
  }

  private func compile(limits: Limits, noting map: inout SourceMap) throws(Problem) -> Template {
    let written: JSON
    switch source {
    case .template(let template): return template
    case .stored(let text): return Template(filled: try Job.document(text, limits: limits))
    case .text(let text): written = try Job.document(text, limits: limits)
    case .document(let document): written = document
    }
    map.written = written
    // Flags go in before values do, since a flag may hold a placeholder.
    let overridden = overrides.applied(to: written)
    return try Template(output.withoutIdlePaths(overridden), changedFrom: written)
  }

  private func fill(_ template: Template, limits: Limits, access: Access, noting map: inout SourceMap) throws(Problem)
    -> FilledTemplate
  {
    map.written = template.unchanged
    try template.checkNames(values.keys)
    let filled = template.fill(
      values, row: row, limits: templateLimits ?? limits, listing: paths.listing(through: access))
    map.filled = filled
    return filled
  }

  private func addUploads(to job: inout Job) throws(Problem) {
    if let twin = uploads.keys.filter({ job.files[$0] != nil }).min() { throw paths.refusal(ofUploadNamed: twin) }
    job.files.merge(uploads) { own, _ in own }
  }
}
