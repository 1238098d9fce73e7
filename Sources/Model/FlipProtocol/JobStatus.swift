/// Where a job stands.
public struct JobStatus: Hashable, Sendable {
  /// A job is queued, then runs, and ends in one of three ways.
  public enum State: String, Codable, CaseIterable, Sendable {
    /// Accepted, and waiting for its turn.
    case queued
    /// Its frames are being drawn or written.
    case running
    /// Every output is whole.
    case done
    /// Ended by the problem in `error`.
    case failed
    /// Ended on request.
    case cancelled

    /// Whether the state is `done`, `failed` or `cancelled`.
    public var hasEnded: Bool { self != .queued && self != .running }
  }

  /// Sixteen hexadecimal digits.
  public package(set) var id: String
  /// Whether it waits, runs or has ended, and how.
  public package(set) var state = State.queued
  /// The width in pixels of the first output's picture: a frame, or a whole sheet.
  public var width: Int { outputs.first?.width ?? 0 }
  /// The height of that picture.
  public var height: Int { outputs.first?.height ?? 0 }
  /// The first output's frames a second.
  public package(set) var fps: Double
  /// The first output's format.
  public var format: String { outputs.first?.format ?? "" }
  /// How many frames all outputs have together.
  public var frameCount: Int { outputs.reduce(0) { $0 &+ $1.frameCount } }
  /// How many of those frames are done.
  public package(set) var framesDone = 0
  /// How many files all outputs have together.
  public var fileCount: Int { outputs.reduce(0) { $0 &+ $1.fileCount } }
  /// The first output's absolute path, with `%d` for a frame's number. Nil when its files are in the daemon's spool.
  public var output: String? { outputs.first?.output }
  /// Each of the job's outputs, in its order. There is at least one.
  public package(set) var outputs: [OutputStatus]
  /// The size of all outputs' files together. Nil until the job is done, and for frames that went down a pipe.
  public var bytes: Int? {
    let sizes = outputs.compactMap(\.bytes)
    return sizes.count == outputs.count ? sizes.reduce(0, &+) : nil
  }
  /// How long the animation lasts, in seconds. Nil for a job that an older flipd accepted.
  public package(set) var duration: Double?
  /// When the job was accepted, in RFC 3339, as in `2026-01-31T09:30:00.250Z`. Nil if an older flipd accepted it.
  public package(set) var createdAt: String?
  /// When its first frame began to be drawn. Nil until then.
  public package(set) var startedAt: String?
  /// When it ended. Nil until then.
  public package(set) var endedAt: String?
  /// How long the job has run.
  public package(set) var seconds = 0.0
  /// What was not drawn or written as the job asks.
  public var warnings: [String] { diagnostics.map(\.description) }
  /// The same warnings, before they become text.
  package var diagnostics: [Diagnostic] = []
  /// Why the job failed.
  public package(set) var error: Problem?

  package init(id: String, fps: Double, outputs: [OutputStatus]) {
    self.id = id
    self.fps = fps
    self.outputs = outputs
  }
}

/// One of a job's outputs. Its size and its frames are those that it has after meeting `maxBytes`, once the job is done.
public struct OutputStatus: Codable, Hashable, Sendable {
  /// The absolute path, with `%d` for a frame's number. Nil when the files are in the daemon's spool.
  public package(set) var output: String?
  /// The format's name. An animated PNG is `png`.
  public let format: String
  /// The width of its picture in pixels: a frame, or a whole sheet.
  public let width: Int
  /// The height of that picture.
  public let height: Int
  /// How many frames it has.
  public let frameCount: Int
  /// How many files hold them.
  public let fileCount: Int
  /// The size of its files together. Nil until the job is done.
  public package(set) var bytes: Int?

  package init(output: String?, format: String, width: Int, height: Int, frameCount: Int, fileCount: Int) {
    self.output = output
    self.format = format
    self.width = width
    self.height = height
    self.frameCount = frameCount
    self.fileCount = fileCount
  }
}

/// A page of jobs, newest first.
public struct JobPage: Codable, Hashable, Sendable {
  /// The jobs on this page.
  public let jobs: [JobStatus]
  /// The cursor of the next page. Nil on the last.
  public let next: String?

  package init(jobs: [JobStatus], next: String?) {
    self.jobs = jobs
    self.next = next
  }
}
