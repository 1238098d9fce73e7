import FlipEngine
import FlipProtocol
import FlipWire
import Posix

/// Lets equal requests that are in flight together share one piece of work. Nothing of it is kept afterwards.
final class RequestCoalescer<Outcome>: Sendable {
  /// Says whether a request's client has gone.
  typealias Absence = @Sendable () -> Bool

  private final class Flight: @unchecked Sendable {
    let result = Promise<Result<Outcome, Problem>>()
    /// Guarded by the lock of `open`.
    var clients: [Absence] = []
  }

  /// The flights that a request can still join.
  private let open = Monitor<[String: Flight]>([:])

  /// How many requests are in flights that can be joined.
  var requestCount: Int { open.withLock { $0.values.reduce(0) { $0 + $1.clients.count } } }

  /// The first request with a key does the work on its own thread, and the others wait for that. The work can ask
  /// whether any of their clients is still there. Once none is, a new request starts anew, so the work may give up.
  func share(_ key: String, hasGone: @escaping Absence, work: (_ isWanted: () -> Bool) throws -> Outcome)
    throws(Problem) -> Outcome
  {
    let (flight, isFirst) = open.withLock { open in
      let flight = open[key] ?? Flight()
      open[key] = flight
      flight.clients.append(hasGone)
      return (flight, flight.clients.count == 1)
    }
    if isFirst {
      let result = Result { try work { isWanted(flight, key: key) } }.mapError { Problem($0) }
      open.withLock { if $0[key] === flight { $0[key] = nil } }
      flight.result.fulfil(result)
    }
    return try flight.result.wait().get()
  }

  private func isWanted(_ flight: Flight, key: String) -> Bool {
    open.withLock { open in
      guard open[key] === flight else { return false }
      if flight.clients.allSatisfy({ hasGone in hasGone() }) { open[key] = nil }
      return open[key] != nil
    }
  }
}
