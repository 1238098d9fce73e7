@_exported import FlipProtocol
import FlipScene
import Posix

/// flipd's socket API as Swift calls. Each call blocks, and makes a connection of its own. In a task, use
/// `AsyncClient`.
///
/// A call throws a `Problem` when the daemon refuses it, and a `ConnectionError` when there is no answer.
public struct Client: Sendable {
  /// One frame, encoded in the format that was asked for.
  public struct Frame: Sendable {
    /// In pixels.
    public let width: Int
    /// In pixels.
    public let height: Int
    /// What a file of that format would hold.
    public let bytes: [UInt8]
    /// What was not drawn as the job asks.
    public let warnings: [String]
  }

  /// The path of the daemon's Unix socket.
  public let socket: String
  /// Lets another thread end this client's call.
  var canceller: CallCanceller?

  /// A client of the daemon on this socket. It does not connect yet, so it cannot fail.
  public init(socket: String = Client.defaultSocket) { self.socket = socket }

  /// `$FLIPD_SOCKET`, else `$XDG_RUNTIME_DIR/flipd.sock` if that exists, else the system service's socket.
  public static var defaultSocket: String {
    Host.environment("FLIPD_SOCKET") ?? (Path.exists(ownSocket) ? ownSocket : systemSocket)
  }

  /// Where this user's daemon listens when it is not told.
  package static var ownSocket: String {
    Host.environment("FLIPD_SOCKET") ?? Host.environment("XDG_RUNTIME_DIR").map { $0 + "/flipd.sock" } ?? systemSocket
  }

  private static let systemSocket = "/run/flipd.sock"

  /// Queues a job, and returns once it is stored. Relative paths in it resolve against `base`. A job that is sent again
  /// with the same `idempotencyKey` gives the first one's status.
  ///
  /// It throws a `Problem` that lists the mistakes of an invalid job, and `queueFull` when there is no room.
  public func submit(_ job: Job, base: String? = nil, idempotencyKey: String? = nil) throws -> JobStatus {
    try submit(text: job.fileJSON.bytes, base: base, idempotencyKey: idempotencyKey)
  }

  /// Submits the bytes of a job file, so that a mistake is told with its line. Otherwise it is like `submit(_:)`.
  public func submit(text: [UInt8], base: String? = nil, idempotencyKey: String? = nil) throws -> JobStatus {
    try submit(text: text, base: base, layouts: [], key: idempotencyKey)
  }

  /// `layouts` are for the outputs that have no path.
  package func submit(text: [UInt8], base: String?, layouts: [FileLayout], key: String?) throws -> JobStatus {
    let flags = layouts.isEmpty ? nil : layouts.map { String($0 == .filePerFrame) }.joined(separator: ",")
    let query = ["base": base.map { Path.resolve($0) }, "numbered": flags]
    return try call("POST", ["jobs"], query, idempotencyKey: key, body: text).decoded()
  }

  /// Checks a job and its files as `flipd check` does, and says what it would write. Nothing is drawn or stored.
  ///
  /// It throws a `Problem` that lists the mistakes of an invalid job.
  public func check(_ job: Job, base: String? = nil) throws -> Forecast {
    try check(text: job.fileJSON.bytes, base: base)
  }

  /// Checks the bytes of a job file, so that a mistake is told with its line. Otherwise it is like `check(_:)`.
  public func check(text: [UInt8], base: String? = nil) throws -> Forecast {
    try call("POST", ["check"], ["base": base.map { Path.resolve($0) }], body: text).decoded()
  }

  /// The job's status now. It throws the problem `notFound` for an id that the daemon does not know.
  public func status(of id: String) throws -> JobStatus { try call("GET", ["jobs", id]).decoded() }

  /// Returns the job's final status, whatever its state. `onChange` sees each status on the way.
  ///
  /// A failed job is no error here. It throws a `ConnectionError` when the daemon stops before the job has ended.
  public func wait(for id: String, onChange: (JobStatus) -> Void = { _ in }) throws -> JobStatus {
    let connection = try call("GET", ["jobs", id, "events"])
    var unread: [UInt8] = []
    var last: JobStatus?
    try connection.readBody { piece in
      unread += piece
      while let end = unread.firstIndex(of: UInt8(ascii: "\n")) {
        let status = try JobStatus(json: unread[..<end])
        unread.removeFirst(end + 1)
        last = status
        onChange(status)
      }
    }
    guard let last, last.state.hasEnded else { throw connection.lost("it stopped before the job had ended") }
    return last
  }

