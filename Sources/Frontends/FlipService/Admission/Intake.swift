import FlipEngine
import FlipProtocol
import FlipScene
import Posix

/// Bounds what jobs cost the daemon itself before the workers get them, whichever route they come by.
///
/// A caller that needs several of these takes them in the order in which they stand here, so none waits in a circle.
final class Intake: Sendable {
  /// A job's text takes about fifteen times its size in memory while it is checked.
  static let largeTextBytes = 256 << 10
  /// How many users can have all of their places at once.
  private static let usersAtOnce = 4

  private let drawingPlaces: Int
  private let frames: Turnstile
  /// One for each of `Lanes.size`, so that a short animation does not wait behind long ones.
  private let animations = Monitor<[Int: Turnstile]>([:])
  /// There are two places, so that a job that is slow to check does not block the next.
  private let largeTexts = Turnstile(placesForEach: 2, placesForAll: 2 * usersAtOnce)
  private let fillings: Turnstile
  private let checks: Turnstile
  private let isStopping = Monitor(false)

  init(workers: Int, isShared: Bool) {
    drawingPlaces = workers + 1
    frames = Self.turnstile(placesForEach: drawingPlaces)
    fillings = Self.turnstile(placesForEach: workers + 1)
    // A check cannot be interrupted, so one user's may take only half of the cores.
    checks = Turnstile(placesForEach: isShared ? max(workers / 2, 1) : .max)
  }

  private static func turnstile(placesForEach places: Int) -> Turnstile {
    Turnstile(placesForEach: places, placesForAll: places * usersAtOnce)
  }

  /// Runs `body`, which draws a single frame and may start an encoder for it.
  func drawingFrame<Result>(for user: UInt32, _ body: () throws -> Result) throws -> Result {
    try frames.pass(user) { try unlessStopping(body) }
  }

  /// Runs `body`, which draws an animation that is no stored job. `work` is as `Lanes.work` counts it.
  func drawingAnimation<Result>(of work: Double, for user: UInt32, _ body: () throws -> Result) throws -> Result {
    let size = Lanes.size(of: work)
    let turnstile = animations.withLock { turnstiles in
      let turnstile = turnstiles[size] ?? Self.turnstile(placesForEach: drawingPlaces)
      turnstiles[size] = turnstile
      return turnstile
    }
    return try turnstile.pass(user) { try unlessStopping(body) }
  }

  /// Runs `body`, which has a job's text in memory. With `alone`, the user has no other large text there meanwhile.
  func holdingText<Result>(of bytes: Int, for user: UInt32, alone: Bool = false, _ body: (Room) throws -> Result) throws
    -> Result
  {
    let room = Room(intake: self, user: user, isAlone: alone, isLarge: bytes > Self.largeTextBytes)
    return try room.isLarge ? holdingLargeText(for: user, alone: alone) { try body(room) } : body(room)
  }

  private func holdingLargeText<Result>(for user: UInt32, alone: Bool, _ body: () throws -> Result) throws -> Result {
    try largeTexts.pass(user, alone: alone) {
      defer { Host.trimHeap() }
      return try unlessStopping(body)
    }
  }

  /// Runs `body`, which fills a template in and keeps little of it. A short request can make a large job.
  func filling<Result>(for user: UInt32, _ body: () throws -> Result) throws -> Result {
    try fillings.pass(user) { try unlessStopping(body) }
  }

  /// Runs `body`, which reads a job and has its files looked at.
  func checking<Result>(for user: UInt32, _ body: () throws -> Result) throws -> Result {
    try checks.pass(user) { try unlessStopping(body) }
  }

  /// Sends away those who still wait.
  func stop() { isStopping.withLock { $0 = true } }

  private func unlessStopping<Result>(_ body: () throws -> Result) throws -> Result {
    if isStopping.value { throw Problem.stopping }
    return try body()
  }
}

extension Intake {
  /// What `holdingText` has granted for a text. If that is a template, its job may need more.
  struct Room {
    /// About as many as a text of `largeTextBytes` has.
    private static let valuesOfLargeText = 32_000.0

    fileprivate let intake: Intake
    fileprivate let user: UInt32
    fileprivate let isAlone: Bool
    fileprivate let isLarge: Bool

    /// Runs `body` with the request, whose job it reads. A template that outgrows a small room is filled in again, once
    /// it has had its turn as a large text.
    func reading<Result>(_ request: JobRequest, limits: Limits, _ body: (JobRequest) throws -> Result) throws -> Result
    {
      if isLarge { return try body(request) }
      var small = request
      small.templateLimits = Self.smallLimits(within: limits)
      do {
        return try body(small)
      } catch let problem as Problem where problem.first.code == .templateTooLarge {
        return try intake.holdingLargeText(for: user, alone: isAlone) { try body(request) }
      }
    }

    private static func smallLimits(within limits: Limits) -> Limits {
      var small = limits
      small[.jobBytes] = min(limits[.jobBytes], Double(largeTextBytes))
      small[.jsonValues] = min(limits[.jsonValues], valuesOfLargeText)
      small[.templateValues] = min(limits[.templateValues], valuesOfLargeText)
      return small
    }
  }
}

extension Problem {
  static let stopping = Problem(.unavailable, "the daemon is stopping; send the request again")
  static let clientGone = Problem(.unavailable, "the client has gone")
}
