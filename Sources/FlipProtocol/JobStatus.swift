/// Where a job stands.
public struct JobStatus: Codable, Hashable, Sendable {
  public enum State: String, Codable, CaseIterable, Sendable {
    case queued, running, done, failed, cancelled

    public var hasEnded: Bool { self != .queued && self != .running }
  }

  public package(set) var id: String
  public package(set) var state = State.queued
  /// Of a frame, in pixels.
  public let width: Int
  public let height: Int
  public let fps: Double
  public let format: String
  public let frameCount: Int
  public package(set) var framesDone = 0
  public package(set) var fileCount: Int
  /// The output's absolute path, with `%d` for a frame's number. Nil when the files are in the daemon's spool.
  public package(set) var output: String?
  /// How long the job has run.
  public package(set) var seconds = 0.0
  public package(set) var warnings: [String] = []
  public package(set) var error: Problem?

  package init(id: String, width: Int, height: Int, fps: Double, format: String, frameCount: Int, fileCount: Int) {
    (self.id, self.width, self.height, self.fps) = (id, width, height, fps)
    (self.format, self.frameCount, self.fileCount) = (format, frameCount, fileCount)
  }
}

/// A page of jobs, newest first.
public struct JobPage: Codable, Hashable, Sendable {
  public let jobs: [JobStatus]
  /// The cursor of the next page. Nil on the last.
  public let next: String?

  package init(jobs: [JobStatus], next: String?) { (self.jobs, self.next) = (jobs, next) }
}

public struct Health: Codable, Hashable, Sendable {
  public let version: String
  /// OpenGL's renderer and version strings.
  public let renderer: String
  /// `osmesa` or `egl`.
  public let backend: String
  public let workers: Int
  /// Jobs that have not ended.
  public let queueLength: Int

  package init(renderer: String, backend: String, workers: Int, queueLength: Int) {
    (version, self.renderer, self.backend, self.workers, self.queueLength) = (
      flipdVersion, renderer, backend, workers, queueLength
    )
  }
}

package let flipdVersion = "1.1.0"
