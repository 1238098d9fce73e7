import FlipProtocol
import FlipScene
import FlipWire
import TestSupport
import Testing

@testable import FlipEngine

@Suite struct PoolTests {
  private let noRoom = Problem(.writeFailed, "no room")

  private func limits(_ name: Limits.Name, _ value: Double) -> Limits {
    var limits = Limits()
    limits[name] = value
    return limits
  }

  @Test func aJobsFramesAreCountedByTheTimeItIsDone() {
    var bench = PoolBench.warm(workers: 2)
    bench.add(1, frames: 9)
    bench.finishAll()
    #expect(bench.outcomes[1] == .done && bench.drawn[1]?.sorted() == Array(0..<9))
    #expect(bench.pool.vitals.framesDrawn == 9)
  }

  @Test func aSmallJobIsSplitOnlyWhenAnotherWorkerIsFree() throws {
    var bench = PoolBench.warm(workers: 2)
    bench.add(1, frames: 12, pixels: 320 * 240)
    #expect(bench.workers.values.allSatisfy { $0.run?.job == 1 })
    bench.finishAll()
    bench.add(2, frames: 1)
    bench.add(3, frames: 12, pixels: 320 * 240)
    #expect(bench.workers[try bench.worker(on: 3)]?.run?.frames == 0..<12)
  }

  @Test func aJobWithAnOrderedSinkEndsOnlyWhenThatIsDrained() {
    var bench = PoolBench.warm(workers: 1)
    bench.add(1, frames: 6, window: 4)
    bench.finishAll()
    #expect(bench.drawn[1] == [0, 1, 2, 3])
    bench.tell(.sinkReported(job: 1, .hasRoom(framesBefore: 8)))
    bench.finishAll()
    #expect(bench.drawn[1]?.count == 6 && bench.outcomes[1] == nil)
    bench.tell(.sinkReported(job: 1, .drained))
    #expect(bench.outcomes[1] == .done)
  }

  @Test func aCancelledJobEndsOnlyWhenNoWorkerWritesIt() {
    var bench = PoolBench.warm(workers: 2)
    bench.add(1, frames: 100)
    bench.tell(.jobCancelled(1))
    bench.work(1)
    #expect(bench.outcomes[1] == nil)
    bench.work(2)
    #expect(bench.outcomes[1] == .cancelled && bench.drawn[1]?.count == 2)
  }

  @Test func aCancelledFrameThatGoesOnLosesItsWorker() {
    var bench = PoolBench.warm(workers: 1)
    bench.add(1, frames: 100)
    bench.tell(.jobCancelled(1))
    bench.look(at: 1, after: Pool.graceSeconds * 0.9)
    #expect(bench.outcomes[1] == nil)
    bench.look(at: 1, after: Pool.graceSeconds * 0.2)
    #expect(bench.outcomes[1] == .cancelled && bench.cleared == [0..<1] && bench.log == ["its job was cancelled"])
  }

  @Test func theFirstReasonToEndCounts() {
    var bench = PoolBench.warm(workers: 2)
    bench.add(1, frames: 100)
    bench.fail(1, with: noRoom)
    bench.tell(.jobCancelled(1))
    bench.work(2)
    #expect(bench.outcomes[1] == .failed(noRoom))
  }

  @Test func aFrameThatKeepsKillingWorkersFailsOnlyItsJob() throws {
    var bench = PoolBench.warm(workers: 1)
    bench.add(1, frames: 5)
    for _ in 0..<Pool.mostDeaths {
      #expect(bench.outcomes[1] == nil)
      bench.crash(try bench.worker(on: 1))
      bench.readyAll()
    }
    #expect(bench.problem(of: 1)?.detail == "frame 0 has killed 3 workers (the last: it ended with signal 11)")
    bench.add(2, frames: 5)
    bench.finishAll()
    #expect(bench.outcomes[2] == .done && bench.pool.vitals.workersReplaced == Pool.mostDeaths)
  }

  @Test func aFileThatKeepsKillingWorkersIsBadInput() throws {
    var bench = PoolBench.warm(workers: 1)
    bench.tell(.probeAdded(1, user: 0, files: 1, subject: "a file"))
    for _ in 0..<Pool.mostDeaths {
      bench.crash(try bench.worker(on: 1))
      bench.readyAll()
    }
    #expect(bench.problem(of: 1)?.code == .badInput)
  }

