import FlipEngine
import FlipProtocol
import Posix

/// What clients see of a job that is in memory, and what they wait on. Each job has its own, so that a change to one
/// wakes nobody who waits for another.
final class LiveJob: Sendable {
  private struct State {
    var job: QueueDriver.Queue.QueuedJob
    /// Set when the daemon stops, to send away those who wait.
    var isAbandoned = false
    /// How many want to hear of every frame.
    var followers = 0
  }

  private let state: Monitor<State>

  init(_ job: QueueDriver.Queue.QueuedJob) { state = Monitor(State(job: job)) }

  var status: JobStatus { state.locked { $0.job.status(at: Host.now) } }
  var record: JobRecord { state.locked { $0.job.record(at: Host.now) } }

  func show(_ job: QueueDriver.Queue.QueuedJob) {
    let isFollowed = state.locked { state in
      state.job = job
      return state.followers > 0
    }
    if isFollowed || job.record.status.state.hasEnded { state.update { _ in } }
  }

  func abandon() { state.update { $0.isAbandoned = true } }

  /// Waits until the job has ended. Nil when time runs out first. Throws when the daemon stops.
  func waitForEnd(seconds: Double) throws(Problem) -> JobStatus? {
    try wait(seconds: seconds) { $0.state.hasEnded }
  }

  /// Like `waitForEnd`, but any change of state or of frames ends the wait.
  func waitForChange(from known: JobStatus, seconds: Double) throws(Problem) -> JobStatus? {
    state.locked { $0.followers += 1 }
    defer { state.locked { $0.followers -= 1 } }
    return try wait(seconds: seconds) { status in
      status.state.hasEnded || status.state != known.state || status.framesDone != known.framesDone
    }
  }

  private func wait(seconds: Double, until isAwaited: (JobStatus) -> Bool) throws(Problem) -> JobStatus? {
    let result = state.wait(seconds: seconds) { state -> Result<JobStatus, Problem>? in
      if isAwaited(state.job.record.status) { return .success(state.job.status(at: Host.now)) }
      guard state.isAbandoned else { return nil }
      let detail = "the daemon is stopping; the job \(state.job.record.id) goes on when it starts again"
      return .failure(Problem(.unavailable, detail))
    }
    return try result?.get()
  }
}
