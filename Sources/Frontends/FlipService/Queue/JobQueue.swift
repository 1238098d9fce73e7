import FlipEngine
import FlipProtocol

/// Takes jobs from their acceptance to their end. Only those that have not ended are in memory.
///
/// A client's cancel, the engine's progress, the journal's answers and the daemon's stop can come in any order. So the
/// rules are in this value, which takes events and returns actions, and can be tested with no thread, clock or file.
/// `QueueDriver` calls it under one lock, from whichever thread has the event, and performs the actions. An `Order` is
/// whatever the driver needs to start a job. The queue only hands it back.
struct JobQueue<Order: Sendable>: Sendable {
  /// How often a running job's progress goes to the journal.
  static var saveSeconds: Double { 0.25 }

  /// Uploads and single frames count here too, through an `QuotaReservation`.
  var quotas: Quotas
  private(set) var jobs: [String: QueuedJob] = [:]
  /// How many jobs have ended in each way since the daemon started.
  private(set) var endings: [JobStatus.State: Int] = [:]
  private var lanes: Lanes
  private var isStopping = false
  private let timestamp: @Sendable () -> String

  /// `timestamp` gives the time of day for a status. Nothing is decided by it.
  init(quotas: Quotas, lanes: Lanes, timestamp: @escaping @Sendable () -> String) {
    self.timestamp = timestamp
    self.quotas = quotas
    self.lanes = lanes
  }

  // MARK: Coming and going

  /// Takes a job that has just been checked, and is on its way to the journal. Throws when there is no room for it.
  ///
  /// Only a job that the journal knows clears away its temporary files after a crash. So a job that may make one, to
  /// replace an older file, does not start before it is `recorded`.
  mutating func admit(_ record: JobRecord, _ order: Order, replacesFiles: Bool, at now: Double) throws(Problem)
    -> [Action]
  {
    guard !isStopping else { throw .stopping }
    try quotas.check(record.owner, storing: record.storedBytes)
    quotas.count(record.owner, bytes: record.storedBytes)
    return enter(record, at: now) { job in
      job.phase = replacesFiles ? .recording(order) : .starting
      return replacesFiles ? [] : [.chore(.start(id: record.id, order))]
    }
  }

  /// Takes a job that an earlier daemon accepted, whose bytes are in the quotas already.
  mutating func restore(_ record: JobRecord, at now: Double) -> [Action] {
    enter(record, at: now) { job in
      job.phase = .checking
      return [.chore(.check(record, afterPause: false))]
    }
  }

  /// `begin` is called if the job's lane has room.
  private mutating func enter(_ record: JobRecord, at now: Double, begin: (inout QueuedJob) -> [Action]) -> [Action] {
    let lane = Lanes.Lane(owner: record.owner, work: record.terms.work)
    var job = QueuedJob(lane: lane, phase: .waiting, record: record, lastSaved: now)
    quotas.count(record.owner, jobs: 1)
    let actions = lanes.enter(record.id, lane) ? begin(&job) : []
    jobs[record.id] = job
    return [.show(job)] + actions
  }

  /// Gives back the room of a job that has ended, and that the journal has deleted.
  mutating func forget(_ record: JobRecord) -> [Action] {
    quotas.count(record.owner, bytes: -record.storedBytes)
    return jobs.removeValue(forKey: record.id) == nil ? [] : [.drop(id: record.id)]
  }

  /// From now on, no job is admitted or started, and one that the engine cancels is kept for the next daemon.
  mutating func beginStopping() { isStopping = true }

  /// Called once the engine has stopped. Records how far each job has come.
  mutating func finishStopping(at now: Double) -> [Action] {
    jobs.flatMap { id, job -> [Action] in
      switch job.phase {
      case .waiting, .recording, .checking: [.abandon(id: id)]
      case .starting, .inEngine, .interrupted: [.saveProgress(job.record(at: now)), .abandon(id: id)]
      case .measuring, .saving, .unsaved: []
      }
    }
  }

  // MARK: Events

  /// An event that comes too late for its job is ignored, as when a client's cancel crosses the job's end.
  mutating func handle(_ event: Event, of id: String, at now: Double) -> [Action] {
    guard var job = jobs.removeValue(forKey: id) else { return [] }
    let actions = handle(event, of: &job, at: now)
    if case .endSaved = event { return actions + [.drop(id: id)] }
    jobs[id] = job
    return actions
  }

