import FlipJSON
import FlipProtocol
import Posix

/// The folder of the journal and the spool, which one daemon holds at a time.
final class StateFolder: Sendable {
  /// A note about the journal, kept in the lock file, by which the next daemon can tell that part of the journal is
  /// lost.
  private struct JournalMarker: Codable {
    var acceptedJobs = 0
    /// True from a daemon's start to its clean stop. The journal should have a write-ahead log meanwhile.
    var isOpen = false

    var json: JSON { .object(["acceptedJobs": .integer(acceptedJobs), "isOpen": .bool(isOpen)]) }
  }

  let path: String
  let folder: Folder
  private let lock: Descriptor
  private let marker = Monitor(JournalMarker())
  private let wasUsedBefore: Bool

  /// Only the daemon's own user may enter it.
  static let mode: UInt32 = 0o700
  private static let journalName = "journal.sqlite"
  /// The marker is padded to this length, so that each one overwrites the last.
  private static let markerBytes = 64
  private static let reserveName = "reserve"
  /// Enough for the journal to record deletions until its log can be used again from the start.
  private static let reserveBytes = 256 << 10
  /// With less room than this, not even a small job can be stored.
  private static let leastFreeBytes = 32 << 10

  init(path: String) throws {
    self.path = path
    do {
      folder = try Folder.make(path, mode: Self.mode)
      wasUsedBefore = folder.status(of: "lock") != nil
      lock = try Descriptor.updating(path + "/lock")
      guard try lock.tryLock() else {
        throw Problem(.unavailable, "another flipd is using \(path)", remedy: "stop it, or give another --state")
      }
    } catch let error as SystemError {
      throw Problem(.writeFailed, "the state folder \(path) cannot be used: \(error)", remedy: "give another --state")
    }
  }

  private var journalPath: String { Path.resolve(Self.journalName, in: path) }
  private var hasLog: Bool { Path.exists(JournalFiles.logPath(of: journalPath)) }

  // MARK: The journal

  /// Opens the journal, and says so if some of it has gone since the last daemon.
  func openJournal() throws -> Journal {
    let last = (try? JournalMarker(json: lock.read(upTo: Self.markerBytes, at: 0))) ?? JournalMarker()
    if folder.status(of: Self.journalName)?.size ?? 0 == 0 {
      if wasUsedBefore { Log.error("the journal \(journalPath) is missing or empty; a new one knows no earlier job") }
      try setLogAside()
    } else if last.isOpen, !hasLog {
      let log = JournalFiles.logPath(of: journalPath)
      Log.error("the last daemon did not stop cleanly, and \(log) is missing; its last changes may be lost")
    }
    // SQLite has to make the log, and on a disk without inodes the reserve gives it one.
    if !folder.hasFreeInodes() { releaseReserve() }
    let journal = try Journal(path: journalPath, boot: Host.boot)
    let known = max(try journal.acceptedCount(), 0)
    if last.acceptedJobs > known {
      Log.error(
        "the journal is missing the last \(last.acceptedJobs - known) job(s) that were accepted; send them again")
    }
    updateMarker { $0 = JournalMarker(acceptedJobs: known, isOpen: true) }
    return journal
  }

  /// Called once a job is in the journal.
  func noteAcceptedJob() { updateMarker { $0.acceptedJobs &+= 1 } }

  /// Changes the marker and writes it, without a sync. A marker that lags behind can miss a loss, but never reports a
  /// false one.
  private func updateMarker(_ change: (inout JournalMarker) -> Void) {
    marker.withLock { marker in
      change(&marker)
      let text = marker.json.bytes
      let padding = repeatElement(UInt8(ascii: " "), count: max(Self.markerBytes - text.count, 0))
      try? (text + padding).withUnsafeBytes { try lock.write($0, at: 0) }
    }
  }

  /// SQLite would delete a log that has no database, though it holds the texts of the last jobs.
  private func setLogAside() throws {
    guard hasLog else { return }
    let name = "lost-\(Host.randomID())-wal"
    try folder.rename(JournalFiles.logPath(of: Self.journalName), to: name)
    Log.error("the missing journal's log is kept as \(Path.resolve(name, in: path))")
  }

  func close(_ journal: Journal) {
    do {
      try journal.close()
      updateMarker { $0.isOpen = hasLog }
    } catch {
      Log.error("the journal was not closed: \(error)")
    }
  }

  // MARK: Room on the disk

  func checkRoom() throws(Problem) {
    if let free = try? folder.freeBytes(), free < Self.leastFreeBytes { throw Problem.fullDisk(path) }
  }

  /// Sets a little of the disk aside while there is plenty, because deleting a job takes room in the journal.
  func keepReserve() {
    let reserved = folder.status(of: Self.reserveName)?.size ?? 0
    guard reserved < Self.reserveBytes, let free = try? folder.freeBytes(), free > 2 * Self.reserveBytes else { return }
    try? Descriptor.appending(to: Path.resolve(Self.reserveName, in: path)).reserve(Self.reserveBytes)
  }

  func releaseReserve() { folder.remove(Self.reserveName) }
}

extension Problem {
  static func fullDisk(_ folder: String) -> Problem {
    let remedy = "delete jobs with DELETE /v1/jobs/ID, or free room in another way"
    return Problem(.writeFailed, "the disk of \(folder) is full, and has no space for new jobs", remedy: remedy)
  }
}
