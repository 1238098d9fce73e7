import FlipEngine
import FlipProtocol

extension JobQueue {
  /// A job from its acceptance until its end is in the journal.
  struct QueuedJob: Sendable {
    let lane: Lanes.Lane
    var phase: Phase
    /// What clients may see, apart from the running time.
    var record: JobRecord
    /// When it began to run, less the time that it had run under earlier daemons.
    var began: Double?
    var lastSaved: Double
    /// Whether a client has asked to cancel it.
    var isCancelled = false
    /// Set once its files have taken its owner past the limit on stored bytes.
    var quotaFailure: Problem?

    func status(at now: Double) -> JobStatus {
      var status = record.status
      if let began, !status.state.hasEnded { status.note(seconds: now - began) }
      return status
    }

    func record(at now: Double) -> JobRecord {
      var record = record
      record.status = status(at: now)
      return record
    }
  }

  /// Where a job stands. It goes through these from top to bottom, and may skip some.
  enum Phase: Sendable {
    /// Its lane is full. It keeps nothing in memory but its record.
    case waiting
    /// Its turn has come, and it starts once it is on the disk.
    case recording(Order)
    /// Its turn has come, and it is read and checked again.
    case checking
    case starting
    case inEngine
    /// The daemon is stopping, and the next one goes on with the job.
    case interrupted
    /// It has ended, and its files in the spool are being counted.
    case measuring(Outcome, isEmptied: Bool)
    /// Its end is on the way to the journal, and is not shown yet.
    case saving(JobRecord)
    /// Its end is shown, but the journal has refused it, as on a full disk.
    case unsaved
  }
}
