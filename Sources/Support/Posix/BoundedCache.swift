/// Remembers values that are costly to work out. When it is full it starts over, which needs no record of what was used
/// last. Any thread may use it.
package final class BoundedCache<Key: Hashable, Value>: Sendable {
  private struct State {
    var values: [Key: Value] = [:]
    var cost = 0
  }

  private let capacity: Int
  private let state = Monitor(State())

  /// `capacity` is the most that the costs of its values add up to.
  package init(capacity: Int) { self.capacity = capacity }

  package subscript(key: Key) -> Value? { state.withLock { $0.values[key] } }

  /// A value that costs more than the whole capacity is not kept.
  package func keep(_ value: Value, for key: Key, cost: Int = 1) {
    guard cost <= capacity else { return }
    state.withLock { state in
      if state.cost + cost > capacity { state = State() }
      if state.values.updateValue(value, forKey: key) == nil { state.cost += cost }
    }
  }

  /// The value that is remembered, or else what `make` gives, which is then remembered.
  package func value(for key: Key, cost: (Value) -> Int = { _ in 1 }, make: () throws -> Value) rethrows -> Value {
    if let known = self[key] { return known }
    let made = try make()
    keep(made, for: key, cost: cost(made))
    return made
  }
}
