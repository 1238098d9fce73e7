import FlipProtocol
import FlipScene
import FlipWire
import Testing

@testable import FlipEngine

/// A pool with made-up workers and a made-up clock. It checks each action against what the workers are doing.
struct PoolBench {
  struct Worker {
    var isReady = false
    var isKilled = false
    var loaded: Set<Int> = []
    var run: (job: Int, frames: Range<Int>)?
    var probe: Int?
    var isAskedToStop = false
  }

  /// Each such frame is a run of its own.
  static let largeFrame = 20_000_000

  var now = 100.0
  private(set) var pool: Pool
  private(set) var workers: [Int: Worker] = [:]
  private(set) var drawn: [Int: [Int]] = [:]
  private(set) var outcomes: [Int: Outcome] = [:]
  private(set) var probeResults: [Int: Result<ProbeResult, Problem>] = [:]
  private(set) var cleared: [Range<Int>] = []
  private(set) var log: [String] = []
  private var begun: Set<Int> = []

  init(workers count: Int, isResident: Bool = true, limits: Limits = Limits()) {
    var options = Engine.Options(workers: count, limits: limits)
    options.isResident = isResident
    pool = Pool(options)
    tell(.caughtUp)
  }

  /// A pool whose workers have started.
  static func warm(workers count: Int, limits: Limits = Limits()) -> PoolBench {
    var bench = PoolBench(workers: count, limits: limits)
    bench.readyAll()
    return bench
  }

  /// The worker that is drawing or probing a job.
  func worker(on job: Int) throws -> Int {
    let numbers = workers.filter { $0.value.run?.job == job || $0.value.probe == job }.keys
    return try #require(numbers.min())
  }

  func problem(of job: Int) -> Problem? {
    if case .failed(let problem) = outcomes[job] { return problem }
    if case .failure(let problem) = probeResults[job] { return problem }
    return nil
  }

  mutating func add(
    _ job: Int, frames: Int, pixels: Int = largeFrame, user: UInt32 = 0, window: Int? = nil, isUrgent: Bool = false,
    hasLargeImages: Bool = false
  ) {
    var demand = Scheduler.Demand(frames: RangeSet(0..<frames), pixels: pixels)
    demand.user = user
    demand.window = window
    demand.isUrgent = isUrgent
    demand.family = hasLargeImages ? Scheduler.OutputFamily(number: job, hasLargeImages: true) : nil
    tell(.jobAdded(job, Pool.JobState(demand, frameCount: frames, firstNumber: 0)))
  }

  mutating func readyAll() {
    for number in workers.keys.sorted() where workers[number]?.isReady == false { ready(number) }
  }

  mutating func ready(_ worker: Int) {
    workers[worker]?.isReady = true
    tell(.workerReplied(worker, .ready(Capabilities(backend: "test", renderer: "test"))))
  }

  /// Has a worker answer its probe, or report up to `limit` frames of its run.
  mutating func work(_ worker: Int, limit: Int = .max) {
    guard let state = workers[worker] else { return }
    if state.probe != nil {
      workers[worker]?.probe = nil
      tell(.workerReplied(worker, .probed(ProbeResult())))
    } else if let (job, frames) = state.run {
      let count = min(limit, frames.count)
      let isLast = count == frames.count || state.isAskedToStop
      workers[worker]?.run = isLast ? nil : (job, frames.dropFirst(count))
      if isLast { workers[worker]?.isAskedToStop = false }
      tell(.workerReplied(worker, .progress(frames: count, bytes: count, isLast: isLast)))
    }
  }

  mutating func fail(_ worker: Int, with problem: Problem) {
    workers[worker]?.run = nil
    workers[worker]?.isAskedToStop = false
    tell(.workerReplied(worker, .failed(problem)))
  }

  mutating func crash(_ worker: Int) { tell(.workerEnded(worker, exit: "signal 11")) }

  mutating func look(at worker: Int, after seconds: Double, ticks: Int = 0, memory: Int = 0) {
    now += seconds
    tell(.workerMeasured(worker, Watchdog.Usage(memory: memory, ticks: ticks)))
  }

  /// Lets healthy workers do all that there is to do.
  mutating func finishAll() {
    repeat {
      now += Pool.startSeconds / 2
      tell(.caughtUp)
      readyAll()
      for number in workers.keys.sorted() { work(number) }
    } while !pool.isAtRest
  }

  /// Like the driver, it hands out work after each event.
  mutating func tell(_ event: Pool.Event) {
    for action in pool.handle(event, at: now) + pool.handle(.caughtUp, at: now) { perform(action) }
  }

  private mutating func perform(_ action: Pool.Action) {
    switch action {
    case .launch(let worker):
      #expect(workers.updateValue(Worker(), forKey: worker) == nil)
    case .kill(let worker):
      workers[worker]?.isKilled = true
    case .remove(let worker, let reason):
      #expect(workers.removeValue(forKey: worker) != nil)
      if let reason { log.append(reason) }
    case .send(let request, let worker):
      send(request, to: worker)
    case .sendJob(let job, let worker):
      #expect(workers[worker]?.loaded.insert(job).inserted == true)
      #expect(workers[worker]?.loaded.count ?? 0 <= Pool.mostLoadedJobs)
    case .sendProbe(let probe, let worker):
      expectIdle(worker)
      workers[worker]?.probe = probe
    case .beginJob(let job):
      #expect(begun.insert(job).inserted)
    case .report(let job, let frames, _, let readyBefore):
      #expect(begun.contains(job) && outcomes[job] == nil)
      drawn[job, default: []] += frames
      let all = Set(drawn[job] ?? [])
      #expect(all.count == drawn[job]?.count, "no frame is reported twice")
      #expect(all.isSuperset(of: 0..<readyBefore) && !all.contains(readyBefore))
    case .clearLeftovers(let job, let frames):
      #expect(outcomes[job] == nil)
      cleared.append(frames)
    case .finishJob(let job, let outcome):
      #expect(outcomes.updateValue(outcome, forKey: job) == nil, "a job ends once")
      #expect(workers.values.allSatisfy { $0.run?.job != job && !$0.loaded.contains(job) })
    case .finishProbe(let probe, let result):
      #expect(probeResults.updateValue(result, forKey: probe) == nil, "a probe ends once")
    case .log(let line):
      log.append(line)
    }
  }

  private mutating func send(_ request: Request, to worker: Int) {
    switch request {
    case .run(let job, let frames):
      expectIdle(worker)
      #expect(workers[worker]?.loaded.contains(job) == true && outcomes[job] == nil && !frames.isEmpty)
      workers[worker]?.run = (job, frames)
    case .stop:
      #expect(workers[worker]?.run != nil && workers[worker]?.isAskedToStop == false)
      workers[worker]?.isAskedToStop = true
    case .forget(let job):
      #expect(workers[worker]?.loaded.remove(job) != nil)
    case .probe, .load, .encode:
      Issue.record("the pool has no such message to send")
    }
  }

  private func expectIdle(_ worker: Int) {
    #expect(workers[worker]?.isReady == true && workers[worker]?.run == nil && workers[worker]?.probe == nil)
  }
}
