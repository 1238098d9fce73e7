import FlipScene
import Posix

/// The slow chores: syncing finished jobs' files, looking after the journal, and forgetting old jobs.
struct Housekeeper: Sendable {
  let queue: QueueDriver
  let keepSeconds: Double

  /// With the time that a sync takes, a job is settled within 30 s of its end.
  private static let settleSeconds = 15.0
  /// Old jobs are looked for this many times in `keepSeconds`, with a pause in this range.
  private static let sweepsForEachKeep = 4.0
  private static let sweepPauses = 0.25...60.0

  func start() {
    Thread {
      var isJournalLost = false
      while true {
        Host.sleep(seconds: Self.settleSeconds)
        settle()
        queue.journal.checkpoint()
        queue.stateFolder.keepReserve()
        do {
          try queue.journal.checkInPlace()
        } catch {
          if !exchange(&isJournalLost, with: true) { Log.error("\(error)") }
        }
        Host.trimHeap()
      }
    }
    Thread {
      let pause = min(
        max(keepSeconds / Self.sweepsForEachKeep, Self.sweepPauses.lowerBound), Self.sweepPauses.upperBound)
      while true {
        Host.sleep(seconds: pause)
        do { try expire() } catch { Log.error("old jobs are not forgotten: \(error)") }
      }
    }
  }

  /// Syncing each frame would take several times as long as writing it, so whole file systems are synced here.
  func settle() {
    do {
      // Both lists are taken before any sync, so that the sync covers them.
      let unsettled = try queue.journal.unsettled()
      let forgotten = queue.forgottenOutputs.withLock { exchange(&$0, with: []) }
      var synced: [UInt64: Bool] = [:]
      for output in forgotten { _ = sync(output, noting: &synced) }
      let settled = unsettled.filter { job in job.outputs.allSatisfy { sync($0, noting: &synced) } }
      if synced.values.contains(false) { Log.error("a file system did not sync; its jobs stay unsettled") }
      if !settled.isEmpty { try queue.journal.markSettled(settled.map(\.id)) }
    } catch {
      Log.error("jobs are not settled: \(error)")
    }
  }

  /// Syncs the file system of an output's path, or of the spool if it has none. False when that fails.
  /// `synced` has the result for each device, so that none is synced twice.
  private func sync(_ output: String?, noting synced: inout [UInt64: Bool]) -> Bool {
    let pattern = output.flatMap { try? PathPattern($0) }
    let path = pattern.map { Path.split($0.prefix).folder } ?? queue.spool.path
    do {
      let folder = try Folder(path: path)
      let device = try folder.node().device
      if synced[device] == nil { synced[device] = (try? folder.syncFileSystem()) != nil }
      return synced[device] == true
    } catch {
      // Files that were moved away or deleted are no longer flipd's to keep.
      return (error as? SystemError)?.isMissing == true
    }
  }

  private func expire() throws {
    while true {
      let old = try queue.journal.ended(before: Host.wallTime - keepSeconds).filter { queue.live($0) == nil }
      if old.isEmpty { return }
      try queue.forget(old)
    }
  }
}