  private mutating func handle(_ event: Event, of job: inout QueuedJob, at now: Double) -> [Action] {
    let id = job.record.id
    switch (event, job.phase) {
    case (.recorded, .recording(let order)):
      return start(&job, order)

    case (.checked, .checking) where job.isCancelled, (.checkFailed, .checking) where job.isCancelled:
      return end(&job, as: .cancelled, at: now)
    case (.checked(let order, let found), .checking):
      job.record.progress.stamps = found.stamps
      job.record.status.outputs = found.outputs
      job.record.framesDone = found.framesDone
      return [.show(job)] + start(&job, order)
    case (.checkFailed(let problem), .checking):
      // The job was accepted, so it waits for workers that do not start, or for the next daemon.
      if problem.code == .unavailable { return check(&job, afterPause: true) }
      return end(&job, as: .failed(problem), at: now)

    case (.enteredEngine, .starting):
      job.phase = .inEngine
      return job.isCancelled ? [.stopInEngine(id: id, .cancelled)] : []
    case (.beganDrawing, .starting), (.beganDrawing, .inEngine):
      job.began = job.began ?? now - job.record.status.seconds
      job.record.status.state = .running
      job.record.status.startedAt = job.record.status.startedAt ?? timestamp()
      return [.show(job)]
    case (.drew(let frames, let bytes), .starting), (.drew(let frames, let bytes), .inEngine):
      return note(frames, spooling: bytes, of: &job, at: now)
    case (.wrote(let outputs), .starting), (.wrote(let outputs), .inEngine):
      job.record.status.note(outputs)
      job.record.framesDone = RangeSet(0..<job.record.status.frameCount)
      return []
    case (.leftEngine(let outcome), .starting), (.leftEngine(let outcome), .inEngine):
      // The engine cancels every job when the daemon stops. That ends only those that a client has cancelled.
      guard outcome == .cancelled, isStopping, !job.isCancelled else { return end(&job, as: outcome, at: now) }
      job.phase = .interrupted
      return []

    case (.spoolMeasured(let bytes), .measuring(let outcome, let isEmptied)):
      return settleSpool(of: &job, holding: bytes, outcome: outcome, isEmptied: isEmptied, at: now)
    case (.endSaved, .saving(let record)):
      return showEnd(record, of: &job)
    case (.endNotSaved, .saving(let record)):
      job.phase = .unsaved
      return showEnd(record, of: &job) + [.chore(.saveEndLater(record))]
    case (.endNotSaved, .unsaved):
      return [.chore(.saveEndLater(job.record))]

    case (.cancelRequested, _):
      return cancel(&job, at: now)
    default:
      return []
    }
  }

  // MARK: Running

  private func check(_ job: inout QueuedJob, afterPause: Bool) -> [Action] {
    job.phase = isStopping ? .interrupted : .checking
    return isStopping ? [] : [.chore(.check(job.record, afterPause: afterPause))]
  }

  private func start(_ job: inout QueuedJob, _ order: Order) -> [Action] {
    job.phase = isStopping ? .interrupted : .starting
    return isStopping ? [] : [.chore(.start(id: job.record.id, order))]
  }

  private mutating func note(_ frames: Range<Int>, spooling bytes: Int, of job: inout QueuedJob, at now: Double)
    -> [Action]
  {
    var actions: [Action] = []
    store(bytes, for: &job)
    if let quotaFailure = job.quotaFailure { actions.append(.stopInEngine(id: job.record.id, .failed(quotaFailure))) }
    job.record.framesDone.insert(contentsOf: frames)
    if now - job.lastSaved >= Self.saveSeconds {
      job.lastSaved = now
      actions.append(.saveProgress(job.record(at: now)))
    }
    return actions + [.show(job)]
  }

  private mutating func store(_ bytes: Int, for job: inout QueuedJob) {
    job.record.storedBytes += bytes
    let quotaFailure = quotas.count(job.record.owner, bytes: bytes)
    job.quotaFailure = job.quotaFailure ?? quotaFailure
  }

  // MARK: Ending

  private mutating func cancel(_ job: inout QueuedJob, at now: Double) -> [Action] {
    job.isCancelled = true
    switch job.phase {
    case .waiting, .recording, .interrupted: return end(&job, as: .cancelled, at: now)
    case .inEngine: return [.stopInEngine(id: job.record.id, .cancelled)]
    // A chore is under way, whose answer finds the job cancelled.
    case .checking, .starting: return []
    case .measuring, .saving, .unsaved: return []
    }
  }

  private mutating func end(_ job: inout QueuedJob, as outcome: Outcome, at now: Double) -> [Action] {
    let handover = leaveLane(job)
    guard job.record.usesSpool else { return saveEnd(of: &job, as: outcome, at: now) + handover }
    job.phase = .measuring(outcome, isEmptied: false)
    return handover + [.chore(.measureSpool(id: job.record.id, emptyingFirst: false))]
  }

  /// Returns what starts the job that takes its place, if one does.
  private mutating func leaveLane(_ job: QueuedJob) -> [Action] {
    if case .waiting = job.phase {
      lanes.withdraw(job.record.id, job.lane)
      return []
    }
    guard let id = lanes.leave(job.lane), var next = jobs[id] else { return [] }
    defer { jobs[id] = next }
    return check(&next, afterPause: false)
  }

  /// Counts what an ended job really keeps in the spool. One that has passed a limit keeps nothing.
  private mutating func settleSpool(
    of job: inout QueuedJob, holding bytes: Int, outcome: Outcome, isEmptied: Bool, at now: Double
  ) -> [Action] {
    let kept = job.record.terms.textBytes + bytes
    store(kept - job.record.storedBytes, for: &job)
    var outcome = outcome
    // When the last frames pass the limit, the engine is done before it can be stopped.
    if let quotaFailure = job.quotaFailure, outcome == .done { outcome = .failed(quotaFailure) }
    if case .failed(let problem) = outcome, problem.code == .limitExceeded, !isEmptied {
      job.phase = .measuring(outcome, isEmptied: true)
      return [.chore(.measureSpool(id: job.record.id, emptyingFirst: true))]
    }
    return saveEnd(of: &job, as: outcome, at: now)
  }

  private func saveEnd(of job: inout QueuedJob, as outcome: Outcome, at now: Double) -> [Action] {
    var record = job.record(at: now)
    record.status.end(as: outcome)
    record.status.endedAt = timestamp()
    job.phase = .saving(record)
    return [.saveEnd(record)]
  }

  /// The counts change in the same step, so that a client that sees the end also finds its room in the queue.
  private mutating func showEnd(_ record: JobRecord, of job: inout QueuedJob) -> [Action] {
    quotas.count(record.owner, jobs: -1)
    endings[record.status.state, default: 0] += 1
    job.record = record
    return [.show(job)]
  }
}
