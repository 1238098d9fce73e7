import FlipProtocol
import FlipScene
import FlipWire

/// Decides what the workers do, and when one is started or replaced.
///
/// Workers crash, hang and run out of memory at any moment, and every job and probe must still end exactly once. So
/// those rules are in this value, which takes events and returns actions, and can be tested with no thread, clock or
/// process. `Scheduler` chooses the frames, and `Watchdog` judges the workers. `PoolDriver` holds the pool on the
/// engine's thread, and performs its actions.
struct Pool {
  /// Why a worker has to go.
  private enum Loss {
    /// The work itself is past a limit, and would be for any worker. `how` ends a sentence that starts with the work's
    /// name, as in "frame 3 takes too long".
    case overran(Limits.Name, how: String)
    case died(reason: String)
  }

  /// A frame or a probe that has killed this many workers is not tried again.
  static let mostDeaths = 3
  static let mostLoadedJobs = 16
  /// How long a cancelled job's frame may go on before its worker is killed.
  static let graceSeconds = 0.5
  static let startSeconds = 60.0
  /// After this many workers in a row have died while starting, the cause is taken to last.
  static let mostFailedStarts = 8
  /// The pause before the next start is this times the square of the failures, up to the longest.
  private static let firstPauseSeconds = 0.02
  private static let longestPauseSeconds = 5.0

  private(set) var vitals = Engine.Vitals()
  private let options: Engine.Options
  private var scheduler: Scheduler
  private var workers: [WorkerState] = []
  private var jobs: [Int: JobState] = [:]
  private var probes: [Int: ProbeState] = [:]
  private var firstUser: UInt32?
  /// Once a second user has come, one more worker stands by, so that one user's slow work cannot shut out the next.
  private var needsSpareWorker = false
  private var launches = 0
  private var failedStarts = 0
  private var nextStart = 0.0
  private var isStopped = false
  /// The time of the event that is being handled, and what it has led to so far.
  private var now = 0.0
  private var actions: [Action] = []

  init(_ options: Engine.Options) {
    self.options = options
    scheduler = Scheduler(workers: options.workers)
  }

  /// The workers that are starting or working, at which the driver should look now and then.
  var busyWorkers: [Int] { workers.filter { $0.activity != .idle }.map(\.number) }

  /// Whether nothing would come of time passing.
  var isAtRest: Bool { workers.count >= wantedWorkers && workers.allSatisfy { $0.activity == .idle } }

  mutating func handle(_ event: Event, at time: Double) -> [Action] {
    now = time
    switch event {
    case .jobAdded(let number, let job): add(job, as: number)
    case .probeAdded(let number, let user, let files, let subject):
      add(ProbeState(user: user, files: files, subject: subject), as: number)
    case .jobCancelled(let number): end(job: number, as: .cancelled)
    case .sinkReported(let number, let report): handle(report, ofJob: number)
    case .workerReplied(let number, let reply):
      if let index = index(ofWorker: number) { handle(reply, ofWorkerAt: index) }
    case .workerEnded(let number, let exit):
      if let index = index(ofWorker: number) { replace(workerAt: index, after: .died(reason: "it ended with \(exit)")) }
    case .launchFailed(let number, let problem):
      workers.removeAll { $0.number == number }
      noteFailedStart(problem, isCertain: true)
    case .workerMeasured(let number, let usage):
      if let index = index(ofWorker: number), let loss = judge(workerAt: index, by: usage) {
        replace(workerAt: index, after: loss)
      }
    case .fontsChanged:
      for index in workers.indices { workers[index].needsReplacing = true }
    case .caughtUp:
      retireFlaggedWorkers()
      while assignNextRun() {}
      makeWayForUrgentWork()
      launchWorkers()
    case .stopRequested: stop()
    }
    return exchange(&actions, with: [])
  }

  private func index(ofWorker number: Int) -> Int? { workers.firstIndex { $0.number == number } }

  // MARK: Jobs and probes

  private mutating func add(_ job: JobState, as number: Int) {
    jobs[number] = job
    schedule(number, job.demand)
    if isStopped { end(job: number, as: .cancelled) } else { finishIfOver(job: number) }
  }

  private mutating func add(_ probe: ProbeState, as number: Int) {
    probes[number] = probe
    var demand = Scheduler.Demand(frames: RangeSet(0..<1), pixels: 0)
    demand.isUrgent = true
    demand.user = probe.user
    schedule(number, demand)
    if isStopped { finish(probe: number, with: .failure(.engineStopping)) }
  }

