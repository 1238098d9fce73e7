import FlipClient
import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Hashing
import Posix

/// Runs a source's jobs on a backend, a bounded number at a time.
///
/// A table may have very many rows, so each job is made only when its turn comes, and a job that fails does not stop
/// the others. There is one thread for each job in flight, which reads it, checks it against the other jobs' files,
/// runs it and records it for `--resume`. The caller of `run` gets the results in the order of the rows. One more
/// thread syncs finished files.
package final class Batch: Sendable {
  /// What the command's flags ask of the batch.
  package struct Options: Sendable {
    package var shard = Shard.whole
    /// Whether jobs whose outputs are whole and up to date are skipped.
    package var resumes = false
    /// The gallery's folder, when there is one.
    package var galleryFolder: String?

    package init() {}
  }

  private struct Progress {
    /// How many of this shard's jobs have been started, and how many have ended.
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
  private let claims: FileClaims
  private let ledgers = Monitor<[Digest: Ledger]>([:])
  private let syncer = OutputSyncer()
  private let progress = Monitor(Progress())

  package init(_ source: any JobSource, claims: FileClaims, on backend: any Backend, options: Options) {
    self.source = source
    self.claims = claims
    self.backend = backend
    self.options = options
    share = options.shard.share(of: source.count)
  }

  /// The number of jobs in this shard.
  package var count: Int { share.count }

  /// Hands on the results in the order of the rows. It throws only for an error that would fail every later job too,
  /// such as a lost daemon, and for one from `onResult`.
  package func run(onProgress: @escaping @Sendable (_ ended: Int) -> Void, onResult: (JobResult) throws -> Void) throws
  {
    let threads = (0..<min(backend.jobsInFlight, count)).map { _ in Thread { [self] in takeJobs(onProgress) } }
    let syncing = Thread(syncer.run)
    defer {
      for thread in threads { thread.join() }
      syncer.end()
      syncing.join()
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
        progress.withLock { _ in }
        try results.forEach(onResult)
        position += results.count
      }
    } catch {
      progress.withLock { $0.error = $0.error ?? error }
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
        let ended = progress.withLock { progress in
          progress.results[position] = result
          progress.ended += 1
          return progress.ended
        }
        onProgress(ended)
      } catch {
        progress.withLock { $0.error = $0.error ?? error }
      }
    }
  }

  private func result(at index: Int) throws -> JobResult {
    let item = source.item(at: index)
    var result = JobResult(item: item)
    do {
      let planned = try PlannedJob(item.request.get(), limits: item.limits, probe: claims.probe)
      try claims.check(planned, at: index)
      let recordFolder = item.tableRow?.recordFolder ?? planned.outputs[0].pattern.folder
      var (status, isSkipped) = try bringUpToDate(planned, recordFolder: recordFolder)
      result.isSkipped = isSkipped
      if status.state == .done, let folder = options.galleryFolder {
        result.previews = try planned.outputs.compactMap { output in
          try preview(of: output, in: planned, from: folder, recordFolder: recordFolder, warnings: &status.diagnostics)
        }
      }
      result.status = planned.read.map.trace(status)
      if let problem = status.error { throw problem }
      if status.state == .cancelled { result.problem = Problem(.unavailable, "the job was cancelled in the daemon") }
    } catch  where !Self.stopsEverything(error) {
      // A job that fails for another reason is told that its path is taken, too.
      let clash = claims.clash(at: index)?.diagnostics ?? []
      let problem = Problem(error).replacingAll { known in known + clash.filter { !known.contains($0) } }
      result.problem = item.explain(problem)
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
    let usesFonts = planned.read.job.usesInstalledFonts
    let fonts = usesFonts ? try backend.fontsDigest() : ""
    let fingerprint = JobFingerprint(planned, fonts: fonts, recordFolder: recordFolder)
    let folders = planned.outputs.map(\.pattern.folder)
    if let earlier = ledger.finished(fingerprint, in: folders) { return (planned.status(from: earlier), true) }
    var status = try backend.run(planned)
    // A job that ran while the fonts changed may be in either, and so gets no record.
    if usesFonts, try backend.fontsDigest() != fonts { return (status, false) }
    do {
      if status.state == .done { try ledger.add(fingerprint, in: folders, status: status) }
    } catch {
      let message = "--resume will redo this job: cannot write in \(Suggestion.quote(ledger.folder)): \(error)"
      status.diagnostics.append(.warning(.writeFailed, message))
    }
    return (status, false)
  }

  private func ledger(in folder: String) -> Ledger {
    let key = Digest(of: folder)
    return ledgers.withLock { ledgers in
      if let ledger = ledgers[key] { return ledger }
      let tidies = options.shard == .whole && !backend.isDryRun
      let ledger = Ledger(in: folder, reads: options.resumes, tidies: tidies, syncer: backend.isDryRun ? nil : syncer)
      ledgers[key] = ledger
      return ledger
    }
  }

  /// A job whose picture fails has still done what was asked of it, so that is only a warning.
  private func preview(
    of output: PlannedJob.Target, in planned: PlannedJob, from folder: String, recordFolder: String,
    warnings: inout [Diagnostic]
  ) throws -> GalleryPreview? {
    guard output.plan.format.isRaw else { return GalleryPreview(of: output, from: folder) }
    if backend.isDryRun { return nil }
    do {
      let picture = try planned.thumbnail(of: output, in: folder)
      let status = try bringUpToDate(picture, recordFolder: recordFolder).status
      if let problem = status.error { throw problem }
      return GalleryPreview(of: picture.outputs[0], from: folder)
    } catch  where !Self.stopsEverything(error) {
      warnings.append(.warning(.writeFailed, "the gallery has no picture of it: \(Problem(error).detail)"))
      return nil
    }
  }
}
