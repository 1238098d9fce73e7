import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Renders prepared jobs on a pool of worker processes. `render`, `batch`, `preview` and `serve` all use one.
///
/// Any thread may call it. The pool itself belongs to one thread, the engine's, which runs a `PoolDriver` and never
/// waits for a job. Other threads reach it only by `post`, which queues a closure and rings the doorbell. The waiting
/// is done by a `JobRun`: on the caller's thread for `render`, and on a spare thread for `start`.
package final class Engine: Sendable {
  /// How an engine is set up.
  package struct Options: Sendable {
    package var workers: Int
    package var limits: Limits
    /// Set for a daemon, whose workers run even with no job, and compile their shaders as they start.
    package var isResident = false
    /// Starts all workers before there is a job, to be ready sooner.
    package var startsAtOnce = false
    /// An empty file, in which the workers keep for one another the slides that are slow to decode.
    package var decodedPictures: Descriptor?
    /// Takes a line for the operator whenever a worker is replaced or cannot start.
    package var log: @Sendable (String) -> Void = { _ in }

    package init(workers: Int, limits: Limits) {
      self.workers = workers
      self.limits = limits
    }
  }

  /// How the workers are doing.
  package struct Vitals: Sendable {
    /// Nil until a worker has started.
    package var capabilities: Capabilities?
    /// Why workers do not start.
    package var failure: Problem?
    package var framesDrawn = 0
    package var workersReplaced = 0
  }

  /// What the engine's thread shares with the others.
  private struct Inbox {
    var commands: [@Sendable (PoolDriver) -> Void] = []
    var lastNumber = 0
    var lastTurn = Host.now
    /// The jobs that have not ended, by id.
    var runs: [String: JobRun] = [:]
  }

  /// How long `stop` waits for the workers to die, and then for the jobs to clear up.
  private static let killingSeconds = 3.0
  private static let clearingSeconds = 1.0

  package let workers: Int
  package let limits: Limits
  package let videoGroups: VideoGroups
  let isResident: Bool
  let fonts = FontWatch()
  private let latestVitals = Monitor(Vitals())
  private let inbox = Monitor(Inbox())
  private let doorbell: Doorbell
  private let threads = SpareThreads()

  /// Starts the engine's thread. Throws only when the process has run out of descriptors.
  package init(_ options: Options) throws {
    workers = options.workers
    limits = options.limits
    isResident = options.isResident
    videoGroups = VideoGroups(workers: options.workers, limits: options.limits)
    doorbell = try Doorbell()
    WorkerProcess.prepareEnvironment()
    // Workers die with the thread that starts them, so this one lasts as long as the process.
    Thread { [self] in
      let driver = PoolDriver(options, vitals: latestVitals)
      while true {
        for command in takeCommands() { command(driver) }
        driver.turn(doorbell: doorbell)
      }
    }
  }

  package var vitals: Vitals { latestVitals.value }

  /// When the engine's thread last went through its loop. It does so every few seconds at least, unless it is stuck.
  package var lastTurn: Double { inbox.withLock { $0.lastTurn } }

  /// Waits for the first worker. Throws when none starts.
  package func capabilities() throws(Problem) -> Capabilities {
    let result = latestVitals.wait { vitals -> Result<Capabilities, Problem>? in
      if let capabilities = vitals.capabilities { return .success(capabilities) }
      return vitals.failure.map { .failure($0) }
    }
    return try result.get()
  }

  /// Runs a command on the engine's thread.
  func post(_ command: @escaping @Sendable (PoolDriver) -> Void) {
    let isFirst = inbox.withLock { inbox in
      inbox.commands.append(command)
      return inbox.commands.count == 1
    }
    // The thread takes all commands at once, so only the first has to wake it.
    if isFirst { doorbell.ring() }
  }

  private func takeCommands() -> [@Sendable (PoolDriver) -> Void] {
    inbox.withLock { inbox in
      inbox.lastTurn = Host.now
      return exchange(&inbox.commands, with: [])
    }
  }

  /// A number by which the pool knows a job or a probe.
  func newNumber() -> Int {
    inbox.withLock { inbox in
      inbox.lastNumber += 1
      return inbox.lastNumber
    }
  }

  /// Waits for a worker to look at some files, which goes ahead of the user's next frame.
  /// Throws when no worker starts, when the files keep killing workers, and when the engine stops.
  package func probe(_ probe: Probe, for user: UInt32 = 0) throws(Problem) -> ProbeResult {
    let pending = PendingProbe(number: newNumber(), user: user, request: probe)
    post { $0.add(pending) }
    return try pending.result.wait().get()
  }

  /// Starts a job. Its last event is always `ended`.
  package func start(_ order: RenderOrder, observe: @escaping @Sendable (RenderEvent) -> Void) {
    let run = register(order, observe: observe)
    threads.run { [self] in finish(run) }
  }

  /// Runs one job to its end. The status says whether it failed.
  package func render(_ order: RenderOrder, progress: @escaping @Sendable (_ framesDone: Int) -> Void = { _ in })
    -> JobStatus
  {
    let began = Host.now
    var first = order.job.status(id: order.id)
    first.createdAt = Timestamp.now
    let state = Monitor((status: first, done: RangeSet<Int>()))
    let run = register(order) { event in
      let framesDone = state.withLock { state in
        switch event {
        case .started: state.status.startedAt = state.status.startedAt ?? Timestamp.now
        case .drew(let frames, _, _):
          state.done.insert(contentsOf: frames)
          state.status.framesDone = state.done.count
        case .wrote(let outputs): state.status.note(outputs)
        case .ended(let outcome): state.status.end(as: outcome)
        }
        return state.done.count
      }
      progress(framesDone)
    }
    finish(run)
    var status = state.value.status
    status.note(seconds: Host.now - began)
    status.endedAt = Timestamp.now
    return status
  }

  private func register(_ order: RenderOrder, observe: @escaping @Sendable (RenderEvent) -> Void) -> JobRun {
    let run = JobRun(order, on: self, observe: observe)
    inbox.withLock { $0.runs[order.id] = run }
    return run
  }

  private func finish(_ run: JobRun) {
    run.run()
    inbox.withLock { inbox in
      if inbox.runs[run.order.id] === run { inbox.runs[run.order.id] = nil }
    }
  }

  /// Has a job end with this outcome, and does not wait for that. It does nothing to a job that is not running.
  package func cancel(_ id: String, as outcome: Outcome = .cancelled) {
    inbox.withLock { $0.runs[id] }?.stop(as: outcome)
  }

  /// Kills the workers, and cancels every job, even a later one. It waits a little for the jobs to clear up.
  package func stop() {
    let stopped = Promise<Void>()
    post { driver in
      driver.tell(.stopRequested)
      stopped.fulfil(())
    }
    videoGroups.stop()
    _ = stopped.wait(seconds: Self.killingSeconds)
    _ = inbox.wait(seconds: Self.clearingSeconds) { $0.runs.isEmpty ? () : nil }
  }
}