  private mutating func schedule(_ number: Int, _ demand: Scheduler.Demand) {
    scheduler.add(number, demand)
    firstUser = firstUser ?? demand.user
    if demand.user != firstUser { needsSpareWorker = true }
  }

  private mutating func handle(_ report: SinkEvent, ofJob number: Int) {
    guard jobs[number] != nil else { return }
    switch report {
    case .hasRoom(let limit): scheduler.allow(number, framesBefore: limit)
    case .grew(let bytes): note(0..<0, bytes: bytes, ofJob: number)
    case .computed(let seconds): scheduler.correctShares(of: number, by: seconds)
    case .failed(let problem): end(job: number, as: .failed(problem))
    case .drained:
      jobs[number]?.isDrained = true
      finishIfOver(job: number)
    }
  }

  private mutating func note(_ frames: Range<Int>, bytes: Int, ofJob number: Int) {
    jobs[number]?.undrawn.remove(contentsOf: frames)
    guard let job = jobs[number], !frames.isEmpty || bytes > 0 else { return }
    actions.append(.report(job: number, frames: frames, bytes: bytes, readyBefore: job.firstUndrawn))
  }

  /// Ends a job early, as soon as no worker is writing its frames. The first outcome counts.
  private mutating func end(job number: Int, as outcome: Outcome) {
    if jobs[number]?.outcome == nil { jobs[number]?.outcome = outcome }
    scheduler.remove(number)
    for index in workers.indices where workers[index].run?.job == number { stopAfterFrame(workerAt: index) }
    finishIfOver(job: number)
  }

  private mutating func finishIfOver(job number: Int) {
    guard let job = jobs[number], job.outcome != nil || job.isComplete else { return }
    guard !workers.contains(where: { $0.run?.job == number }) else { return }
    jobs[number] = nil
    scheduler.remove(number)
    for index in workers.indices where workers[index].loaded.contains(number) {
      workers[index].loaded.removeAll { $0 == number }
      workers[index].nextFrames[number] = nil
      actions.append(.send(.forget(job: number), worker: workers[index].number))
    }
    actions.append(.finishJob(number, job.outcome ?? .done))
  }

  private mutating func finish(probe number: Int, with result: Result<ProbeResult, Problem>) {
    probes[number] = nil
    scheduler.remove(number)
    actions.append(.finishProbe(number, result))
  }

  private mutating func failProbes(with problem: Problem) {
    for number in probes.keys.sorted() { finish(probe: number, with: .failure(problem)) }
  }

  private mutating func stop() {
    isStopped = true
    // All are killed first, so that they die side by side.
    for worker in workers { actions.append(.kill(worker: worker.number)) }
    for worker in exchange(&workers, with: []) {
      actions.append(.remove(worker: worker.number, reason: nil))
      if let run = worker.run { actions.append(.clearLeftovers(job: run.job, frames: run.frames)) }
    }
    failProbes(with: .engineStopping)
    for number in jobs.keys.sorted() { end(job: number, as: .cancelled) }
  }

  // MARK: Handing out work

  /// False when no idle worker has anything to do.
  private mutating func assignNextRun() -> Bool {
    guard workers.contains(where: { $0.activity == .idle }) else { return false }
    let started = workers.indices.filter { workers[$0].activity != .starting }
    let seats = started.map { workers[$0].seat(at: now) }
    guard let run = scheduler.next(for: seats) else { return false }
    let index = started[run.seat]
    if let probe = probes[run.job] {
      workers[index].begin(.probing(run), for: probe.user, at: now)
      actions.append(.sendProbe(run.job, worker: workers[index].number))
    } else if let job = jobs[run.job] {
      assign(run, of: job, toWorkerAt: index)
    }
    return true
  }

  private mutating func assign(_ run: Scheduler.Run, of job: JobState, toWorkerAt index: Int) {
    if let family = job.demand.family, family.hasLargeImages { workers[index].noteCachedImages(family.number, at: now) }
    load(job: run.job, intoWorkerAt: index)
    if job.demand.decoding != nil { workers[index].nextFrames[run.job] = run.frames.upperBound }
    workers[index].begin(.drawing(run), for: job.demand.user, at: now)
    actions.append(.send(.run(job: run.job, frames: run.frames), worker: workers[index].number))
    guard !job.hasBegun else { return }
    jobs[run.job]?.hasBegun = true
    actions.append(.beginJob(run.job))
  }

