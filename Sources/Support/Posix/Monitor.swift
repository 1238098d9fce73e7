import Glibc

/// State behind a lock, on which threads can wait.
///
/// flipd's threads block, and the standard `Mutex` has no way to wait for a condition, so this pairs a mutex with a
/// condition variable. Every `withLock` wakes all waiters, so no change can forget to. Any thread may use it. The lock
/// is not recursive: a closure that uses the same monitor again deadlocks. A closure given to `wait` runs under the
/// lock, perhaps many times.
package final class Monitor<State>: @unchecked Sendable {
  /// A longer wait would overflow a deadline.
  private static var longestWaitSeconds: Double { 1e9 }

  private var state: State
  private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  private let condition = UnsafeMutablePointer<pthread_cond_t>.allocate(capacity: 1)

  package init(_ state: State) {
    self.state = state
    var attributes = pthread_condattr_t()
    pthread_condattr_init(&attributes)
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC)
    pthread_mutex_init(mutex, nil)
    pthread_cond_init(condition, &attributes)
  }

  deinit {
    pthread_cond_destroy(condition)
    pthread_mutex_destroy(mutex)
    condition.deallocate()
    mutex.deallocate()
  }

  /// A copy of the state.
  package var value: State {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return state
  }

  /// Runs `body` under the lock, and then wakes all waiters, which costs next to nothing when there are none.
  @discardableResult
  package func withLock<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
    pthread_mutex_lock(mutex)
    defer {
      pthread_cond_broadcast(condition)
      pthread_mutex_unlock(mutex)
    }
    return try body(&state)
  }

  /// Waits until `body` gives a result.
  @discardableResult
  package func wait<Result>(until body: (inout State) -> Result?) -> Result {
    while true {
      if let result = wait(seconds: Self.longestWaitSeconds, until: body) { return result }
    }
  }

  /// Waits until `body` gives a result. Nil if it has given none when the time is up.
  package func wait<Result>(seconds: Double, until body: (inout State) -> Result?) -> Result? {
    let end = Host.now + min(max(seconds, 0), Self.longestWaitSeconds)
    var deadline = timespec(tv_sec: Int(end), tv_nsec: Int((end - end.rounded(.down)) * 1e9))
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    var isLate = false
    while true {
      if let result = body(&state) {
        // It may have changed the state, as by taking something out of it.
        pthread_cond_broadcast(condition)
        return result
      }
      if isLate { return nil }
      isLate = pthread_cond_timedwait(condition, mutex, &deadline) != 0
    }
  }
}
