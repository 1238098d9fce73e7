import FlipEngine
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Tells the `JobQueue` what clients, the engine and the journal do, and performs its actions.
///
/// It has no loop of its own. Connections' threads, the engine's threads, the journal's thread and the housekeeper all
/// call it, and one lock guards the queue. Quick actions are performed under that lock, which keeps them in order.
/// Chores are performed after it is released, and those that may take long get a thread.
final class QueueDriver: Sendable {
  typealias Queue = JobQueue<RenderOrder>

  private struct State {
    var queue: Queue
    var live: [String: LiveJob] = [:]
  }

  /// How long a job waits before it asks again for a worker that would not start, or for a journal that was full.
  private static let checkPauseSeconds = 0.5
  private static let savePauseSeconds = 2.0
  /// `waitForEnd` needs a timeout, so `cancel` waits this long again and again.
  private static let cancelWaitSeconds = 60.0

  let journal: Journal
  let stateFolder: StateFolder
  let spool: Spool
  let admission: AdmissionControl
  /// The paths of jobs that are out of the journal, and may still need a sync.
  let forgottenOutputs = Monitor<Set<String>>([])
  private let engine: Engine
  private let preparer: Preparer
  private let state: Monitor<State>
  /// Idempotency keys whose first request is not answered yet, with their owners.
  private let claimedKeys = Monitor<Set<String>>([])
  private let forgetting = Monitor(())

  /// Goes on with the jobs that the journal has not seen end.
  init(engine: Engine, preparer: Preparer, journal: Journal, stateFolder: StateFolder, isShared: Bool) throws {
    self.engine = engine
    self.preparer = preparer
    self.journal = journal
    self.stateFolder = stateFolder
    spool = try Spool(state: stateFolder.path)
    admission = AdmissionControl(workers: engine.workers, isShared: isShared)
    let quotas = Quotas(limits: engine.limits, isShared: isShared, storedBytes: try journal.storedBytesByOwner())
    let queue = Queue(quotas: quotas, lanes: Lanes(workers: engine.workers)) { Timestamp.now }
    state = Monitor(State(queue: queue))
    try spool.reportOrphans(of: journal)
    let unfinished = try journal.unfinished()
    for record in unfinished {
      journal.update(record)
      if record.isDamaged { Log.ending(of: record.status) } else { Log.resumption(of: record.status) }
    }
    change { queue in unfinished.filter { !$0.isDamaged }.flatMap { queue.restore($0, at: Host.now) } }
  }

  // MARK: Performing actions

  /// Changes the queue. Its quick actions are done under the lock, which keeps those of all threads in order.
  private func change(_ body: (inout Queue) throws -> [Queue.Action]) rethrows {
    var chores: [Queue.Chore] = []
    try state.withLock { state in
      for action in try body(&state.queue) {
        switch action {
        case .show(let job):
          if let live = state.live[job.record.id] { live.show(job) } else { state.live[job.record.id] = LiveJob(job) }
        case .drop(let id): state.live[id] = nil
        case .abandon(let id): state.live[id]?.abandon()
        case .saveProgress(let record): journal.update(record)
        case .saveEnd(let record): saveEnd(record)
        case .stopInEngine(let id, let outcome): engine.cancel(id, as: outcome)
        case .chore(let chore): chores.append(chore)
        }
      }
    }
    chores.forEach(perform)
  }

  private func tell(_ event: Queue.Event, of id: String) { change { $0.handle(event, of: id, at: Host.now) } }

  private func perform(_ chore: Queue.Chore) {
    switch chore {
    case .check(let record, let afterPause):
      // It has a thread of its own, since another user's job may be slow to check.
      Thread { [self] in
        if afterPause { Host.sleep(seconds: Self.checkPauseSeconds) }
        checkAgain(record)
      }
    case .start(let id, let order):
      start(order)
      tell(.enteredEngine, of: id)
    case .measureSpool(let id, let emptyingFirst):
      if emptyingFirst { spool.remove(id) }
      tell(.spoolMeasured(bytes: spool.bytes(of: id)), of: id)
    case .saveEndLater(let record):
      Thread { [self] in
        Host.sleep(seconds: Self.savePauseSeconds)
        journal.update(record) { [self] failure in tell(failure == nil ? .endSaved : .endNotSaved, of: record.id) }
      }
    }
  }

