import FlipEngine
import Testing

/// Runs a scheduler on made-up workers, each of which holds the images of one large job.
private struct Simulation {
  static let frameSeconds = 0.005
  static let decodeSeconds = 0.25

  private var scheduler: Scheduler
  private var workers: [(run: Scheduler.Run?, began: Double, ends: Double, cacheOwner: (family: Int, since: Double)?)]
  private var jobs: [Int: (user: UInt32, isLarge: Bool, left: Int)] = [:]
  private(set) var now = 0.0
  private(set) var decodes = 0
  private(set) var ends: [Int: Double] = [:]
  private(set) var seconds: [UInt32: Double] = [:]

  init(workers count: Int, spare: Int = 0) {
    scheduler = Scheduler(workers: count)
    workers = Array(repeating: (nil, 0, 0, nil), count: count + spare)
  }

  mutating func add(_ job: Int, frames: Int, user: UInt32 = 0, isLarge: Bool = true) {
    scheduler.add(job, frames: RangeSet(0..<frames), pixels: 1920 * 1080, isLarge: isLarge, user: user)
    jobs[job] = (user, isLarge, frames)
    assign()
  }

  mutating func run(until time: Double = .infinity) {
    while let index = workers.indices.filter({ workers[$0].run != nil }).min(by: { workers[$0].ends < workers[$1].ends }
    ),
      let run = workers[index].run, workers[index].ends <= time
    {
      now = workers[index].ends
      scheduler.record(run.job, frames: run.frames.count, seconds: now - workers[index].began)
      seconds[jobs[run.job]?.user ?? 0, default: 0] += now - workers[index].began
      workers[index].run = nil
      jobs[run.job]?.left -= run.frames.count
      if jobs[run.job]?.left == 0 {
        ends[run.job] = now
        scheduler.remove(run.job)
      }
      assign()
    }
  }

  private var seats: [Scheduler.Seat] {
    workers.map { worker in
      var seat = Scheduler.Seat()
      seat.user = worker.run.flatMap { jobs[$0.job]?.user }
      seat.lastJob = worker.run?.job
      seat.cacheOwner = worker.cacheOwner.map { ($0.family, now - $0.since) }
      return seat
    }
  }

  private mutating func assign() {
    while let run = scheduler.next(for: seats) {
      var cost = Double(run.frames.count) * Self.frameSeconds
      if jobs[run.job]?.isLarge == true, workers[run.seat].cacheOwner?.family != run.job {
        workers[run.seat].cacheOwner = (run.job, now)
        cost += Self.decodeSeconds
        decodes += 1
      }
      workers[run.seat].run = run
      workers[run.seat].began = now
      workers[run.seat].ends = now + cost
    }
  }
}

@Suite struct SharingTests {
  @Test(arguments: [1, 2, 3, 8]) func largeJobsSideBySideTakeNoLongerThanInTurn(workers: Int) {
    var together = Simulation(workers: workers)
    var inTurn = Simulation(workers: workers)
    for job in 1...6 {
      together.add(job, frames: 300)
      inTurn.add(job, frames: 300)
      inTurn.run()
    }
    together.run()
    #expect(together.ends.count == 6)
    #expect(together.now <= inTurn.now * 1.05)
  }

  @Test(arguments: [false, true]) func aSmallJobDoesNotWaitForLongOnes(isLarge: Bool) throws {
    var simulation = Simulation(workers: 2)
    for job in 1...6 { simulation.add(job, frames: 100_000) }
    simulation.run(until: 2)
    simulation.add(7, frames: 10, isLarge: isLarge)
    simulation.run(until: 3)
    #expect(simulation.ends[7] != nil)
  }

  @Test(arguments: [1, 2], [false, true]) func usersShareEvenlyHoweverManyJobsTheyHave(workers: Int, isLarge: Bool) {
    var simulation = Simulation(workers: workers, spare: 1)
    for job in 1...6 { simulation.add(job, frames: 1_000_000, user: 1, isLarge: isLarge) }
    for user in UInt32(2)...4 { simulation.add(100 + Int(user), frames: 1_000_000, user: user, isLarge: isLarge) }
    simulation.run(until: 60)
    let total = simulation.seconds.values.reduce(0, +)
    for user in UInt32(1)...4 { #expect(simulation.seconds[user, default: 0] > total * 0.2) }
    #expect(Double(simulation.decodes) * Simulation.decodeSeconds < total * 0.15)
  }

  @Test func aUserOpensFewEncodersButASmallOneAtOnce() {
    var scheduler = Scheduler(workers: 2)
    for job in 1...7 {
      var demand = Scheduler.Demand(frames: RangeSet(0..<(job == 7 ? 10 : 1000)), pixels: 1000)
      demand.window = 4
      demand.family = Scheduler.OutputFamily(number: job, hasLargeImages: false)
      scheduler.add(job, demand)
    }
    #expect(Set(AnyIterator { scheduler.next()?.job }) == [1, 2, 3, 7])
  }

  @Test func aVideoSharesWithItsUsersOtherJobsAndPaysForItsEncoder() {
    var scheduler = Scheduler(workers: 1)
    var video = Scheduler.Demand(frames: RangeSet(0..<1_000_000), pixels: 1_000_000)
    video.hasEncoder = true
    scheduler.add(1, video)
    scheduler.add(2, frames: RangeSet(0..<1_000_000), pixels: 1_000_000)
    var turns = [1: 0, 2: 0]
    for _ in 0..<400 {
      guard let job = scheduler.next()?.job else { break }
      turns[job, default: 0] += 1
      // The encoder takes twice as long as the run.
      if job == 1 { scheduler.correctShares(of: 1, by: 0.05) }
    }
    #expect((90...110).contains(turns[1, default: 0]))
  }

  @Test func theSpareSeatServesOnlyAUserWhoHasNoOther() {
    var scheduler = Scheduler(workers: 1)
    var seats = [Scheduler.Seat(), Scheduler.Seat()]
    seats[0].user = 1
    scheduler.add(1, frames: RangeSet(0..<100), pixels: 100, isUrgent: true, user: 1)
    #expect(scheduler.next(for: seats) == nil)
    scheduler.add(2, frames: RangeSet(0..<100), pixels: 100, user: 2)
    let run = scheduler.next(for: seats)
    #expect(run?.job == 2 && run?.seat == 1)
  }
}