  @Test func aProbeOfTextBlamesTheText() throws {
    var probe = Probe(isThorough: false, limits: Limits())
    probe.textProbe = TextProbe(texts: [Text("a")], fonts: [("sans", .family("sans"))])
    var bench = PoolBench.warm(workers: 1)
    bench.tell(.probeAdded(1, user: 0, files: 0, subject: probe.subject))
    let worker = try bench.worker(on: 1)
    bench.tell(.workerMeasured(worker, Watchdog.Usage(memory: .max, ticks: 1)))
    #expect(bench.problem(of: 1)?.detail.hasPrefix("setting the job's text needs") == true)
  }

  @Test(arguments: [true, false]) func aSilentWorkerIsHungUnlessItComputes(computes: Bool) {
    var bench = PoolBench.warm(workers: 1, limits: limits(.frameSeconds, 2))
    bench.add(1, frames: 1)
    for look in 1...21 { bench.look(at: 1, after: 0.1, ticks: computes ? look : 1) }
    bench.finishAll()
    #expect(bench.log == [computes ? "frame 0 takes too long" : "it hung"])
    #expect(computes ? bench.problem(of: 1)?.code == .limitExceeded : bench.outcomes[1] == .done)
  }

  @Test func aSignOfLifeStartsTheTimeLimitAnew() {
    var bench = PoolBench.warm(workers: 1, limits: limits(.frameSeconds, 2))
    bench.add(1, frames: 1)
    for _ in 0..<5 {
      bench.look(at: 1, after: 1.5)
      bench.work(1, limit: 0)
    }
    #expect(bench.workers[1]?.run != nil && bench.log.isEmpty)
  }

  @Test func tooMuchMemoryFailsTheJobAtOnce() {
    var bench = PoolBench.warm(workers: 1, limits: limits(.workerMemory, 1000))
    bench.add(1, frames: 1)
    bench.look(at: 1, after: 0, memory: 1001)
    #expect(bench.problem(of: 1)?.code == .limitExceeded)
  }

