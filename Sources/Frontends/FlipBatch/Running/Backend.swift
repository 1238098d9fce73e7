import FlipClient
import FlipEngine
import FlipProtocol
import FlipRemote
import Posix

/// What does a batch's jobs. Many threads call it at once.
package protocol Backend: Sendable {
  /// How many jobs it takes to keep every worker busy while others are being prepared or finished.
  var jobsInFlight: Int { get }
  /// Whether it only checks jobs.
  var isDryRun: Bool { get }

  /// The digest of the fonts that are installed where the jobs are drawn.
  func fontsDigest() throws -> String
  /// Blocks until the job has ended.
  func run(_ planned: PlannedJob) throws -> JobStatus
}

/// Renders on this process's own workers, or only validates.
package struct LocalBackend: Backend {
  package let isDryRun: Bool
  private let engine: Engine
  private let preparer: Preparer

  package init(_ engine: Engine, isDryRun: Bool) {
    self.engine = engine
    preparer = Preparer(engine: engine)
    self.isDryRun = isDryRun
  }

  package var jobsInFlight: Int { engine.videoGroups.mostRows }

  package func fontsDigest() throws -> String { try engine.fontsDigest() }

  package func run(_ planned: PlannedJob) throws -> JobStatus {
    try engine.videoGroups.takingTurn { row in try run(planned, asRow: row) }
  }

  private func run(_ planned: PlannedJob, asRow row: Int) throws -> JobStatus {
    let job = try preparer.prepare(planned.read, depth: isDryRun ? .thorough : .headers)
    if isDryRun { return job.status(id: planned.id) }
    var order = RenderOrder(id: planned.id, job: job)
    order.batchRow = row
    let status = engine.render(order)
    // Only a stop of the whole engine cancels a job here.
    guard status.state != .cancelled else { throw Problem(.unavailable, "flipd is stopping") }
    return status
  }
}

/// Hands the jobs to a daemon, and waits when its queue is full.
package final class DaemonBackend: Backend {
  package let jobsInFlight: Int
  package let isDryRun = false
  private let client: Client
  private let courier: JobCourier
  /// The ids of the jobs that the daemon holds. Nil once the batch is cancelled.
  private let accepted = Monitor<Set<String>?>([])

  /// Each job in flight holds one of the daemon's connections.
  private static let mostInFlight = 128

  /// Asks the daemon how many workers it has, and throws when it does not answer.
  package init(_ client: Client) throws {
    self.client = client
    courier = JobCourier(client, waitsForQueueRoom: true)
    let workers = min(max(try client.health().workers, 1), Self.mostInFlight)
    jobsInFlight = min(2 * workers + 2, Self.mostInFlight)
  }

  package func fontsDigest() throws -> String { try client.fontsDigest() }

  package func run(_ planned: PlannedJob) throws -> JobStatus {
    try checkNotCancelled()
    let remote = try RemoteJob(sending: planned.read, through: courier)
    let id = remote.id
    let wasCancelledMeanwhile = accepted.withLock { $0?.insert(id) } == nil
    if wasCancelledMeanwhile { _ = try? client.cancel(id) }
    defer { accepted.withLock { _ = $0?.remove(id) } }
    let status = try courier.wait(for: id)
    try checkNotCancelled()
    return try remote.collect(status)
  }

  /// Cancels the jobs in flight, which nobody would record or fetch, and sends no more.
  package func cancel() {
    for id in accepted.withLock({ exchange(&$0, with: nil) }) ?? [] { _ = try? client.cancel(id) }
  }

  private func checkNotCancelled() throws {
    if accepted.withLock({ $0 == nil }) { throw Problem(.unavailable, "flipd is stopping") }
  }
}
