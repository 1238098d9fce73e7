/// Counts each user's open connections, so that one user cannot take them all.
struct ConnectionQuota {
  enum Verdict: Sendable {
    case serve
    /// Its request is answered with a refusal that names the limit.
    case refuse
    /// It is closed unread, since a connection that sends nothing cannot be refused.
    case drop
  }

  /// How many of a user's connections past the limit may wait for their refusal.
  private static let mostRefused = 64

  private let limit: Int
  private var served: [UInt32: Int] = [:]
  private var refused: [UInt32: Int] = [:]

  init(limit: Int) { self.limit = limit }

  mutating func open(for user: UInt32) -> Verdict {
    let verdict: Verdict =
      if served[user, default: 0] < limit {
        .serve
      } else if refused[user, default: 0] < Self.mostRefused {
        .refuse
      } else {
        .drop
      }
    count(verdict, for: user, by: 1)
    return verdict
  }

  mutating func close(_ verdict: Verdict, for user: UInt32) { count(verdict, for: user, by: -1) }

  private mutating func count(_ verdict: Verdict, for user: UInt32, by change: Int) {
    switch verdict {
    case .serve: served[user, default: 0] += change
    case .refuse: refused[user, default: 0] += change
    case .drop: break
    }
  }
}