  private mutating func load(job number: Int, intoWorkerAt index: Int) {
    let worker = workers[index].number
    if let place = workers[index].loaded.firstIndex(of: number) {
      workers[index].loaded.remove(at: place)
    } else {
      if workers[index].loaded.count >= Self.mostLoadedJobs {
        let oldest = workers[index].loaded.removeFirst()
        workers[index].nextFrames[oldest] = nil
        actions.append(.send(.forget(job: oldest), worker: worker))
      }
      actions.append(.sendJob(number, worker: worker))
    }
    workers[index].loaded.append(number)
  }

  /// Ends runs early, so that urgent work gets a worker. It stops the runs of that work's user, or all runs if that
  /// user has none.
  private mutating func makeWayForUrgentWork() {
    for user in scheduler.usersWithUrgentWork {
      let own = workers.indices.filter { workers[$0].user == user }
      for index in own.isEmpty ? Array(workers.indices) : own { stopAfterFrame(workerAt: index) }
    }
  }

  private mutating func stopAfterFrame(workerAt index: Int) {
    guard workers[index].run != nil, workers[index].askedToStop == nil else { return }
    workers[index].askedToStop = now
    actions.append(.send(.stop, worker: workers[index].number))
  }

  // MARK: Replies

  private mutating func handle(_ reply: Reply, ofWorkerAt index: Int) {
    let worker = workers[index]
    switch (reply, worker.activity) {
    case (.ready(let capabilities), .starting) where capabilities.version != flipdVersion:
      let message = "flipd-worker is now version \(capabilities.version)"
      workers[index].complaint = Problem(.unavailable, message, remedy: "restart flipd")
      actions.append(.kill(worker: worker.number))
    case (.ready(let capabilities), .starting):
      failedStarts = 0
      vitals.capabilities = capabilities
      vitals.failure = nil
      workers[index].begin(.idle, at: now)
    case (.failed(let problem), .starting):
      workers[index].complaint = problem
    case (.worn, _):
      workers[index].needsReplacing = true
    case (.probed(let result), .probing(let run)):
      scheduler.record(run.job, frames: 1, seconds: now - worker.began)
      workers[index].begin(.idle, at: now)
      finish(probe: run.job, with: .success(result))
    case (.progress(frames: 0, _, isLast: false), .drawing):
      workers[index].watchdog.noteSignOfLife(at: now)
    case (.progress(let count, let bytes, let isLast), .drawing(var run)):
      let drawn = run.frames.prefix(count)
      run.frames.removeFirst(drawn.count)
      scheduler.record(run.job, frames: drawn.count, seconds: now - worker.began, includesDecoding: worker.isDecoding)
      workers[index].isDecoding = false
      vitals.framesDrawn += drawn.count
      if isLast {
        workers[index].nextFrames[run.job]? -= run.frames.count
        scheduler.putBack(run)
        workers[index].begin(.idle, at: now)
      } else {
        workers[index].begin(.drawing(run), for: worker.user, at: now)
      }
      note(drawn, bytes: bytes, ofJob: run.job)
      finishIfOver(job: run.job)
    case (.failed(let problem), .drawing(let run)):
      workers[index].begin(.idle, at: now)
      end(job: run.job, as: .failed(problem))
    default:
      // A worker that works correctly sends no other reply in this state.
      actions.append(.kill(worker: worker.number))
    }
  }

  // MARK: Starting workers

  private var wantedWorkers: Int {
    if isStopped { return 0 }
    if options.isResident || !jobs.isEmpty { return options.workers + (needsSpareWorker ? 1 : 0) }
    // Whoever waits for the first worker has to learn either that it runs, or that none will.
    if options.startsAtOnce, vitals.failure == nil { return options.workers }
    return probes.isEmpty ? 0 : 1
  }

  private mutating func launchWorkers() {
    while workers.count < wantedWorkers, now >= nextStart {
      launches += 1
      workers.append(WorkerState(number: launches, at: now))
      actions.append(.launch(worker: launches))
    }
  }

  private mutating func noteFailedStart(_ problem: Problem, isCertain: Bool) {
    failedStarts += 1
    nextStart = now + min(Self.firstPauseSeconds * Double(failedStarts * failedStarts), Self.longestPauseSeconds)
    let willLast = isCertain || failedStarts > Self.mostFailedStarts || vitals.failure != nil
    guard willLast, workers.allSatisfy({ $0.activity == .starting }) else { return }
    if vitals.failure == nil { actions.append(.log("no worker starts: \(problem.detail)")) }
    vitals.failure = problem
    failProbes(with: problem)
    // A daemon's jobs have been accepted, so they wait for the operator to put things right.
    for (number, job) in jobs where job.demand.isUrgent || !options.isResident {
      end(job: number, as: .failed(problem))
    }
  }

