import FlipProtocol
import FlipScene
import Posix

/// flipd's socket API as `async` calls. They are those of `Client`, and throw the same errors.
///
/// Each call waits on a connection and a thread of its own, so none holds up other tasks. When its task is cancelled, a
/// call throws `CancellationError` at once and hangs up. A job that the daemon has accepted goes on until `cancel(_:)`.
public struct AsyncClient: Sendable {
  private let client: Client

  /// A client of the daemon on this socket. It does not connect yet, so it cannot fail.
  public init(socket: String = Client.defaultSocket) { client = Client(socket: socket) }

  /// The path of the daemon's Unix socket.
  public var socket: String { client.socket }

  /// Queues a job, and returns once it is stored. Relative paths in it resolve against `base`. A job that is sent again
  /// with the same `idempotencyKey` gives the first one's status, which also finds a job whose call was cancelled.
  ///
  /// It throws a `Problem` that lists the mistakes of an invalid job, and `queueFull` when there is no room.
  public func submit(_ job: Job, base: String? = nil, idempotencyKey: String? = nil) async throws -> JobStatus {
    try await perform { try $0.submit(job, base: base, idempotencyKey: idempotencyKey) }
  }

  /// Submits the bytes of a job file, so that a mistake is told with its line. Otherwise it is like `submit(_:)`.
  public func submit(text: [UInt8], base: String? = nil, idempotencyKey: String? = nil) async throws -> JobStatus {
    try await perform { try $0.submit(text: text, base: base, idempotencyKey: idempotencyKey) }
  }

  /// Checks a job and its files as `flipd check` does, and says what it would write. Nothing is drawn or stored.
  ///
  /// It throws a `Problem` that lists the mistakes of an invalid job.
  public func check(_ job: Job, base: String? = nil) async throws -> Forecast {
    try await perform { try $0.check(job, base: base) }
  }

  /// Checks the bytes of a job file, so that a mistake is told with its line. Otherwise it is like `check(_:)`.
  public func check(text: [UInt8], base: String? = nil) async throws -> Forecast {
    try await perform { try $0.check(text: text, base: base) }
  }

  /// The job's status now. It throws the problem `notFound` for an id that the daemon does not know.
  public func status(of id: String) async throws -> JobStatus { try await perform { try $0.status(of: id) } }

  /// Returns the job's final status, whatever its state.
  ///
  /// A failed job is no error here. It throws a `ConnectionError` when the daemon stops before the job has ended.
  public func wait(for id: String) async throws -> JobStatus { try await perform { try $0.wait(for: id) } }

  /// The job's statuses as it moves, up to and including its final one. The sequence throws what `wait(for:)` does.
  public func progress(of id: String) -> JobProgress { JobProgress(client: client, id: id) }

  /// A page of the jobs that this user may see, newest first. `cursor` is the `next` of the page before.
  public func jobs(state: JobStatus.State? = nil, limit: Int? = nil, cursor: String? = nil) async throws -> JobPage {
    try await perform { try $0.jobs(state: state, limit: limit, cursor: cursor) }
  }

  /// Cancels the job, and gives its status. The files that it has finished stay. It throws `notFound` for an unknown
  /// id.
  @discardableResult
  public func cancel(_ id: String) async throws -> JobStatus { try await perform { try $0.cancel(id) } }

  /// Cancels the job, forgets it and frees its spool. It throws `notFound` for an unknown id.
  public func delete(_ id: String) async throws { try await perform { try $0.delete(id) } }

  /// One of a job's files, counted from 0 through all of its outputs. It throws `notReady` for a file that is not
  /// written yet, and `notFound` for one that the job does not have.
  public func file(_ index: Int, of id: String) async throws -> [UInt8] {
    try await perform { try $0.file(index, of: id) }
  }

  /// One frame, at a time in seconds, of a job that is not stored. It goes ahead of other work, and is refused for the
  /// same mistakes as a submitted job.
  public func frame(
    of job: Job, time: Double, format: FileFormat = .png, pixelRatio: Double? = nil, base: String? = nil
  ) async throws
    -> Client.Frame
  {
    try await perform { try $0.frame(of: job, time: time, format: format, pixelRatio: pixelRatio, base: base) }
  }

