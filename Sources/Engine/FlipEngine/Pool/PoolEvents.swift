import FlipProtocol
import FlipWire

extension Pool {
  /// What the pool is told. Jobs, probes and workers are known by number.
  enum Event {
    /// Some frames are to be drawn. The pool answers, sooner or later, with exactly one `finishJob`.
    case jobAdded(Int, JobState)
    /// Some files are to be looked at. The pool answers with exactly one `finishProbe`.
    /// `subject` is what a failure is blamed on.
    case probeAdded(Int, user: UInt32, files: Int, subject: String)
    case jobCancelled(Int)
    case sinkReported(job: Int, SinkEvent)
    case workerReplied(Int, Reply)
    /// Its socket has closed. `exit` says how its process ended.
    case workerEnded(Int, exit: String)
    case launchFailed(worker: Int, Problem)
    /// The memory and the processor time of one of the `busyWorkers`.
    case workerMeasured(Int, Watchdog.Usage)
    /// Every worker is to be replaced before it gets more work, since it still has the old fonts loaded.
    case fontsChanged
    /// No other event is waiting, so it is time to hand out work.
    case caughtUp
    case stopRequested
  }

  /// What the pool wants done, in the order in which it must be done.
  enum Action {
    case launch(worker: Int)
    /// Kills a worker, whose `workerEnded` then follows.
    case kill(worker: Int)
    /// Kills a worker, waits for its end, and logs the reason if there is one. Nothing more is heard of it.
    case remove(worker: Int, reason: String?)
    case send(Request, worker: Int)
    case sendJob(Int, worker: Int)
    case sendProbe(Int, worker: Int)
    /// The job's first frames have been handed out.
    case beginJob(Int)
    /// All frames before `readyBefore` are drawn by now.
    case report(job: Int, frames: Range<Int>, bytes: Int, readyBefore: Int)
    /// A worker was killed while it wrote one of these frames, and may have left a temporary file.
    case clearLeftovers(job: Int, frames: Range<Int>)
    /// No worker draws the job's frames any more.
    case finishJob(Int, Outcome)
    case finishProbe(Int, Result<ProbeResult, Problem>)
    case log(String)
  }
}
