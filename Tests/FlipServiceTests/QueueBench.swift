import FlipEngine
import FlipProtocol
import FlipScene
import Testing

@testable import FlipService

/// A queue with a made-up engine, journal and spool. What it asks for waits in `pending` until a test answers.
///
/// It checks the counts whenever a client could look at them.
struct QueueBench {
  /// An order is the id of its job.
  typealias Queue = JobQueue<String>

  /// What the queue waits to hear of.
  enum Step: Equatable {
    case insert, check, start, save
    case measure(emptyingFirst: Bool)
  }

  static let textBytes = 10
  static let frameCount = 8

  var now = 100.0
  private(set) var queue: Queue
  private(set) var pending: [(id: String, step: Step)] = []
  /// What clients have last seen of each job that is not deleted.
  private(set) var shown: [String: JobRecord] = [:]
  /// The last row that was sent to the journal for each job.
  private(set) var rows: [String: JobRecord] = [:]
  /// The jobs in the engine, with how they are to end.
  private(set) var running: [String: Outcome] = [:]
  private(set) var abandoned: Set<String> = []
  private(set) var spool: [String: Int] = [:]
  /// How many jobs may run at once for one user.
  let width: Int
  private var endings: [JobStatus.State: Int] = [:]

  init(limits changes: [Limits.Name: Double] = [:]) {
    var limits = Limits()
    for (name, value) in changes { limits[name] = value }
    let lanes = Lanes(workers: 0)
    width = lanes.width
    queue = Queue(quotas: Quotas(limits: limits, isShared: true, storedBytes: [:]), lanes: lanes) { Timestamp.now }
  }

  static func record(_ id: String, owner: UInt32 = 0, spooled: Bool = false, work: Double = 1) -> JobRecord {
    let output = OutputStatus(
      output: spooled ? nil : "/out/%d.png", format: "png", width: 1, height: 1, frameCount: frameCount,
      fileCount: frameCount)
    let files = JobRecord.Files(firstNumber: 0, hasSeparateFiles: true)
    let terms = JobRecord.Terms(base: "/", outputs: [files], textBytes: textBytes, work: work)
    return JobRecord(
      status: JobStatus(id: id, fps: 1, outputs: [output]), owner: owner, terms: terms,
      progress: JobRecord.Progress(stamps: []), storedBytes: textBytes)
  }

  func state(of id: String) -> JobStatus.State? { shown[id]?.status.state }
  func steps(of id: String) -> [Step] { pending.filter { $0.id == id }.map(\.step) }

  // MARK: Clients

  mutating func submit(
    _ id: String, owner: UInt32 = 0, spooled: Bool = false, work: Double = 1, replacesFiles: Bool = false
  ) throws(Problem) {
    let record = Self.record(id, owner: owner, spooled: spooled, work: work)
    let actions = try queue.admit(record, id, replacesFiles: replacesFiles, at: now)
    pending.append((id, .insert))
    perform(actions)
  }

  mutating func delete(_ id: String) {
    guard let record = shown.removeValue(forKey: id) else { return }
    perform(queue.forget(record))
  }

  mutating func beginStopping() { queue.beginStopping() }

  /// The engine cancels all that it holds, as it does when it stops.
  mutating func finishStopping() {
    for id in running.keys.sorted() { leaveEngine(id, as: .cancelled) }
    perform(queue.finishStopping(at: now))
  }

  // MARK: The engine, the journal and the spool

  mutating func draw(_ id: String, _ frames: Range<Int>, bytes: Int = 0) {
    let spooledBytes = shown[id]?.usesSpool == true ? bytes : 0
    spool[id, default: 0] += spooledBytes
    tell(.beganDrawing, of: id)
    tell(.drew(frames, spooledBytes: spooledBytes), of: id)
  }

  /// Without an outcome, the job is done unless it was told to stop.
  mutating func leaveEngine(_ id: String, as outcome: Outcome? = nil) {
    guard let own = running.removeValue(forKey: id) else { return }
    tell(.leftEngine(outcome ?? own), of: id)
  }

  /// Answers one of a job's pending steps, with `problem` if that step can fail.
  mutating func answer(_ step: Step, of id: String, failing problem: Problem? = nil) {
    guard let index = pending.firstIndex(where: { $0 == (id, step) }) else {
      Issue.record("\(id) does not wait for \(step)")
      return
    }
    pending.remove(at: index)
    switch step {
    case .insert: tell(.recorded, of: id)
    case .start: tell(.enteredEngine, of: id)
    case .save: tell(problem == nil ? .endSaved : .endNotSaved, of: id)
    case .check:
      let found = Queue.Resumption(stamps: ["new"], outputs: shown[id]?.status.outputs ?? [], framesDone: RangeSet())
      tell(problem.map { .checkFailed($0) } ?? .checked(id, found), of: id)
    case .measure(let emptyingFirst):
      if emptyingFirst { spool[id] = nil }
      tell(.spoolMeasured(bytes: spool[id] ?? 0), of: id)
    }
  }

  mutating func answerAll() {
    while let (id, step) = pending.first { answer(step, of: id) }
  }

  mutating func tell(_ event: Queue.Event, of id: String) { perform(queue.handle(event, of: id, at: now)) }

  // MARK: Checks

  private mutating func perform(_ actions: [Queue.Action]) {
    for action in actions {
      switch action {
      case .show(let job): show(job.record)
      case .drop(let id): #expect(state(of: id)?.hasEnded != false)
      case .abandon(let id): abandoned.insert(id)
      case .saveProgress(let record): save(record)
      case .saveEnd(let record):
        #expect(running[record.id] == nil, "no file appears after the end")
        save(record)
        pending.append((record.id, .save))
      case .stopInEngine(let id, let outcome): if running[id] == .done { running[id] = outcome }
      case .chore(.check(let record, _)): pending.append((record.id, .check))
      case .chore(.start(let id, let order)):
        #expect(order == id && rows[id]?.status.state.hasEnded != true)
        #expect(running.updateValue(.done, forKey: id) == nil)
        pending.append((id, .start))
      case .chore(.measureSpool(let id, let emptyingFirst)):
        pending.append((id, .measure(emptyingFirst: emptyingFirst)))
      case .chore(.saveEndLater(let record)):
        #expect(record.status == rows[record.id]?.status)
        pending.append((record.id, .save))
      }
    }
    #expect(queue.quotas.jobCount == shown.values.count { !$0.status.state.hasEnded })
    #expect(queue.endings == endings)
  }

  private mutating func show(_ record: JobRecord) {
    #expect(state(of: record.id)?.hasEnded != true, "an end that was shown stands")
    shown[record.id] = record
    guard record.status.state.hasEnded else { return }
    endings[record.status.state, default: 0] += 1
    #expect(rows[record.id]?.status == record.status, "the journal is asked first")
    #expect(record.storedBytes == Self.textBytes + spool[record.id, default: 0])
  }

  private mutating func save(_ record: JobRecord) {
    #expect(rows[record.id]?.status.state.hasEnded != true, "nothing overwrites an end")
    rows[record.id] = record
  }
}
