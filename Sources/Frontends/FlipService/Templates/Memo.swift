import Posix

/// Remembers values that are costly to work out, within a number of bytes. When it is full, it starts over.
final class Memo<Key: Hashable, Value>: Sendable {
  private struct State {
    var values: [Key: Value] = [:]
    var bytes = 0
  }

  private let capacity: Int
  private let state = Monitor(State())

  init(capacity: Int) { self.capacity = capacity }

  subscript(key: Key) -> Value? { state.locked { $0.values[key] } }

  /// `bytes` is about what the value takes.
  func keep(_ value: Value, for key: Key, bytes: Int) {
    guard bytes <= capacity else { return }
    state.locked { state in
      if state.bytes + bytes > capacity { state = State() }
      if state.values.updateValue(value, forKey: key) == nil { state.bytes += bytes }
    }
  }
}
