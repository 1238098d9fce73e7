/// Why a request was refused or a job failed: a problem in the form of RFC 9457.
public struct Problem: Error, Codable, Hashable, Sendable, CustomStringConvertible {
  /// A stable name for a kind of problem. Later versions may add more.
  public struct Code: RawRepresentable, Codable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }

    public static let badRequest = Code(rawValue: "bad-request")
    public static let invalidJSON = Code(rawValue: "invalid-json")
    public static let forbiddenUser = Code(rawValue: "forbidden-user")
    public static let forbiddenPath = Code(rawValue: "forbidden-path")
    public static let notFound = Code(rawValue: "not-found")
    public static let methodNotAllowed = Code(rawValue: "method-not-allowed")
    public static let notReady = Code(rawValue: "not-ready")
    public static let tooLarge = Code(rawValue: "too-large")
    public static let invalidJob = Code(rawValue: "invalid-job")
    public static let limitExceeded = Code(rawValue: "limit-exceeded")
    public static let badInput = Code(rawValue: "bad-input")
    public static let queueFull = Code(rawValue: "queue-full")
    public static let writeFailed = Code(rawValue: "write-failed")
    public static let encoderFailed = Code(rawValue: "encoder-failed")
    public static let workerCrashed = Code(rawValue: "worker-crashed")
    public static let internalError = Code(rawValue: "internal-error")
    public static let unavailable = Code(rawValue: "unavailable")

    var meaning: (status: Int, title: String) {
      switch self {
      case .badRequest, .invalidJSON: (400, "Bad Request")
      case .forbiddenUser, .forbiddenPath: (403, "Forbidden")
      case .notFound: (404, "Not Found")
      case .methodNotAllowed: (405, "Method Not Allowed")
      case .notReady: (409, "Conflict")
      case .tooLarge: (413, "Content Too Large")
      case .invalidJob, .limitExceeded, .badInput: (422, "Unprocessable Content")
      case .queueFull: (429, "Too Many Requests")
      case .unavailable: (503, "Service Unavailable")
      default: (500, "Internal Server Error")
      }
    }
  }

  /// One of several mistakes in a job.
  public struct Entry: Codable, Hashable, Sendable, CustomStringConvertible {
    public package(set) var detail: String
    public package(set) var pointer: String?
    public package(set) var line: Int?
    public package(set) var column: Int?

    package init(detail: String, pointer: String?, line: Int?, column: Int?) {
      (self.detail, self.pointer, self.line, self.column) = (detail, pointer, line, column)
    }

    public var description: String {
      let place = [line.map { "line \($0)" }, column.map { "column \($0)" }, pointer == "" ? nil : pointer].compactMap {
        $0
      }
      return place.isEmpty ? detail : "\(place.joined(separator: ", ")): \(detail)"
    }
  }

  public private(set) var type = "about:blank"
  public let title: String
  /// The HTTP status that goes with the code.
  public let status: Int
  public let code: Code
  /// What is wrong, and what to change.
  public package(set) var detail: String
  /// A JSON pointer into the job.
  public package(set) var pointer: String?
  public package(set) var line: Int?
  public package(set) var column: Int?
  /// All of the mistakes, when there are several. The first is the one above.
  public package(set) var errors: [Entry]?

  package init(_ code: Code, _ detail: String, pointer: String? = nil) {
    (self.code, self.detail, self.pointer) = (code, detail, pointer)
    (status, title) = code.meaning
  }

  package init(_ code: Code, entries: [Entry]) {
    self.init(code, entries.first?.detail ?? "", pointer: entries.first?.pointer)
    (line, column, errors) = (entries.first?.line, entries.first?.column, entries.count > 1 ? entries : nil)
  }

  package var entries: [Entry] { errors ?? [Entry(detail: detail, pointer: pointer, line: line, column: column)] }

  public var description: String { entries.map(\.description).joined(separator: "\n") }
}