  // MARK: Replacing workers

  private mutating func retireFlaggedWorkers() {
    for worker in workers where worker.needsReplacing && worker.activity == .idle {
      workers.removeAll { $0.number == worker.number }
      actions.append(.remove(worker: worker.number, reason: nil))
    }
  }

  /// Nil when the worker may go on.
  private mutating func judge(workerAt index: Int, by usage: Watchdog.Usage) -> Loss? {
    let worker = workers[index]
    let duty: Watchdog.Duty
    switch worker.activity {
    case .idle:
      return nil
    case .starting:
      return now - worker.began > Self.startSeconds ? .died(reason: "it did not start") : nil
    case .probing(let run):
      duty = .probing(files: probes[run.job]?.files ?? 1)
    case .drawing(let run):
      if jobs[run.job]?.outcome != nil, let asked = worker.askedToStop, now - asked > Self.graceSeconds {
        return .died(reason: "its job was cancelled")
      }
      duty = .drawing
    }
    switch workers[index].watchdog.judge(usage, doing: duty, under: options.limits, at: now) {
    case nil: return nil
    case .hung: return .died(reason: "it hung")
    case .tooSlow: return .overran(.frameSeconds, how: "takes too long")
    case .tooLarge(let bytes): return .overran(.workerMemory, how: "needs \(bytes) bytes of memory or more")
    }
  }

  /// Removes a worker, and gives its work to another or fails it. The next `caughtUp` starts a new worker.
  private mutating func replace(workerAt index: Int, after loss: Loss) {
    let worker = workers.remove(at: index)
    vitals.workersReplaced += 1
    switch worker.activity {
    case .idle:
      actions.append(.remove(worker: worker.number, reason: reason(for: loss, on: "")))
    case .starting:
      // Only the first failure is logged, and only if another worker runs. Otherwise `noteFailedStart` logs one line
      // for them all.
      let isNews = failedStarts == 0 && workers.contains { $0.activity != .starting }
      actions.append(.remove(worker: worker.number, reason: isNews ? reason(for: loss, on: "") : nil))
      let unexplained = Problem(.unavailable, "flipd-worker does not start: \(reason(for: loss, on: ""))")
      noteFailedStart(worker.complaint ?? unexplained, isCertain: worker.complaint != nil)
    case .probing(let run):
      let subject = probes[run.job]?.subject ?? ""
      actions.append(.remove(worker: worker.number, reason: reason(for: loss, on: subject)))
      probes[run.job]?.deaths += 1
      if let problem = problem(after: loss, on: subject, deaths: probes[run.job]?.deaths ?? 0, code: .badInput) {
        finish(probe: run.job, with: .failure(problem))
      } else {
        scheduler.putBack(run)
      }
    case .drawing(let run):
      let frame = run.frames.lowerBound
      let subject = "frame \((jobs[run.job]?.firstNumber ?? 0) + frame)"
      actions.append(.remove(worker: worker.number, reason: reason(for: loss, on: subject)))
      actions.append(.clearLeftovers(job: run.job, frames: run.frames))
      jobs[run.job]?.deaths[frame, default: 0] += 1
      let deaths = jobs[run.job]?.deaths[frame] ?? 0
      if let problem = problem(after: loss, on: subject, deaths: deaths, code: .workerCrashed) {
        end(job: run.job, as: .failed(problem))
      } else {
        scheduler.putBack(run, afterDeath: true)
        finishIfOver(job: run.job)
      }
    }
  }

  /// `subject` names what the worker was working on.
  private func reason(for loss: Loss, on subject: String) -> String {
    switch loss {
    case .overran(_, let how): "\(subject) \(how)"
    case .died(let reason): reason
    }
  }

  /// Why the work fails. Nil when it is to be tried again.
  private func problem(after loss: Loss, on subject: String, deaths: Int, code: Problem.Code) -> Problem? {
    switch loss {
    case .overran(let limit, _):
      return Problem(.limitExceeded, options.limits.complaint(reason(for: loss, on: subject), past: limit))
    case .died(let reason):
      guard deaths >= Self.mostDeaths else { return nil }
      return Problem(code, "\(subject) has killed \(deaths) workers (the last: \(reason))")
    }
  }
}

extension Problem {
  fileprivate static let engineStopping = Problem(.unavailable, "flipd is stopping", remedy: "try again")
}
