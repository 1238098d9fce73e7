import FlipJSON
import FlipProtocol
import FlipScene

/// A job that is filled in, valid and planned. None of its files has been looked at.
package struct ReadJob: Sendable {
  package internal(set) var request: JobRequest
  /// The limits that this job passed.
  package let limits: Limits
  /// The job, with the outputs that the request chose in place of its own.
  package internal(set) var job: Job
  /// One for each output.
  package private(set) var plans: [RenderPlan]
  package let filled: FilledTemplate
  /// Set when someone other than the job's author had a say in the names of its files.
  package internal(set) var scope: TemplateScope?
  package internal(set) var map: SourceMap

  package var base: String { request.paths.base }

  /// What workers and the journal get. A job that came whole is kept as it was written.
  func text() throws(Problem) -> [UInt8] {
    let isAsAsked = request.overrides.isEmpty && request.uploads.isEmpty && request.output.isOwn
    let isAsWritten = isAsAsked && !filled.isChanged && map.listedFolders.isEmpty
    switch request.source {
    case .text(let text) where isAsWritten, .stored(let text) where isAsWritten:
      return text
    default:
      // A restart reads it again under the same limits.
      let text = job.json.bytes
      try Job.checkSize(of: text, limits: limits)
      return text
    }
  }

  /// Plans the job again, once it is known how long its clips, sounds and books are.
  mutating func plan(with recordings: Recordings) throws(Problem) {
    plans = try job.plans(limits: limits, layouts: plans.map(\.fileLayout), recordings: recordings)
  }
}

extension ReadJob {
  /// Runs code that works on the job. Its problems come out in terms of what the user wrote.
  package func tracing<Result>(_ body: () throws -> Result) throws -> Result {
    do { return try body() } catch let problem as Problem { throw map.trace(problem) }
  }
}
