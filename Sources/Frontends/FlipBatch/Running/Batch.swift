import FlipClient
import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Runs a source's jobs on a backend, a bounded number at a time.
package final class Batch: Sendable {
  /// What the command's flags ask of the batch.
  package struct Options: Sendable {
    package var limits: Limits
    package var shard = Shard.whole
    /// Whether jobs whose outputs are whole and up to date are skipped.
    package var resumes = false
    /// The gallery's folder, when there is one.
    package var galleryFolder: String?

    package init(limits: Limits) { self.limits = limits }
  }

  private struct Progress {
    /// Both count positions in the share.
    var started = 0
    var ended = 0
    var results: [Int: JobResult] = [:]
    /// What has stopped the whole batch.
    var error: (any Error)?
  }

  /// How far jobs may run ahead of a slow one, whose result must be handed on before theirs.
  private static let mostWaitingResults = 2048

  private let source: any JobSource
  private let backend: any Backend
  private let options: Options
  /// The indices of this shard's jobs.
  private let share: [Int]
  private let claims: Claims
  private let ledgers = Monitor<[Digest: Ledger]>([:])
  private let settler = Settler()
  private let progress = Monitor(Progress())

  package init(_ source: any JobSource, claims: Claims, on backend: any Backend, options: Options) {
    self.source = source
    self.claims = claims
    self.backend = backend
    self.options = options
    share = options.shard.share(of: source.count)
  }

  /// The number of jobs in this shard.
  package var count: Int { share.count }

  /// Hands on the results in the order of the rows. It throws only what no later job could escape.
  package func run(onProgress: @escaping @Sendable (_ ended: Int) -> Void, onResult: (JobResult) throws -> Void) throws
  {
    let threads = (0..<min(backend.jobsInFlight, count)).map { _ in Thread { [self] in takeJobs(onProgress) } }
    let settling = Thread(settler.run)
    defer {
      for thread in threads { thread.join() }
      settler.end()
      settling.join()
      for ledger in ledgers.value.values { ledger.close() }
    }
    do {
      var position = 0
      while position < count {
        let results = try progress.wait { progress -> Result<[JobResult], any Error>? in
          var ready: [JobResult] = []
          while let result = progress.results.removeValue(forKey: position + ready.count) { ready.append(result) }
          return ready.isEmpty ? progress.error.map { .failure($0) } : .success(ready)
        }.get()
        // Wakes the threads that wait for room.
        progress.update { _ in }
        try results.forEach(onResult)
        position += results.count
      }
    } catch {
      progress.update { $0.error = $0.error ?? error }
      throw error
    }
  }

  /// What each thread does: it takes the next job until none is left, or the batch has stopped.
  private func takeJobs(_ onProgress: (Int) -> Void) {
    while true {
      let position = progress.wait { progress -> Int? in
        if progress.error != nil || progress.started == count { return count }
        guard progress.results.count < Self.mostWaitingResults else { return nil }
        progress.started += 1
        return progress.started - 1
      }
      guard position < count else { return }
      do {
        let result = try result(at: share[position])
        let ended = progress.update { progress in
          progress.results[position] = result
          progress.ended += 1
          return progress.ended
        }
        onProgress(ended)
      } catch {
        progress.update { $0.error = $0.error ?? error }
      }
    }
  }

  private func result(at index: Int) throws -> JobResult {
    let item = source.item(at: index)
    var result = JobResult(item: item)
    do {
      let job = try Job(item.document.get(), limits: options.limits)
      let planned = try PlannedJob(
        job, base: item.base, otherInputs: source.inputs + item.inputs, limits: options.limits, ruler: claims.ruler)
      try claims.check(planned, at: index)
      let recordFolder = item.recordFolder ?? planned.outputs[0].pattern.folder
      let outcome = try bringUpToDate(planned, recordFolder: recordFolder)
      var status = outcome.status
      result.isSkipped = outcome.isSkipped
      if status.state == .done, let folder = options.galleryFolder {
        result.previews = try planned.outputs.compactMap { output in
          try preview(of: output, in: planned, from: folder, recordFolder: recordFolder, warnings: &status.warnings)
        }
      }
      status.warnings = try item.filled.get().explain(warnings: status.warnings, except: Set(item.columns))
      result.status = status
      result.warnings = status.warnings.map { JobResult.Warning($0, from: source) }
      if let problem = status.error { throw problem }
      if status.state == .cancelled {
        result.fault = BatchFault(Problem(.unavailable, "the job was cancelled in the daemon"))
      }
    } catch  where !Self.stopsEverything(error) {
      var fault = error as? BatchFault ?? BatchFault(Problem(error))
      if let clash = claims.clash(at: index), !fault.reasons.contains(where: { $0.entry.detail == clash.detail }) {
        fault.reasons += BatchFault(clash).reasons
      }
      result.fault = source.explain(fault, at: index)
    }
    return result
  }

  private static func stopsEverything(_ error: any Error) -> Bool {
    error is ConnectionError || [.unavailable, .forbiddenUser].contains((error as? Problem)?.code)
  }

  /// Runs a job and records it, unless a record says that its files are there already.
  private func bringUpToDate(_ planned: PlannedJob, recordFolder: String) throws -> (status: JobStatus, isSkipped: Bool)
  {
    let ledger = ledger(in: recordFolder)
    let usesFonts = planned.job.usesInstalledFonts
    let fonts = usesFonts ? try backend.fontsDigest() : ""
    let recipe = Recipe(planned, fonts: fonts, recordFolder: recordFolder)
    let folders = planned.outputs.map(\.pattern.folder)
    if let earlier = ledger.finished(recipe, in: folders) { return (planned.status(from: earlier), true) }
    var status = try backend.run(planned)
    // A job that ran while the fonts changed may be in either, and so gets no record.
    if usesFonts, try backend.fontsDigest() != fonts { return (status, false) }
    do {
      if status.state == .done { try ledger.add(recipe, in: folders, status: status) }
    } catch {
      status.warnings.append(
        "--resume will redo this job: cannot write in \(Suggestion.quote(ledger.folder)): \(error)")
    }
    return (status, false)
  }

  private func ledger(in folder: String) -> Ledger {
    let key = Digest(of: folder)
    return ledgers.locked { ledgers in
      if let ledger = ledgers[key] { return ledger }
      let tidies = options.shard == .whole && !backend.isDryRun
      let ledger = Ledger(in: folder, reads: options.resumes, tidies: tidies, settler: backend.isDryRun ? nil : settler)
      ledgers[key] = ledger
      return ledger
    }
  }

  /// A job whose picture fails has still done what was asked of it, so that is only a warning.
  private func preview(
    of output: PlannedJob.Target, in planned: PlannedJob, from folder: String, recordFolder: String,
    warnings: inout [String]
  ) throws
    -> Preview?
  {
    guard output.plan.format.isRaw else { return Preview(of: output, from: folder) }
    if backend.isDryRun { return nil }
    do {
      let picture = try planned.smallPicture(of: output, in: folder, limits: options.limits)
      let status = try bringUpToDate(picture, recordFolder: recordFolder).status
      if let problem = status.error { throw problem }
      return Preview(of: picture.outputs[0], from: folder)
    } catch  where !Self.stopsEverything(error) {
      warnings.append("the gallery has no picture of it: \(Problem(error).detail)")
      return nil
    }
  }
}
