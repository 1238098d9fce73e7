/// Why a request was refused or a job failed: a problem in the form of RFC 9457.
public struct Problem: Error, Codable, Hashable, Sendable, CustomStringConvertible {
  /// A stable name for a kind of problem. Later versions may add more.
  public struct Code: RawRepresentable, Codable, Hashable, Sendable {
    /// The name as the API spells it, such as `bad-input`.
    public let rawValue: String

    /// Takes any name, so that a code from a later flipd can be read.
    public init(rawValue: String) { self.rawValue = rawValue }

    /// The request, or one of its parameters, is wrong.
    public static let badRequest = Code(rawValue: "bad-request")
    /// The text is not JSON.
    public static let invalidJSON = Code(rawValue: "invalid-json")
    /// The daemon does not serve this user.
    public static let forbiddenUser = Code(rawValue: "forbidden-user")
    /// The daemon may not use a path that the job names.
    public static let forbiddenPath = Code(rawValue: "forbidden-path")
    /// There is no such route, job or file. Another user's job is not found, either.
    public static let notFound = Code(rawValue: "not-found")
    /// The route does not take this HTTP method.
    public static let methodNotAllowed = Code(rawValue: "method-not-allowed")
    /// The file that was asked for is not written.
    public static let notReady = Code(rawValue: "not-ready")
    /// The file is no longer the version that an `If-Match` header names.
    public static let fileChanged = Code(rawValue: "file-changed")
    /// The request's body is past the limit `jobBytes`.
    public static let tooLarge = Code(rawValue: "too-large")
    /// A `Range` header asks for bytes past the end of the file.
    public static let badRange = Code(rawValue: "bad-range")
    /// The JSON is not a job, or a key has a wrong value.
    public static let invalidJob = Code(rawValue: "invalid-job")
    /// The job, or a file that it names, is past a limit.
    public static let limitExceeded = Code(rawValue: "limit-exceeded")
    /// An image, a font or a shader is missing or cannot be used.
    public static let badInput = Code(rawValue: "bad-input")
    /// The queue or the user's spool is full, or the user has too many connections. A later try may succeed.
    public static let queueFull = Code(rawValue: "queue-full")
    /// An output could not be written.
    public static let writeFailed = Code(rawValue: "write-failed")
    /// An encoder failed, be it ffmpeg or one of flipd's own.
    public static let encoderFailed = Code(rawValue: "encoder-failed")
    /// The job made its workers crash or hang.
    public static let workerCrashed = Code(rawValue: "worker-crashed")
    /// The fault lies with flipd or its machine, and not with the job.
    public static let internalError = Code(rawValue: "internal-error")
    /// The daemon is stopping, no worker starts, or the journal was deleted.
    public static let unavailable = Code(rawValue: "unavailable")

    /// The HTTP status and its reason phrase.
    var meaning: (status: Int, title: String) {
      switch self {
      case .badRequest, .invalidJSON: (400, "Bad Request")
      case .forbiddenUser, .forbiddenPath: (403, "Forbidden")
      case .notFound: (404, "Not Found")
      case .methodNotAllowed: (405, "Method Not Allowed")
      case .notReady: (409, "Conflict")
      case .fileChanged: (412, "Precondition Failed")
      case .tooLarge: (413, "Content Too Large")
      case .badRange: (416, "Range Not Satisfiable")
      case .invalidJob, .limitExceeded, .badInput: (422, "Unprocessable Content")
      case .queueFull: (429, "Too Many Requests")
      case .unavailable: (503, "Service Unavailable")
      default: (500, "Internal Server Error")
      }
    }
  }

  /// One of several mistakes in a job.
  public struct Entry: Codable, Hashable, Sendable, CustomStringConvertible {
    /// What is wrong, and what to change.
    public package(set) var detail: String
    /// A JSON pointer to the mistake. It is empty for the job as a whole.
    public package(set) var pointer: String?
    /// The line in the job's text, from 1, if that is known.
    public package(set) var line: Int?
    /// The character in that line, from 1, if that is known.
    public package(set) var column: Int?

    package init(detail: String, pointer: String?, line: Int?, column: Int?) {
      self.detail = detail
      self.pointer = pointer
      self.line = line
      self.column = column
    }

    /// The place and then the detail, as in `line 3, /size: …`.
    public var description: String {
      var place: [String] = []
      if let line { place.append("line \(line)") }
      if let column { place.append("column \(column)") }
      if let pointer, !pointer.isEmpty { place.append(pointer) }
      return place.isEmpty ? detail : "\(place.joined(separator: ", ")): \(detail)"
    }
  }

  /// Always `about:blank`, since `code` tells the kinds of problem apart.
  public private(set) var type = "about:blank"
  /// The reason phrase of `status`, such as `Not Found`.
  public let title: String
  /// The HTTP status that goes with the code.
  public let status: Int
  /// The kind of problem. Branch on this, since the words of `detail` may change.
  public let code: Code
  /// What is wrong, and what to change.
  public package(set) var detail: String
  /// A JSON pointer into the job.
  public package(set) var pointer: String?
  /// The line in the job's text, from 1, if that is known.
  public package(set) var line: Int?
  /// The character in that line, from 1, if that is known.
  public package(set) var column: Int?
  /// All of the mistakes, when there are several. The first is the one above.
  public package(set) var errors: [Entry]?

  package init(_ code: Code, _ detail: String, pointer: String? = nil) {
    self.code = code
    self.detail = detail
    self.pointer = pointer
    status = code.meaning.status
    title = code.meaning.title
  }

  /// A problem whose own detail and place are those of the first mistake.
  package init(_ code: Code, entries: [Entry]) {
    self.init(code, entries.first?.detail ?? "", pointer: entries.first?.pointer)
    line = entries.first?.line
    column = entries.first?.column
    errors = entries.count > 1 ? entries : nil
  }

  /// Each mistake, also when there is only one.
  package var entries: [Entry] { errors ?? [Entry(detail: detail, pointer: pointer, line: line, column: column)] }

  /// Each mistake with its place, one a line.
  public var description: String { entries.map(\.description).joined(separator: "\n") }
}