  /// A page of the jobs that this user may see, newest first. `cursor` is the `next` of the page before.
  public func jobs(state: JobStatus.State? = nil, limit: Int? = nil, cursor: String? = nil) throws -> JobPage {
    try call("GET", ["jobs"], ["state": state?.rawValue, "limit": limit.map(String.init), "cursor": cursor]).decoded()
  }

  /// Cancels the job, and gives its status. The files that it has finished stay. It throws `notFound` for an unknown
  /// id.
  @discardableResult
  public func cancel(_ id: String) throws -> JobStatus { try call("POST", ["jobs", id, "cancel"]).decoded() }

  /// Cancels the job, forgets it and frees its spool. It throws `notFound` for an unknown id.
  public func delete(_ id: String) throws { _ = try call("DELETE", ["jobs", id]) }

  /// One of a job's files, counted from 0 through all of its outputs. It throws `notReady` for a file that is not
  /// written yet, and `notFound` for one that the job does not have.
  public func file(_ index: Int, of id: String) throws -> [UInt8] { try openFile(index, of: id).body() }

  package func openFile(_ index: Int, of id: String) throws -> Connection {
    try call("GET", ["jobs", id, "files", "\(index)"])
  }

  /// One frame, at a time in seconds, of a job that is not stored. It goes ahead of other work, and is refused for the
  /// same mistakes as a submitted job.
  public func frame(
    of job: Job, time: Double, format: FileFormat = .png, pixelRatio: Double? = nil, base: String? = nil
  ) throws -> Frame {
    let query = [
      "time": "\(time)", "format": format.name, "pixelRatio": pixelRatio?.description,
      "base": base.map { Path.resolve($0) },
    ]
    return try Self.frame(from: call("POST", ["frame"], query, body: job.fileJSON.bytes))
  }

  /// One frame, at a time in seconds, of a stored job. It throws `notFound` for an unknown id.
  public func frame(of id: String, time: Double, format: FileFormat = .png, pixelRatio: Double? = nil) throws -> Frame {
    let query = ["time": "\(time)", "format": format.name, "pixelRatio": pixelRatio?.description]
    return try Self.frame(from: call("GET", ["jobs", id, "frame"], query))
  }

  /// Where the job's layers are at these times in seconds, or in these frames, or else in all of its frames. `layer`
  /// keeps only those with that `id` or that pointer. Nothing is drawn or stored.
  public func inspect(
    _ job: Job, times: [Double]? = nil, frames: ClosedRange<Int>? = nil, layer: String? = nil, base: String? = nil
  ) throws -> [InspectedFrame] {
    let query = [
      "times": times?.map(\.description).joined(separator: ","),
      "frames": frames.map { "\($0.lowerBound)-\($0.upperBound)" },
      "layer": layer, "base": base.map { Path.resolve($0) },
    ]
    let connection = try call("POST", ["inspect"], query, body: job.fileJSON.bytes)
    return try connection.body().split(separator: UInt8(ascii: "\n")).map { line in
      guard let frame = InspectedFrame(jsonLine: Array(line)) else {
        throw connection.lost("its answer cannot be read")
      }
      return frame
    }
  }

  /// The daemon's version, workers and queue. It throws a `ConnectionError` when no daemon answers.
  public func health() throws -> Health { try call("GET", ["health"]).decoded() }

  private static func frame(from answer: Connection) throws -> Frame {
    Frame(
      width: answer.number(in: "flipd-width") ?? 0, height: answer.number(in: "flipd-height") ?? 0,
      bytes: try answer.body(), warnings: answer.warnings)
  }

  /// Sends a request, and throws the problem if it is refused. `path` is below /v1, and a nil in `query` is left out.
  func call(
    _ method: String, _ path: [String], _ query: [String: String?] = [:], idempotencyKey: String? = nil,
    body: [UInt8] = []
  )
    throws -> Connection
  {
    // The server decodes a path before it splits it, and ends it at a NUL. Such a name would reach another route.
    if let odd = path.first(where: { Path.components($0) != [$0] || $0.utf8.contains(0) }) {
      throw Problem(.notFound, "there is no \(path.first == "jobs" ? "job" : "template") \"\(odd)\"")
    }
    let pairs = query.compactMap { name, value in value.map { "\(name.percentEncoded)=\($0.percentEncoded)" } }
    var target = "/v1/" + path.map(\.percentEncoded).joined(separator: "/")
    if !pairs.isEmpty { target += "?" + pairs.joined(separator: "&") }
    let headers = idempotencyKey.map { ["Idempotency-Key": $0.percentEncoded] } ?? [:]
    let connection = try Connection(
      socket: socket, method, target, headers: headers, body: body, canceller: canceller)
    if connection.isRefusal { throw try connection.decoded() as Problem }
    return connection
  }
}
