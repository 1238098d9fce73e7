import FlipEngine
import FlipProtocol
import TestSupport
import Testing

@testable import FlipService

@Suite struct QueueTests {
  private let fullDisk = Problem.fullDisk("/state")
  private let noWorker = Problem(.unavailable, "no worker starts")

  /// Two jobs run, and "third" waits behind them.
  private func fullLane() throws -> QueueBench {
    var bench = QueueBench()
    for id in ["first", "second", "third"] { try bench.submit(id) }
    bench.answerAll()
    return bench
  }

  private func refusal(of submit: () throws -> Void) -> Problem.Code? {
    #expect(throws: Problem.self, performing: submit)?.code
  }

  // MARK: Ends

  @Test(arguments: [true, false]) func whoeverSeesAnEndFindsItsPlaceFree(isSaved: Bool) throws {
    var bench = QueueBench(limits: [.userJobs: 1])
    try bench.submit("first")
    bench.answerAll()
    bench.leaveEngine("first")
    #expect(bench.state(of: "first") == .queued)
    #expect(refusal { try bench.submit("early") } == .queueFull)
    bench.answer(.save, of: "first", failing: isSaved ? nil : fullDisk)
    #expect(bench.state(of: "first") == .done && bench.queue.endings == [.done: 1])
    try bench.submit("next")
  }

  @Test func anEndThatTheJournalRefusesStaysInMemoryAndCountsOnce() throws {
    var bench = try fullLane()
    bench.leaveEngine("first")
    for _ in 0..<3 { bench.answer(.save, of: "first", failing: fullDisk) }
    #expect(bench.queue.jobs["first"] != nil)
    bench.answer(.save, of: "first")
    #expect(bench.queue.jobs["first"] == nil && bench.queue.endings == [.done: 1])
  }

  @Test func deletingAJobEndsTheTriesToSaveIt() throws {
    var bench = try fullLane()
    bench.leaveEngine("first")
    bench.answer(.save, of: "first", failing: fullDisk)
    bench.delete("first")
    bench.answer(.save, of: "first", failing: fullDisk)
    #expect(bench.steps(of: "first").isEmpty && bench.queue.quotas.storedBytes == 2 * QueueBench.textBytes)
  }

  @Test func progressIsSavedOnlyNowAndThen() throws {
    var bench = try fullLane()
    bench.draw("first", 0..<1)
    #expect(bench.rows["first"] == nil && bench.shown["first"]?.status.framesDone == 1)
    bench.now += QueueBench.Queue.saveSeconds
    bench.draw("first", 1..<2)
    bench.draw("first", 2..<3)
    #expect(bench.rows["first"]?.framesDone == RangeSet(0..<2))
  }

  // MARK: Lanes and starts

  @Test func aJobWaitsOnlyBehindItsOwnersJobsOfItsSize() throws {
    var bench = try fullLane()
    try bench.submit("other user", owner: 1)
    try bench.submit("large", work: 1e12)
    #expect(Set(bench.running.keys) == ["first", "second", "other user", "large"])
    bench.leaveEngine("large")
    #expect(bench.steps(of: "third").isEmpty)
    bench.leaveEngine("second")
    bench.answer(.check, of: "third")
    #expect(bench.running["third"] != nil && bench.shown["third"]?.progress.stamps == ["new"])
  }

  @Test func aJobThatReplacesFilesStartsOnlyOnceItIsRecorded() throws {
    var bench = QueueBench()
    try bench.submit("job", replacesFiles: true)
    #expect(bench.running.isEmpty)
    bench.answer(.insert, of: "job")
    #expect(bench.running["job"] != nil)
  }

  @Test func aCheckIsTriedAgainOnlyForWantOfAWorker() throws {
    var bench = try fullLane()
    bench.leaveEngine("first")
    bench.answer(.check, of: "third", failing: noWorker)
    bench.answer(.check, of: "third", failing: Problem(.badInput, "is gone"))
    bench.answerAll()
    #expect(bench.shown["third"]?.status.error?.code == .badInput)
  }

  // MARK: Cancelling

  @Test func cancellingAWaitingJobLetsNoOtherIn() throws {
    var bench = try fullLane()
    try bench.submit("fourth")
    bench.tell(.cancelRequested, of: "third")
    bench.answerAll()
    #expect(bench.state(of: "third") == .cancelled && Set(bench.running.keys) == ["first", "second"])
  }

  @Test func aCancelThatCrossesTheStartStillReachesTheEngine() throws {
    var bench = QueueBench()
    try bench.submit("job")
    bench.tell(.cancelRequested, of: "job")
    #expect(bench.running["job"] == .done)
    bench.answer(.start, of: "job")
    #expect(bench.running["job"] == .cancelled)
  }

  @Test(arguments: [true, false]) func aJobThatIsCancelledInItsCheckNeverStarts(passes: Bool) throws {
    var bench = try fullLane()
    bench.leaveEngine("first")
    bench.tell(.cancelRequested, of: "third")
    bench.answer(.check, of: "third", failing: passes ? nil : noWorker)
    bench.answerAll()
    #expect(bench.state(of: "third") == .cancelled && bench.running["third"] == nil)
  }

  @Test func aCancelThatCrossesTheEndChangesNothing() throws {
    var bench = try fullLane()
    bench.leaveEngine("first")
    bench.tell(.cancelRequested, of: "first")
    bench.answerAll()
    #expect(bench.state(of: "first") == .done)
  }

