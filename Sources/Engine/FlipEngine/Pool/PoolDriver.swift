import FlipProtocol
import FlipWire
import Posix

/// Connects a `Pool` to real processes: it turns workers' replies, exits and use of resources into events, and performs
/// the actions that come back.
///
/// It owns what the pool knows only by number: processes, sockets, sinks and promises. Only the engine's thread uses
/// it, so it has no lock. Other threads go through `Engine.post`, and read the counts from `vitals`.
final class PoolDriver {
  /// How often busy workers are measured, and the longest wait when none is busy.
  private static let lookSeconds = 0.05
  private static let restSeconds = 2.0

  private let options: Engine.Options
  private let vitals: Monitor<Engine.Vitals>
  private var pool: Pool
  private var workers: [Int: WorkerProcess] = [:]
  private var jobs: [Int: ActiveJob] = [:]
  private var probes: [Int: PendingProbe] = [:]
  private var lastLook = 0.0

  init(_ options: Engine.Options, vitals: Monitor<Engine.Vitals>) {
    self.options = options
    self.vitals = vitals
    pool = Pool(options)
  }

  func add(_ job: ActiveJob) {
    jobs[job.number] = job
    tell(.jobAdded(job.number, job.poolState))
  }

  func add(_ probe: PendingProbe) {
    probes[probe.number] = probe
    tell(.probeAdded(probe.number, user: probe.user, files: probe.request.items.count, subject: probe.request.subject))
  }

  /// `piece` is the file that came with a worker's reply.
  func tell(_ event: Pool.Event, piece: Descriptor? = nil) {
    let actions = pool.handle(event, at: Host.now)
    // The counts go out first, so that whoever learns of a job's end finds its frames in them.
    vitals.withLock { $0 = pool.vitals }
    for action in actions { perform(action, piece: piece) }
  }

  /// Hands out work, and then waits for a worker or for `doorbell`.
  func turn(doorbell: Doorbell) {
    tell(.caughtUp)
    let polled = Array(workers)
    let descriptors = polled.map(\.value.channel.socket) + [doorbell.descriptor]
    let ready = Descriptor.waitForInput(descriptors, seconds: pool.isAtRest ? Self.restSeconds : Self.lookSeconds)
    if ready.last == true { doorbell.silence() }
    for (worker, isReady) in zip(polled, ready) where isReady { listen(to: worker.value, number: worker.key) }
    if Host.now - lastLook >= Self.lookSeconds { lookAtWorkers() }
  }

  private func listen(to worker: WorkerProcess, number: Int) {
    do {
      while let parcel = try worker.channel.receive(waiting: false) {
        tell(.workerReplied(number, parcel.message), piece: parcel.file)
        // After a run's last reply a worker is silent, so asking again would only cost a system call.
        if case .progress(_, _, isLast: true) = parcel.message { return }
      }
    } catch {
      worker.process.kill()
      tell(.workerEnded(number, exit: "\(worker.process.wait())"))
    }
  }

  private func lookAtWorkers() {
    lastLook = Host.now
    let mayHaveDecoders = !probes.isEmpty || jobs.values.contains(where: \.work.setup.hasClips)
    for number in pool.busyWorkers {
      guard let worker = workers[number] else { continue }
      tell(.workerMeasured(number, Watchdog.Usage(of: worker.process, withDecoders: mayHaveDecoders)))
    }
  }

  private func perform(_ action: Pool.Action, piece: Descriptor?) {
    switch action {
    case .launch(let number):
      launch(worker: number)
    case .kill(let number):
      workers[number]?.process.kill()
    case .remove(let number, let reason):
      guard let process = workers.removeValue(forKey: number)?.process else { return }
      process.kill()
      process.wait()
      if let reason { options.log("worker \(process.id) is replaced: \(reason)") }
    case .send(let request, let worker):
      workers[worker]?.send(request)
    case .sendJob(let number, let worker):
      guard let job = jobs[number] else { return }
      workers[worker]?.send(.load(job: number, job.setup), body: job.work.text, file: job.sink.file)
    case .sendProbe(let number, let worker):
      if let probe = probes[number] { workers[worker]?.send(.probe(probe.request)) }
    case .beginJob(let number):
      jobs[number]?.begin()
    case .report(let number, let frames, let bytes, let readyBefore):
      jobs[number]?.note(frames, bytes: bytes, piece: piece, readyBefore: readyBefore)
    case .clearLeftovers(let number, let frames):
      jobs[number]?.clearLeftovers(of: frames)
    case .finishJob(let number, let outcome):
      jobs.removeValue(forKey: number)?.outcome.fulfil(outcome)
    case .finishProbe(let number, let result):
      probes.removeValue(forKey: number)?.result.fulfil(result)
    case .log(let line):
      options.log(line)
    }
  }

  private func launch(worker number: Int) {
    do {
      workers[number] = try WorkerProcess(warm: options.isResident, decodedPictures: options.decodedPictures)
    } catch {
      let problem = error as? Problem ?? Problem(.unavailable, "flipd-worker cannot be started: \(error)")
      tell(.launchFailed(worker: number, problem))
    }
  }
}
