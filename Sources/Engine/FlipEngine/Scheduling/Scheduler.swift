/// Decides which frames are drawn next, and by which worker. It keeps no clock and does no input or output.
///
/// Users share the workers evenly, and each user's jobs share that user's part. Frames go out in short runs, so that a
/// new job soon gets a worker. The scheduler ranks the jobs that are ready, `WorkerChooser` finds a worker for the
/// first that can have one, and `ClipRangeAssigner` picks the frames of a job with clips.
///
/// It is a value inside `Pool`, so only the engine's thread uses it. A seat is one worker as the scheduler sees it.
package struct Scheduler {
  /// Some frames of a job, for one worker.
  package struct Run: Equatable {
    package let job: Int
    package var frames: Range<Int>
    /// The index of the worker's seat.
    package let seat: Int
  }

  /// What a job asks of the workers.
  package struct Demand {
    package var frames: RangeSet<Int>
    package var pixels: Int
    /// How far frames may run ahead of an ordered sink.
    package var window: Int?
    /// Set when each run must be one whole piece of this many frames.
    package var pieceLength: Int?
    /// Set for a job with clips.
    package var decoding: Decoding?
    /// Whether it goes ahead of its user's other jobs.
    package var isUrgent = false
    /// Whether a process outside the pool encodes its frames.
    package var hasEncoder = false
    /// Set for a job with large images or an encoder.
    package var family: OutputFamily?
    package var user: UInt32 = 0

    /// What a frame is expected to take before one is measured.
    private static let secondsPerEmptyFrame = 2e-4
    private static let secondsPerPixel = 2e-9

    package init(frames: RangeSet<Int>, pixels: Int) {
      self.frames = frames
      self.pixels = pixels
    }

    /// The time of a frame by its pixels alone, by which a job can be compared with one that has not started.
    var frameSize: Double { Self.secondsPerEmptyFrame + Self.secondsPerPixel * Double(pixels) }
  }

  /// What the scheduler knows of a job.
  struct Entry {
    let demand: Demand
    /// The frames that are not handed out.
    var pending: RangeSet<Int>
    /// Frames from here on wait until an ordered sink has room.
    var limit: Int
    var secondsPerFrame: Double
    /// Frames up to here go out one at a time, to learn which of them kills its worker.
    var singleFramesUntil = 0
    var hasStarted = false

    init(_ demand: Demand) {
      self.demand = demand
      pending = demand.frames
      limit = demand.window ?? .max
      secondsPerFrame = demand.frameSize
    }

    var user: UInt32 { demand.user }
    var isEncoding: Bool { demand.hasEncoder && hasStarted }
    var isReady: Bool { pending.ranges.first?.lowerBound ?? .max < limit }
  }

  /// A job's place in the line for a worker. The lowest goes first.
  private struct Rank: Comparable {
    /// The user's busy workers. They rank before past time, because a slow frame is charged only when it has ended.
    let usersCores: Int
    let usersTime: Double
    let user: UInt32
    let isUrgent: Bool
    let jobsTime: Double
    let job: Int

    static func < (left: Rank, right: Rank) -> Bool {
      if left.usersCores != right.usersCores { return left.usersCores < right.usersCores }
      if left.usersTime != right.usersTime { return left.usersTime < right.usersTime }
      if left.user != right.user { return left.user < right.user }
      if left.isUrgent != right.isUrgent { return left.isUrgent }
      if left.jobsTime != right.jobsTime { return left.jobsTime < right.jobsTime }
      return left.job < right.job
    }
  }

  /// Long enough that asking for work costs nothing, and short enough that a new job soon gets a worker.
  private static let runSeconds = 0.025
  /// Splitting less work than this between workers would cost more in messages than it saves.
  private static let leastSplitSeconds = 0.001
  private static let longestRun = 256
  private static let shortestFrameSeconds = 1e-6

  private let workers: Int
  private var entries: [Int: Entry] = [:]
  private var userShares = FairShares<UInt32>()
  private var jobShares: [UInt32: FairShares<Int>] = [:]

  /// `workers` is how many may be busy at once. A seat beyond them serves only a user who would otherwise have none.
  package init(workers: Int) { self.workers = workers }

  package mutating func add(_ job: Int, _ demand: Demand) {
    entries[job] = Entry(demand)
    userShares.add(demand.user)
    jobShares[demand.user, default: FairShares()].add(job)
  }

  package mutating func remove(_ job: Int) {
    guard let user = entries.removeValue(forKey: job)?.user else { return }
    jobShares[user]?.remove(job)
    if !entries.values.contains(where: { $0.user == user }) {
      jobShares[user] = nil
      userShares.remove(user)
    }
  }

  /// Moves the end of an ordered sink's window.
  package mutating func allow(_ job: Int, framesBefore limit: Int) { entries[job]?.limit = limit }

  /// The users who have urgent work that is not handed out yet.
  package var usersWithUrgentWork: Set<UInt32> {
    Set(entries.values.filter { $0.demand.isUrgent && $0.isReady }.map(\.user))
  }

  /// The next run for one of the idle seats. Nil when there is none that they may take.
  package mutating func next(for seats: [Seat] = [Seat()]) -> Run? {
    let ready = entries.filter(\.value.isReady)
    guard let (job, seat, stretch) = choose(among: ready, for: seats), let entry = entries[job] else { return nil }
    // Workers do not share a range of a job with clips, unless its frames must come in order.
    let isShared = ready.count < workers && (entry.demand.decoding == nil || entry.demand.window != nil)
    let sharers = isShared ? workersFree(for: job, among: seats) : 1
    let frames = nextFrames(of: entry, in: stretch, sharedAmong: sharers)
    let seconds = entry.secondsPerFrame * Double(frames.count)
    userShares.serve(entry.user, seconds: seconds, among: Set(ready.values.map(\.user)).count)
    if !entry.demand.isUrgent {
      jobShares[entry.user]?.serve(job, seconds: seconds, among: ready.values.count { $0.user == entry.user })
    }
    entries[job]?.pending.remove(contentsOf: frames)
    entries[job]?.hasStarted = true
    return Run(job: job, frames: frames, seat: seat)
  }

  /// The run is taken from the start of `stretch`.
  private func choose(among ready: [Int: Entry], for seats: [Seat]) -> (job: Int, seat: Int, stretch: Range<Int>)? {
    var busy: [UInt32: Int] = [:]
    for case let user? in seats.map(\.user) { busy[user, default: 0] += 1 }
    let isFull = busy.values.reduce(0, +) >= workers
    // A user's running encoders count as one more busy worker, so they are not fed on the spare one.
    let encoding = Set(entries.values.filter(\.isEncoding).map(\.user))
    var ranks: [Rank] = []
    for (job, entry) in ready {
      let mayTakeSpare = busy[entry.user] == nil && !entry.isEncoding
      guard !isFull || mayTakeSpare else { continue }
      let cores = busy[entry.user, default: 0] + (encoding.contains(entry.user) ? 1 : 0)
      let isUrgent = entry.demand.isUrgent
      let jobsTime = isUrgent ? 0 : jobShares[entry.user]?[job] ?? 0
      ranks.append(
        Rank(
          usersCores: cores, usersTime: userShares[entry.user], user: entry.user, isUrgent: isUrgent,
          jobsTime: jobsTime, job: job))
    }
    let chooser = WorkerChooser(seats: seats, entries: entries.values, workers: workers)
    for rank in ranks.sorted() {
      guard let entry = entries[rank.job] else { continue }
      let clipRanges = entry.demand.decoding.map {
        ClipRangeAssigner(job: rank.job, entry: entry, decoding: $0, seats: seats)
      }
      let continuing = clipRanges?.continuingSeats ?? []
      guard let seat = chooser.seat(for: rank.job, of: entry.demand.family, continuing: continuing) else { continue }
      let stretch = if let clipRanges { clipRanges.frames(for: seat) } else { entry.pending.ranges.first }
      if let stretch { return (rank.job, seat, stretch) }
    }
    return nil
  }

  /// How many workers may share what is left of a job. One that is busy with another job does not count: it would have
  /// to read this job and paint its first frame whole, which is much of the time of a small one.
  private func workersFree(for job: Int, among seats: [Seat]) -> Int {
    let elsewhere = seats.count { $0.user != nil && $0.lastJob != job }
    return max(workers - elsewhere, 1)
  }

  private func nextFrames(of entry: Entry, in first: Range<Int>, sharedAmong sharers: Int) -> Range<Int> {
    if let pieceLength = entry.demand.pieceLength { return first.prefix(pieceLength) }
    if first.lowerBound < entry.singleFramesUntil { return first.prefix(1) }
    // A window has room for two runs of each worker.
    let longest = entry.demand.window.map { $0 / (2 * workers) } ?? Self.longestRun
    let timely = Int(Self.runSeconds / entry.secondsPerFrame)
    // Runs shorten toward the end, so that the workers that share a job finish together.
    let evenShare = (first.count + sharers - 1) / sharers
    let share = max(evenShare, Int(Self.leastSplitSeconds / entry.secondsPerFrame))
    let length = min(longest, timely, share, entry.limit - first.lowerBound)
    return first.prefix(max(length, 1))
  }

  /// Notes how long some frames really took. A time that includes decoding large images is charged, but says nothing
  /// of later frames.
  package mutating func record(_ job: Int, frames: Int, seconds: Double, includesDecoding: Bool = false) {
    guard frames > 0, let entry = entries[job] else { return }
    correctShares(of: job, by: max(seconds - entry.secondsPerFrame * Double(frames), 0))
    if includesDecoding { return }
    let average = (entry.secondsPerFrame + seconds / Double(frames)) / 2
    entries[job]?.secondsPerFrame = max(average, Self.shortestFrameSeconds)
  }

  /// Takes back frames that were handed out and not drawn.
  package mutating func putBack(_ run: Run, afterDeath: Bool = false) {
    guard var entry = entries[run.job] else { return }
    entry.pending.insert(contentsOf: run.frames)
    if afterDeath { entry.singleFramesUntil = max(entry.singleFramesUntil, run.frames.upperBound) }
    entries[run.job] = entry
    correctShares(of: run.job, by: -entry.secondsPerFrame * Double(run.frames.count))
  }

  /// Charges a job and its user for more time, or for less.
  package mutating func correctShares(of job: Int, by seconds: Double) {
    guard let user = entries[job]?.user else { return }
    userShares.correct(user, by: seconds)
    jobShares[user]?.correct(job, by: seconds)
  }
}

extension RangeSet<Int> {
  /// How many frames the set holds.
  package var count: Int { ranges.reduce(0) { $0 + $1.count } }
}