  // MARK: Stopping

  @Test func aStopKeepsJobsForTheNextDaemonUnlessAClientCancelledThem() throws {
    var bench = try fullLane()
    bench.draw("first", 0..<3)
    bench.beginStopping()
    bench.tell(.cancelRequested, of: "second")
    #expect(refusal { try bench.submit("late") } == .unavailable)
    bench.finishStopping()
    bench.answerAll()
    #expect(bench.rows["first"]?.status.state == .running && bench.rows["first"]?.framesDone == RangeSet(0..<3))
    #expect(bench.state(of: "second") == .cancelled)
    #expect(bench.abandoned == ["first", "third"] && bench.running.isEmpty)
  }

  @Test func aStopDoesNotOverwriteAnEndThatIsOnItsWay() throws {
    var bench = try fullLane()
    bench.leaveEngine("first")
    bench.beginStopping()
    bench.finishStopping()
    #expect(bench.rows["first"]?.status.state == .done && !bench.abandoned.contains("first"))
  }

  // MARK: Quotas

  @Test func theQueueAndEachUserAreLimited() throws {
    var bench = QueueBench(limits: [.queuedJobs: 2, .userJobs: 1])
    try bench.submit("ann's", owner: 1)
    #expect(refusal { try bench.submit("ann's second", owner: 1) } == .queueFull)
    try bench.submit("bob's", owner: 2)
    #expect(refusal { try bench.submit("third user's", owner: 3) } == .queueFull)
    #expect(bench.queue.quotas.storedBytes == 2 * QueueBench.textBytes)
  }

  @Test func storedBytesCountUntilTheJobIsDeleted() throws {
    var bench = QueueBench(limits: [.userSpoolBytes: 100])
    try bench.submit("first", spooled: true)
    bench.draw("first", 0..<1, bytes: 85)
    bench.leaveEngine("first")
    bench.answerAll()
    #expect(refusal { try bench.submit("second") } == .queueFull)
    bench.delete("first")
    try bench.submit("second")
  }

  /// The engine may end the job before it hears that it is to stop.
  @Test(arguments: [nil, Outcome.done]) func aJobThatOutgrowsTheSpoolKeepsNothing(outcome: Outcome?) throws {
    var bench = QueueBench(limits: [.userSpoolBytes: 100])
    try bench.submit("job", spooled: true)
    bench.answerAll()
    bench.draw("job", 0..<1, bytes: 60)
    bench.draw("job", 1..<2, bytes: 60)
    bench.leaveEngine("job", as: outcome)
    bench.answerAll()
    #expect(bench.shown["job"]?.status.error?.code == .limitExceeded)
    #expect(bench.spool["job"] == nil && bench.queue.quotas.storedBytes == QueueBench.textBytes)
  }

  /// `QueueBench` checks every action on the way.
  @Test(arguments: 0..<20) func theCountsStayTrueInAnyOrderOfEvents(seed: UInt64) {
    var random = SeededRandom(seed: seed)
    func roll(_ range: ClosedRange<Int>) -> Int { Int.random(in: range, using: &random) }
    var bench = QueueBench(limits: [.queuedJobs: 12, .userJobs: 8, .userSpoolBytes: 600])
    let problems = [nil, nil, nil, noWorker, fullDisk]
    for step in 1...300 {
      let anyJob = bench.shown.keys.sorted().randomElement(using: &random) ?? ""
      let runningJob = bench.running.keys.sorted().randomElement(using: &random)
      switch (roll(0...11), runningJob) {
      case (0...1, _):
        try? bench.submit(
          "\(step)", owner: UInt32(roll(0...1)), spooled: roll(0...1) == 0, replacesFiles: roll(0...2) == 0)
      case (2, _): bench.tell(.cancelRequested, of: anyJob)
      case (3, _) where bench.state(of: anyJob)?.hasEnded == true: bench.delete(anyJob)
      case (4...5, let id?): bench.draw(id, 0..<roll(1...QueueBench.frameCount), bytes: roll(0...100))
      case (6, let id?): bench.leaveEngine(id, as: roll(0...4) == 0 ? .failed(fullDisk) : nil)
      default:
        guard let (id, step) = bench.pending.randomElement(using: &random) else { continue }
        bench.answer(step, of: id, failing: problems[roll(0...problems.count - 1)])
      }
      bench.now += 0.1
      for owner in UInt32(0)...1 {
        #expect(bench.running.keys.count { bench.shown[$0]?.owner == owner } <= bench.width)
      }
    }

    if seed.isMultiple(of: 4) {
      bench.beginStopping()
      bench.finishStopping()
      bench.answerAll()
      #expect(bench.running.isEmpty)
      #expect(bench.shown.allSatisfy { $0.value.status.state.hasEnded || bench.abandoned.contains($0.key) })
      return
    }
    bench.answerAll()
    while let id = bench.running.keys.min() {
      bench.leaveEngine(id)
      bench.answerAll()
    }
    #expect(bench.queue.jobs.isEmpty && bench.shown.values.allSatisfy(\.status.state.hasEnded))
    #expect(bench.queue.quotas.storedBytes == bench.shown.values.map(\.storedBytes).reduce(0, +))
    for id in bench.shown.keys { bench.delete(id) }
    #expect(bench.queue.quotas.storedBytes == 0)
  }
}
