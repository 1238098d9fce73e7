/// A value that one thread gives, and for which others wait.
package struct Promise<Value>: Sendable {
  private let value = Monitor<Value?>(nil)

  package init() {}

  /// Wakes those who wait.
  package func fulfil(_ result: Value) { value.withLock { $0 = result } }

  /// Blocks until the value is there.
  package func wait() -> Value { value.wait { $0 } }

  /// Nil when the time runs out first.
  package func wait(seconds: Double) -> Value? { value.wait(seconds: seconds) { $0 } }
}
