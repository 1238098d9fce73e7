import FlipProtocol

extension Pool {
  /// What the pool knows of the frames of one output.
  struct JobState {
    let demand: Scheduler.Demand
    /// The number by which messages name the first frame.
    let firstNumber: Int
    private let frameCount: Int
    /// The frames that are not drawn yet, whether or not a worker has them.
    var undrawn: RangeSet<Int>
    /// Set when the job is to end early.
    var outcome: Outcome?
    /// How many workers each frame has killed.
    var deaths: [Int: Int] = [:]
    var hasBegun = false
    /// Whether an ordered sink has passed on every frame.
    var isDrained = false

    /// The demand leaves out those of the `frameCount` frames that are drawn already.
    init(_ demand: Scheduler.Demand, frameCount: Int, firstNumber: Int) {
      self.demand = demand
      self.frameCount = frameCount
      self.firstNumber = firstNumber
      undrawn = demand.frames
    }

    /// All frames before this one are drawn.
    var firstUndrawn: Int { undrawn.ranges.first?.lowerBound ?? frameCount }
    var isComplete: Bool { undrawn.isEmpty && (isDrained || demand.window == nil) }
  }

  /// What the pool knows of a probe. To the scheduler, it is an urgent job of one frame.
  struct ProbeState {
    let user: UInt32
    let files: Int
    /// What a failure is blamed on.
    let subject: String
    /// How many workers it has killed.
    var deaths = 0
  }

  /// What the pool knows of a worker.
  struct WorkerState {
    enum Activity: Equatable {
      case starting
      case idle
      case probing(Scheduler.Run)
      /// The run holds the frames that are not reported yet.
      case drawing(Scheduler.Run)
    }

    let number: Int
    private(set) var activity = Activity.starting
    /// The user for whom it is busy.
    private(set) var user: UInt32?
    /// When it was given its work, or last finished frames of it.
    private(set) var began: Double
    /// When it was asked to end its run after the current frame.
    var askedToStop: Double?
    var watchdog: Watchdog
    /// The jobs that it holds, the most recently used last.
    var loaded: [Int] = []
    /// For each loaded job with clips, the frame after the last one that this worker was given.
    var nextFrames: [Int: Int] = [:]
    /// Whether it is to be replaced once it is idle.
    var needsReplacing = false
    /// Why it cannot start.
    var complaint: Problem?
    /// Whether it has yet to finish a frame with the large images of its cache owner.
    var isDecoding = false
    /// The family of the large job whose images it holds, and since when.
    private var cacheOwner: (family: Int, since: Double)?

    init(number: Int, at now: Double) {
      self.number = number
      began = now
      watchdog = Watchdog(at: now)
    }

    /// The frames that it is drawing.
    var run: Scheduler.Run? { if case .drawing(let run) = activity { run } else { nil } }

    func seat(at now: Double) -> Scheduler.Seat {
      var seat = Scheduler.Seat()
      seat.user = user
      seat.lastJob = loaded.last
      seat.nextFrames = nextFrames
      seat.cacheOwner = cacheOwner.map { ($0.family, now - $0.since) }
      return seat
    }

    mutating func begin(_ activity: Activity, for user: UInt32? = nil, at now: Double) {
      self.activity = activity
      self.user = user
      began = now
      watchdog.noteSignOfLife(at: now)
      if run == nil { askedToStop = nil }
    }

    /// Notes that a large job's images now fill its cache.
    mutating func noteCachedImages(_ family: Int, at now: Double) {
      guard cacheOwner?.family != family else { return }
      cacheOwner = (family, now)
      isDecoding = true
    }
  }
}
