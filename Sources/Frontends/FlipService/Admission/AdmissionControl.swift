import FlipEngine
import FlipProtocol
import FlipScene
import Posix

/// Bounds what jobs cost the daemon itself before the workers get them, whichever route they come by.
///
/// Each method blocks its connection's thread until the user has a place, and then runs its body. A caller that nests
/// several must take them in the order in which they are declared here, so that no two threads deadlock.
final class AdmissionControl: Sendable {
  /// A job's text takes about fifteen times its size in memory while it is checked.
  static let largeTextBytes = 256 << 10
  /// How many users can have all of their places at once.
  private static let usersAtOnce = 4

  private let drawingPlaces: Int
  private let frames: ConcurrencyLimiter
  /// One for each of `Lanes.size`, so that a short animation does not wait behind long ones.
  private let animations = Monitor<[Int: ConcurrencyLimiter]>([:])
  /// There are two places, so that a job that is slow to check does not block the next.
  private let largeTexts = ConcurrencyLimiter(placesForEach: 2, placesForAll: 2 * usersAtOnce)
  private let fillings: ConcurrencyLimiter
  private let checks: ConcurrencyLimiter
  private let isStopping = Monitor(false)

  init(workers: Int, isShared: Bool) {
    drawingPlaces = workers + 1
    frames = Self.limiter(placesForEach: drawingPlaces)
    fillings = Self.limiter(placesForEach: workers + 1)
    // A check cannot be interrupted, so one user's may take only half of the cores.
    checks = ConcurrencyLimiter(placesForEach: isShared ? max(workers / 2, 1) : .max)
  }

  private static func limiter(placesForEach places: Int) -> ConcurrencyLimiter {
    ConcurrencyLimiter(placesForEach: places, placesForAll: places * usersAtOnce)
  }

  /// Runs `body`, which draws a single frame and may start an encoder for it.
  func drawingFrame<Result>(for user: UInt32, _ body: () throws -> Result) throws -> Result {
    try frames.pass(user) { try unlessStopping(body) }
  }

  /// Runs `body`, which draws an animation that is no stored job. `work` is as `Lanes.work` counts it.
  func drawingAnimation<Result>(of work: Double, for user: UInt32, _ body: () throws -> Result) throws -> Result {
    let size = Lanes.size(of: work)
    let limiter = animations.withLock { limiters in
      let limiter = limiters[size] ?? Self.limiter(placesForEach: drawingPlaces)
      limiters[size] = limiter
      return limiter
    }
    return try limiter.pass(user) { try unlessStopping(body) }
  }

  /// Runs `body`, which has a job's text in memory. With `alone`, the user has no other large text there meanwhile.
  func holdingText<Result>(of bytes: Int, for user: UInt32, alone: Bool = false, _ body: (TextPermit) throws -> Result)
    throws
    -> Result
  {
    let permit = TextPermit(admission: self, user: user, isAlone: alone, isLarge: bytes > Self.largeTextBytes)
    return try permit.isLarge ? holdingLargeText(for: user, alone: alone) { try body(permit) } : body(permit)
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

  /// Makes every waiting or later call throw, once it gets its place.
  func stop() { isStopping.withLock { $0 = true } }

  private func unlessStopping<Result>(_ body: () throws -> Result) throws -> Result {
    if isStopping.value { throw Problem.stopping }
    return try body()
  }
}

extension AdmissionControl {
  /// Permission from `holdingText` to have a text in memory. If the text is a template, its job may need more.
  struct TextPermit {
    /// About as many as a text of `largeTextBytes` has.
    private static let valuesOfLargeText = 32_000.0

    fileprivate let admission: AdmissionControl
    fileprivate let user: UInt32
    fileprivate let isAlone: Bool
    fileprivate let isLarge: Bool

    /// Runs `body` with the request, whose job it reads. A template that outgrows a small permit is filled in again, once
    /// it has had its turn as a large text.
    func reading<Result>(_ request: JobRequest, limits: Limits, _ body: (JobRequest) throws -> Result) throws -> Result
    {
      if isLarge { return try body(request) }
      var small = request
      small.templateLimits = Self.smallLimits(within: limits)
      do {
        return try body(small)
      } catch let problem as Problem where problem.first.code == .templateTooLarge {
        return try admission.holdingLargeText(for: user, alone: isAlone) { try body(request) }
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
  static let stopping = Problem(.unavailable, "the daemon is stopping", remedy: "send the request again")
  static let clientGone = Problem(.unavailable, "the client has gone")
}
