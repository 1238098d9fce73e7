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
  private static let retrySeconds = 0.05

  /// Starts `body` at once. The thread goes on whether or not this value is kept.
  @discardableResult
  package init(_ body: @escaping @Sendable () -> Void) {
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, Self.stackBytes)
    pthread_attr_setdetachstate(&attributes, Int32(PTHREAD_CREATE_DETACHED))
    let boxed = Body { [finished] in
      body()
      finished.withLock { $0 = true }
    }
    let argument = Unmanaged.passRetained(boxed).toOpaque()
    var thread = pthread_t()
    let start: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { argument in
      if let argument { Unmanaged<Body>.fromOpaque(argument).takeRetainedValue().run() }
      return nil
    }
    // This fails only at a limit on tasks, which passes as other threads end.
    while pthread_create(&thread, &attributes, start, argument) != 0 { Host.sleep(seconds: Self.retrySeconds) }
  }

  /// Waits until the body has returned.
  package func join() { finished.wait { $0 ? () : nil } }
}
