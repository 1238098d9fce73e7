import Glibc

/// State behind a lock, on which threads can wait.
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

  package var value: State { locked { $0 } }

  /// Uses the state, and wakes nobody.
  package func locked<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body(&state)
  }

  /// Changes the state and wakes the waiters.
  @discardableResult
  package func update<Result>(_ body: (inout State) throws -> Result) rethrows -> Result {
    defer { pthread_cond_broadcast(condition) }
    return try locked(body)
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
    while true {
      if let result = body(&state) { return result }
      if pthread_cond_timedwait(condition, mutex, &deadline) != 0 { return body(&state) }
    }
  }
}
