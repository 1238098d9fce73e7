import CPosix
import Glibc

/// A thread of its own, for work that blocks.
package struct Thread: Sendable {
  private final class Body {
    let run: () -> Void
    init(_ run: @escaping () -> Void) { self.run = run }
  }

  private let finished = Monitor(false)

  /// Deep layer trees are walked by recursion.
  package static let stackBytes = 16 << 20

  @discardableResult
  package init(_ body: @escaping @Sendable () -> Void) {
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, Self.stackBytes)
    pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
    let boxed = Body { [finished] in
      body()
      finished.update { $0 = true }
    }
    let argument = Unmanaged.passRetained(boxed).toOpaque()
    var thread = pthread_t()
    let start: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { argument in
      if let argument { Unmanaged<Body>.fromOpaque(argument).takeRetainedValue().run() }
      return nil
    }
    // This fails only at a limit on tasks, which passes as other threads end.
    while pthread_create(&thread, &attributes, start, argument) != 0 { Host.sleep(seconds: 0.05) }
  }

  package func join() { finished.wait { $0 ? () : nil } }
}

/// State behind a lock, on which threads can wait.
package final class Monitor<State>: @unchecked Sendable {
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
      if let result = wait(seconds: 3600, until: body) { return result }
    }
  }

  package func wait<Result>(seconds: Double, until body: (inout State) -> Result?) -> Result? {
    let end = Host.now + min(max(seconds, 0), 1e9)
    var deadline = timespec(tv_sec: Int(end), tv_nsec: Int((end - end.rounded(.down)) * 1e9))
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    while true {
      if let result = body(&state) { return result }
      if pthread_cond_timedwait(condition, mutex, &deadline) != 0 { return body(&state) }
    }
  }
}

/// Wakes a thread that waits on descriptors.
package struct Doorbell: Sendable {
  package let descriptor: Descriptor

  package init() throws { descriptor = Descriptor(owning: try call { flipd_eventfd() }) }

  package func ring() { withUnsafeBytes(of: UInt64(1)) { try? descriptor.write($0) } }
  package func silence() { _ = try? descriptor.read(upTo: 8) }
}
