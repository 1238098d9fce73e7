import FlipProtocol
import FlipScene

/// Counts what each user has in the queue and in the spool.
struct Quotas {
  private let limits: Limits
  /// Only a shared daemon limits each user.
  private let isShared: Bool
  private var jobs: [UInt32: Int] = [:]
  private var bytes: [UInt32: Int]

  init(limits: Limits, isShared: Bool, storedBytes: [UInt32: Int]) {
    self.limits = limits
    self.isShared = isShared
    bytes = storedBytes
  }

  /// The totals of all users.
  var jobCount: Int { jobs.values.reduce(0, +) }
  var storedBytes: Int { bytes.values.reduce(0, +) }

  /// Throws when there is no room for one more job that stores `needed` bytes.
  func check(_ owner: UInt32, storing needed: Int) throws(Problem) {
    if jobCount >= limits.count(.queuedJobs) {
      throw full(.queuedJobs, "the queue's jobs have reached")
    }
    if isShared, jobs[owner, default: 0] >= limits.count(.userJobs) {
      throw full(.userJobs, "your queued jobs have reached")
    }
    try checkRoom(owner, storing: needed)
  }

  /// Throws when the user may not store `needed` more bytes, even after giving up `freed`.
  func checkRoom(_ owner: UInt32, storing needed: Int, inPlaceOf freed: Int = 0) throws(Problem) {
    guard isShared else { return }
    if needed > limits.count(.userSpoolBytes) { throw quotaFailure(needed) }
    if bytes[owner, default: 0] - freed + needed > limits.count(.userSpoolBytes) {
      throw full(.userSpoolBytes, "with this job, your stored jobs would pass", "delete some with DELETE /v1/jobs/ID")
    }
  }

  private func full(_ name: Limits.Name, _ what: String, _ remedy: String = "try again when some have ended") -> Problem
  {
    Problem(.queueFull, "\(what) the limit \(name)=\(limits.count(name))", remedy: remedy)
  }

  private func quotaFailure(_ amount: Int) -> Problem {
    Problem(
      .limitExceeded, limits.complaint("your jobs would store \(amount) bytes", past: .userSpoolBytes),
      pointer: "/output")
  }

  mutating func count(_ owner: UInt32, jobs change: Int) { jobs[owner, default: 0] += change }

  /// Returns a problem when this takes the user past the limit. The size of compressed output is not known sooner.
  @discardableResult
  mutating func count(_ owner: UInt32, bytes change: Int) -> Problem? {
    bytes[owner, default: 0] += change
    let total = bytes[owner, default: 0]
    guard isShared, change > 0, total > limits.count(.userSpoolBytes) else { return nil }
    return quotaFailure(total)
  }
}