  private func saveEnd(_ record: JobRecord) {
    journal.update(record) { [self] failure in
      // The log is written first, so that a client that sees the end also finds it there.
      Log.ending(of: record.status)
      if let failure { Log.error("the end of job \(record.id) is not recorded yet: \(failure.detail)") }
      tell(failure == nil ? .endSaved : .endNotSaved, of: record.id)
    }
  }

  private func checkAgain(_ record: JobRecord) {
    do {
      let prepared = try admission.holdingText(of: record.terms.textBytes, for: record.owner) { _ in
        let request = try request(toRepeat: record)
        return try admission.checking(for: record.owner) { try preparer.prepare(request, depth: .resuming) }
      }
      guard prepared.outputs.count == record.status.outputs.count else { throw Problem.damagedRecord }
      var order = order(for: record, prepared)
      if record.progress.stamps == prepared.inputStamps { order.framesDone = order.stillWritten(record.framesDone) }
      let outputs = prepared.status(id: record.id).outputs
      let found = Queue.Resumption(stamps: prepared.inputStamps, outputs: outputs, framesDone: order.framesDone)
      tell(.checked(order, found), of: record.id)
    } catch {
      tell(.checkFailed(Problem(error)), of: record.id)
    }
  }

  /// An output with no path of its own goes to the spool.
  private func order(for record: JobRecord, _ prepared: PreparedJob) -> RenderOrder {
    RenderOrder(id: record.id, job: prepared) { output in
      guard output.pattern == nil, let pattern = try? spool.pattern(of: record, output: output.plan.index) else {
        return .ownPath
      }
      return .spool(pattern)
    }
  }

  private func start(_ order: RenderOrder) {
    // The size of a raw output was counted when the job was accepted.
    let growsInSpool = order.job.outputs.map { $0.pattern == nil && $0.plan.rawBytes == nil }
    engine.start(order) { [self, id = order.id] event in
      switch event {
      case .started: tell(.beganDrawing, of: id)
      case .drew(let frames, let output, let bytes):
        tell(.drew(frames, spooledBytes: growsInSpool[output] ? bytes : 0), of: id)
      case .wrote(let outputs): tell(.wrote(outputs), of: id)
      case .ended(let outcome): tell(.leftEngine(outcome), of: id)
      }
    }
  }

  // MARK: Accepting

  /// Runs `accept` unless the owner has sent a job with this key before, in which case it returns that job.
  func once(key: String?, owner: UInt32, accept: () throws -> JobStatus) throws -> JobStatus {
    guard let key else { return try accept() }
    let claim = "\(owner) \(key)"
    claimedKeys.wait { $0.insert(claim).inserted ? () : nil }
    defer { claimedKeys.withLock { $0.remove(claim) } }
    guard let first = try journal.record(owner: owner, idempotencyKey: key) else { return try accept() }
    return try record(first.id)?.status ?? first.status
  }

