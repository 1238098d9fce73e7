import FlipEngine
import FlipProtocol
import Posix

/// What clients see of a job that is in memory, and what they wait on.
///
/// `QueueDriver` copies each change here, and connections' threads read it and wait without the queue's lock. Each job
/// has its own, so that a change to one wakes nobody who waits for another.
final class LiveJob: Sendable {
  typealias Job = QueueDriver.Queue.QueuedJob

  private struct State {
    var job: Job
    /// Set when the daemon stops, to send away those who wait.
    var isAbandoned = false
  }

  private let state: Monitor<State>
  /// Fulfilled when the job ends or the daemon stops. Most clients wait only for this, and so are not woken by every
  /// frame.
  private let end = Promise<Void>()

  init(_ job: Job) {
    state = Monitor(State(job: job))
    if job.record.status.state.hasEnded { end.fulfil(()) }
  }

  var status: JobStatus { state.value.job.status(at: Host.now) }
  var record: JobRecord { state.value.job.record(at: Host.now) }

  func show(_ job: Job) {
    state.withLock { $0.job = job }
    if job.record.status.state.hasEnded { end.fulfil(()) }
  }

  func abandon() {
    state.withLock { $0.isAbandoned = true }
    end.fulfil(())
  }

  /// Waits until the job has ended. Nil when time runs out first. Throws when the daemon stops.
  func waitForEnd(seconds: Double) throws(Problem) -> JobStatus? {
    guard end.wait(seconds: seconds) != nil else { return nil }
    return try wait(seconds: 0) { $0.state.hasEnded }
  }

  /// Like `waitForEnd`, but any change of state or of frames ends the wait.
  func waitForChange(from known: JobStatus, seconds: Double) throws(Problem) -> JobStatus? {
    try wait(seconds: seconds) { status in
      status.state.hasEnded || status.state != known.state || status.framesDone != known.framesDone
    }
  }

  private func wait(seconds: Double, until isAwaited: (JobStatus) -> Bool) throws(Problem) -> JobStatus? {
    let result = state.wait(seconds: seconds) { state -> Result<JobStatus, Problem>? in
      if isAwaited(state.job.record.status) { return .success(state.job.status(at: Host.now)) }
      guard state.isAbandoned else { return nil }
      let remedy = "the job \(state.job.record.id) goes on when it starts again"
      return .failure(Problem(.unavailable, "the daemon is stopping", remedy: remedy))
    }
    return try result?.get()
  }
}
