import FlipEngine
import FlipProtocol

extension JobQueue {
  /// What happens to one job.
  enum Event {
    /// The new job is on the disk.
    case recorded
    /// The answer to `check`.
    case checked(Order, Resumption)
    case checkFailed(Problem)
    /// The answer to `start`: from now on, the engine can be told to stop the job.
    case enteredEngine
    case beganDrawing
    /// `spooledBytes` is how its files in the spool have changed in size, if that was not known beforehand.
    case drew(Range<Int>, spooledBytes: Int)
    case wrote([WrittenOutput])
    case leftEngine(Outcome)
    /// The answer to `measureSpool`.
    case spoolMeasured(bytes: Int)
    /// The answers to `saveEnd` and `saveEndLater`.
    case endSaved
    case endNotSaved
    case cancelRequested
  }

  /// What a new check has found of a job that has waited, or that an earlier daemon began.
  struct Resumption {
    /// The job's files as they are now.
    var stamps: [String]
    /// The outputs as the job asks for them. An earlier run may have reduced them to meet `maxBytes`.
    var outputs: [OutputStatus]
    /// The frames that need not be drawn again.
    var framesDone: RangeSet<Int>
  }

  /// What the queue wants done. All but chores are quick, and must be done in order, before the queue's next event.
  enum Action {
    /// Lets clients see the job as it is now.
    case show(QueuedJob)
    /// The job is out of memory. Only the journal can tell of it now.
    case drop(id: String)
    /// Sends away those who wait for the job, because the daemon is stopping.
    case abandon(id: String)
    case saveProgress(JobRecord)
    case saveEnd(JobRecord)
    case stopInEngine(id: String, Outcome)
    case chore(Chore)
  }

  /// Work that may take a while, and is answered by an event.
  enum Chore {
    /// Reads the job from the journal, and checks it again.
    case check(JobRecord, afterPause: Bool)
    case start(id: String, Order)
    case measureSpool(id: String, emptyingFirst: Bool)
    /// Tries the journal again after a pause.
    case saveEndLater(JobRecord)
  }
}