  /// One frame, at a time in seconds, of a stored job. It throws `notFound` for an unknown id.
  public func frame(of id: String, time: Double, format: FileFormat = .png, pixelRatio: Double? = nil) async throws
    -> Client.Frame
  {
    try await perform { try $0.frame(of: id, time: time, format: format, pixelRatio: pixelRatio) }
  }

  /// Where the job's layers are at these times in seconds, or in these frames, or else in all of its frames. `layer`
  /// keeps only those with that `id` or that pointer. Nothing is drawn or stored.
  public func inspect(
    _ job: Job, times: [Double]? = nil, frames: ClosedRange<Int>? = nil, layer: String? = nil, base: String? = nil
  ) async throws -> [InspectedFrame] {
    try await perform { try $0.inspect(job, times: times, frames: frames, layer: layer, base: base) }
  }

  /// The templates that the daemon offers.
  public func templates() async throws -> [OfferedTemplate] { try await perform { try $0.templates() } }

  /// Draws a template with these values, and stores nothing. `name` is the template's, with the extension of the format
  /// that is wanted, as in `card.gif`. A still picture shows the frame at `time`, in seconds.
  ///
  /// It throws `notFound` for an unknown template, and a `Problem` that names a missing, unknown or unusable value.
  public func templateFile(_ name: String, values: [String: Template.Value] = [:], time: Double? = nil) async throws
    -> TemplateFile
  {
    try await perform { try $0.templateFile(name, values: values, time: time) }
  }

  /// Queues the job that a template gives with these values. Otherwise it is like `submit(_:)`.
  public func submit(template name: String, values: [String: Template.Value] = [:], idempotencyKey: String? = nil)
    async throws -> JobStatus
  {
    try await perform { try $0.submit(template: name, values: values, idempotencyKey: idempotencyKey) }
  }

  /// The daemon's version, workers and queue. It throws a `ConnectionError` when no daemon answers.
  public func health() async throws -> Health { try await perform { try $0.health() } }

  private func perform<Answer: Sendable>(_ call: @escaping @Sendable (Client) throws -> Answer) async throws -> Answer {
    try Task.checkCancellation()
    let answers = client.inBackground { client, give in give(try call(client)) }
    for try await answer in answers { return answer }
    // A stream ends early only when its task is cancelled.
    throw CancellationError()
  }
}

/// The statuses of a job as it moves. The last one is its final status.
///
/// Each loop over it makes a connection, and leaving the loop closes that. A loop that falls behind skips to the newest
/// status. In a cancelled task it throws `CancellationError`, so a loop that runs out has seen the job's end.
public struct JobProgress: AsyncSequence, Sendable {
  let client: Client
  let id: String

  /// Reads the statuses of one connection.
  public struct AsyncIterator: AsyncIteratorProtocol {
    fileprivate var statuses: AsyncThrowingStream<JobStatus, any Error>.Iterator

    /// The next status, or nil after the final one.
    public mutating func next() async throws -> JobStatus? {
      let status = try await statuses.next()
      try Task.checkCancellation()
      return status
    }
  }

  /// Connects to the daemon. A failure is thrown by the first `next()`.
  public func makeAsyncIterator() -> AsyncIterator {
    let statuses = client.inBackground { [id] client, give in _ = try client.wait(for: id, onChange: give) }
    return AsyncIterator(statuses: statuses.makeAsyncIterator())
  }
}

extension Client {
  /// Runs a blocking call on a new thread, and streams what it gives. The call is interrupted when the task that reads
  /// the stream is cancelled, or lets go of it.
  fileprivate func inBackground<Answer: Sendable>(
    _ call: @escaping @Sendable (Client, _ give: (Answer) -> Void) throws -> Void
  ) -> AsyncThrowingStream<Answer, any Error> {
    AsyncThrowingStream(bufferingPolicy: .bufferingNewest(1)) { continuation in
      let canceller = CallCanceller()
      continuation.onTermination = { ending in
        guard case .cancelled = ending else { return }
        // The stream must end first, or its reader might see the broken connection's error.
        continuation.finish(throwing: CancellationError())
        canceller.interrupt()
      }
      Thread {
        var client = self
        client.canceller = canceller
        do {
          try call(client) { continuation.yield($0) }
          continuation.finish()
        } catch {
          continuation.finish(throwing: error)
        }
      }
    }
  }
}