  /// Returns once the job is on the disk. It may start to run meanwhile.
  func accept(_ request: JobRequest, key: String?) throws -> JobStatus {
    let owner = request.user
    try withQuotas { try $0.check(owner, storing: 0) }
    try journal.checkInPlace()
    let prepared = try admission.checking(for: owner) { try preparer.prepare(request) }
    for output in prepared.outputs where output.pattern == nil {
      try stateFolder.checkRoom()
      try output.checkRoom(in: spool.open())
    }
    let record = JobRecord(prepared, id: Host.randomID(), key: key)
    let order = order(for: record, prepared)
    let replacesFiles = !prepared.replacesNothing
    let insertion = Promise<(job: LiveJob?, failure: Problem?)>()
    try change { queue in
      let actions = try queue.admit(record, order, replacesFiles: replacesFiles, at: Host.now)
      // Under the lock, so that the row is there before any change to it.
      journal.insert(record, text: prepared.text) { [self] failure in
        // A quick job may have ended by now, but it stays in memory until the journal has come to its end.
        insertion.fulfil((live(record.id), failure))
      }
      return actions
    }
    let (job, failure) = insertion.wait()
    if let failure {
      Log.refusal(failure)
      if let job { try? withdraw(job) }
      throw failure
    }
    do {
      try journal.checkInPlace()
    } catch {
      Log.refusal(error)
      try? delete(record.id)
      throw error
    }
    stateFolder.noteAcceptedJob()
    tell(.recorded, of: record.id)
    return job?.status ?? record.status
  }

  /// Undoes a job that the journal has refused, and that may have begun to draw. It has no row for `forget` to find.
  private func withdraw(_ job: LiveJob) throws {
    let id = job.record.id
    try cancel(id)
    spool.remove(id)
    change { $0.forget(job.record) }
  }

  // MARK: Asking

  /// Nil for a job that is only in the journal, or nowhere.
  func live(_ id: String) -> LiveJob? { state.withLock { $0.live[id] } }

  func record(_ id: String) throws -> JobRecord? { try live(id)?.record ?? journal.record(id) }

  /// The request that gives an accepted job again.
  func request(toRepeat record: JobRecord) throws -> JobRequest {
    let terms = record.terms
    var request = JobRequest(.stored(try text(of: record.id)), base: terms.base)
    request.layouts = terms.outputs.map { $0.hasSeparateFiles ? .filePerFrame : .oneFile }
    request.paths.sender = terms.template.map(PathPolicy.Sender.earlierClient) ?? .author
    request.user = record.owner
    request.toleratesMissingFonts = terms.toleratesMissingFonts
    return request
  }

  private func text(of id: String) throws -> [UInt8] {
    if let text = try journal.text(of: id) { return text }
    // It may still be on the way to the journal.
    journal.flush()
    guard let text = try journal.text(of: id) else { throw Problem.damagedRecord }
    return text
  }

  /// Reads the queue as it is at one moment.
  func inspect<Result>(_ body: (Queue) -> Result) -> Result { state.withLock { body($0.queue) } }

  func withQuotas<Result>(_ body: (inout Quotas) throws -> Result) rethrows -> Result {
    try state.withLock { try body(&$0.queue.quotas) }
  }

  // MARK: Ending

  /// Returns when no more of the job's files will appear. Throws when the daemon stops first.
  func cancel(_ id: String) throws {
    guard let job = live(id) else { return }
    tell(.cancelRequested, of: id)
    while try job.waitForEnd(seconds: Self.cancelWaitSeconds) == nil {}
  }

  func delete(_ id: String) throws {
    try cancel(id)
    try forget([id])
  }

  /// Drops jobs that have ended, with their files in the spool.
  func forget(_ ids: [String]) throws {
    // One at a time, so that two requests for one job cannot both be given its room back.
    try forgetting.withLock { _ in
      let records = try ids.compactMap(record)
      // The files go first, so that there is room to write to the journal.
      for record in records { spool.remove(record.id) }
      do {
        try journal.delete(ids)
      } catch {
        stateFolder.releaseReserve()
        journal.checkpoint()
        try journal.delete(ids)
      }
      forgottenOutputs.withLock { $0.formUnion(records.flatMap(\.outputPaths)) }
      change { queue in records.flatMap { queue.forget($0) } }
    }
  }

  /// Stops drawing, and records how far each job has come.
  func stop() {
    state.withLock { $0.queue.beginStopping() }
    admission.stop()
    engine.stop()
    change { $0.finishStopping(at: Host.now) }
    journal.flush()
  }
}
