import Posix

/// Bounds how many threads do something costly at once, for each user and in all. One user's threads are admitted in the
/// order in which they came.
package final class ConcurrencyLimiter: Sendable {
  private final class Visit: Sendable {
    let user: UInt32
    let places: Int
    let isAdmitted = Monitor(false)

    init(user: UInt32, places: Int) {
      self.user = user
      self.places = places
    }
  }

  private struct State {
    var taken: [UInt32: Int] = [:]
    var waiting: [Visit] = []
  }

  private let placesForEach: Int
  private let placesForAll: Int
  private let state = Monitor(State())

  /// `placesForEach` bounds one user's threads, and `placesForAll` those of all users together.
  package init(placesForEach: Int, placesForAll: Int = .max) {
    self.placesForEach = placesForEach
    self.placesForAll = placesForAll
  }

  /// How many threads wait.
  package var queueLength: Int { state.withLock { $0.waiting.count } }

  /// Waits for room, and runs `body`. With `alone`, it takes all of the user's places.
  package func pass<Result>(_ user: UInt32, alone: Bool = false, _ body: () throws -> Result) rethrows -> Result {
    let visit = Visit(user: user, places: alone ? placesForEach : 1)
    change { $0.waiting.append(visit) }
    visit.isAdmitted.wait { $0 ? () : nil }
    defer { change { $0.taken[user, default: 0] -= visit.places } }
    return try body()
  }

  /// Makes a change, and then admits whoever fits.
  private func change(_ body: (inout State) -> Void) {
    state.withLock { state in
      body(&state)
      var total = state.taken.values.reduce(0, +)
      var blocked: Set<UInt32> = []
      for visit in state.waiting where !blocked.contains(visit.user) {
        guard state.taken[visit.user, default: 0] + visit.places <= placesForEach else {
          blocked.insert(visit.user)
          continue
        }
        // If later visits of one place went ahead, one that needs several might wait for ever.
        guard total + visit.places <= placesForAll else { break }
        state.taken[visit.user, default: 0] += visit.places
        total += visit.places
        visit.isAdmitted.withLock { $0 = true }
      }
      state.waiting.removeAll { $0.isAdmitted.value }
    }
  }
}
