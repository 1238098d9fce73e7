extension Problem {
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
      switch general {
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
}

/// These tell flipd's own code more than the API's codes do, so that it never has to go by a message's words. Each is
/// one case of a general code, and only that leaves flipd.
extension Problem.Code {
  private static let separator: Character = "/"

  /// A mistake on the command line.
  package static let badUsage = badRequest.narrowed(to: "usage")
  package static let unknownKey = invalidJob.narrowed(to: "unknown-key")
  /// A key's value is of the wrong type, or out of range.
  package static let wrongValue = invalidJob.narrowed(to: "wrong-value")
  /// A placeholder has no value.
  package static let missingValue = invalidJob.narrowed(to: "missing-value")
  /// A value was given that no placeholder reads.
  package static let unknownValue = invalidJob.narrowed(to: "unknown-value")
  package static let emptyValueInOutputPath = invalidJob.narrowed(to: "empty-value-in-output-path")
  /// Filling a template in would pass a limit.
  package static let templateTooLarge = limitExceeded.narrowed(to: "template")
  /// An encoder or a mixer was killed, so its file can be started over.
  package static let encoderKilled = workerCrashed.narrowed(to: "encoder")
  /// A worker has other fonts than the job began with.
  package static let fontsChanged = unavailable.narrowed(to: "fonts-changed")

  // These are the kinds of warning.

  /// A key is valid, but shows nothing or does nothing where it stands.
  package static let idleKey = invalidJob.narrowed(to: "idle-key")
  /// A template has a value or a parameter that nothing reads.
  package static let idleValue = invalidJob.narrowed(to: "idle-value")
  package static let textDoesNotFit = invalidJob.narrowed(to: "text-does-not-fit")
  /// More texts do not fit than are named one by one.
  package static let manyTextsDoNotFit = invalidJob.narrowed(to: "many-texts-do-not-fit")
  /// An output has other frames, another size or another quality than the job asks for.
  package static let outputAdjusted = limitExceeded.narrowed(to: "output-adjusted")
  /// A file or a row is used only in part, or is passed over.
  package static let inputNotFullyUsed = badInput.narrowed(to: "not-fully-used")
  /// The frames of an earlier run lie beside those of this one.
  package static let leftoverFrames = writeFailed.narrowed(to: "leftover-frames")
  /// A warning that came as text, from a daemon or a stored record.
  package static let relayedWarning = invalidJob.narrowed(to: "relayed-warning")

  /// The code as the API has it.
  package var general: Self { Self(rawValue: String(rawValue.prefix { $0 != Self.separator })) }

  private func narrowed(to name: String) -> Self { Self(rawValue: "\(rawValue)\(Self.separator)\(name)") }
}