  @Test func anEncoderMayTakeAnyTimeWhileItComputes() {
    let limits = limits(.frameSeconds, 2)
    var watchdog = Watchdog(at: 0)
    func judge(ticks: Int, at time: Double) -> Watchdog.Verdict? {
      watchdog.judge(Watchdog.Usage(memory: 0, ticks: ticks), doing: .encoding, under: limits, at: time)
    }
    for second in 1...10 { #expect(judge(ticks: second, at: Double(second)) == nil) }
    #expect(judge(ticks: 10, at: 11.9) == nil)
    #expect(judge(ticks: 10, at: 12.1) == .hung)
  }

  @Test func aProbeCallsAWorkerBackAndGoesFirst() {
    var bench = PoolBench.warm(workers: 1)
    bench.add(1, frames: 1000, pixels: 100)
    bench.tell(.probeAdded(2, user: 0, files: 1, subject: "a file"))
    #expect(bench.workers[1]?.isAskedToStop == true)
    bench.work(1, limit: 1)
    #expect(bench.workers[1]?.probe == 2)
  }

  @Test func aSecondUserGetsTheSpareWorker() throws {
    var bench = PoolBench.warm(workers: 1)
    bench.add(1, frames: 100, user: 1)
    #expect(bench.workers.count == 1)
    bench.add(2, frames: 100, user: 2)
    bench.readyAll()
    #expect(try bench.worker(on: 2) == 2)
  }

  @Test func aLargeJobGivesWayForSlowFramesButNotForSlowDecoding() {
    var bench = PoolBench.warm(workers: 1)
    for job in 1...2 { bench.add(job, frames: 1000, hasLargeImages: true) }
    bench.now += 10
    bench.work(1)
    #expect(bench.workers[1]?.run?.job == 1)
    bench.now += 10
    bench.work(1)
    #expect(bench.workers[1]?.run?.job == 2)
  }

  @Test func aWornWorkerFinishesItsRunBeforeItIsReplaced() {
    var bench = PoolBench.warm(workers: 1)
    bench.add(1, frames: 1)
    bench.tell(.workerReplied(1, .worn))
    #expect(Array(bench.workers.keys) == [1])
    bench.work(1)
    #expect(Array(bench.workers.keys) == [2] && bench.outcomes[1] == .done && bench.pool.vitals.workersReplaced == 0)
  }

  @Test(arguments: [true, false]) func whenNoWorkerStartsOnlyADaemonsJobsWait(isResident: Bool) {
    let noOpenGL = Problem(.unavailable, "no OpenGL")
    var bench = PoolBench(workers: 1, isResident: isResident)
    bench.add(1, frames: 1)
    bench.add(2, frames: 1, isUrgent: true)
    bench.tell(.probeAdded(3, user: 0, files: 1, subject: "a file"))
    bench.fail(1, with: noOpenGL)
    bench.crash(1)
    #expect(bench.pool.vitals.failure == noOpenGL && bench.log == ["no worker starts: no OpenGL"])
    #expect(bench.problem(of: 2) == noOpenGL && bench.problem(of: 3) == noOpenGL)
    #expect(bench.workers.isEmpty, "the next start waits")
    bench.finishAll()
    #expect(bench.outcomes[1] == (isResident ? .done : .failed(noOpenGL)))
  }

  @Test func aWorkerThatDiesWhileItStartsBesideAnotherIsLoggedOnce() throws {
    var bench = PoolBench(workers: 2)
    bench.ready(1)
    bench.crash(2)
    #expect(bench.log == ["it ended with signal 11"])
    bench.now += Pool.startSeconds / 2
    bench.tell(.caughtUp)
    bench.crash(try #require(bench.workers.keys.first { $0 != 1 }))
    #expect(bench.log.count == 1 && bench.pool.vitals.workersReplaced == 2)
  }

  @Test func aStopEndsAllWorkAndWhatComesLater() {
    var bench = PoolBench.warm(workers: 1)
    bench.add(1, frames: 100)
    bench.tell(.stopRequested)
    bench.add(2, frames: 1)
    bench.tell(.probeAdded(3, user: 0, files: 1, subject: "a file"))
    #expect(bench.outcomes == [1: .cancelled, 2: .cancelled] && bench.problem(of: 3)?.code == .unavailable)
    #expect(bench.workers.isEmpty && bench.cleared == [0..<1])
  }

  /// `PoolBench` checks every action on the way.
  @Test(arguments: 0..<20) func allWorkEndsOnceWhateverHappens(seed: UInt64) {
    var random = SeededRandom(seed: seed)
    func roll(_ range: ClosedRange<Int>) -> Int { Int.random(in: range, using: &random) }
    let size = roll(1...3)
    var bench = PoolBench(workers: size, limits: limits(.frameSeconds, 1))
    var frameCounts: [Int: Int] = [:]
    var probes: Set<Int> = []
    for step in 1...300 {
      let worker = bench.workers.keys.sorted().randomElement(using: &random) ?? 0
      let user = UInt32(roll(0...2))
      switch roll(0...19) {
      case 0...2:
        let count = roll(1...30)
        frameCounts[step] = count
        bench.add(
          step, frames: count, pixels: roll(1...4_000_000), user: user, isUrgent: roll(0...5) == 0,
          hasLargeImages: roll(0...3) == 0)
      case 3:
        probes.insert(step)
        bench.tell(.probeAdded(step, user: user, files: 1, subject: "a file"))
      case 4: bench.tell(.jobCancelled(frameCounts.keys.sorted().randomElement(using: &random) ?? 0))
      case 5: bench.crash(worker)
      case 6: bench.look(at: worker, after: 0.4, ticks: roll(0...step))
      case 7 where bench.workers[worker]?.run != nil: bench.fail(worker, with: noRoom)
      case 8: bench.tell(.workerReplied(worker, .worn))
      case 9...11: bench.readyAll()
      default: bench.work(worker, limit: roll(1...8))
      }
      bench.now += 0.002
      #expect(bench.workers.count <= size + 1 && !bench.workers.values.contains(where: \.isKilled))
    }
    if seed.isMultiple(of: 4) { bench.tell(.stopRequested) } else { bench.finishAll() }

    #expect(Set(bench.outcomes.keys) == Set(frameCounts.keys) && Set(bench.probeResults.keys) == probes)
    #expect(bench.pool.vitals.framesDrawn == bench.drawn.values.joined().count)
    for (job, count) in frameCounts where bench.outcomes[job] == .done {
      #expect(bench.drawn[job]?.sorted() == Array(0..<count))
    }
  }
}
