import FlipProtocol

/// A message from flipd to a worker.
package enum Request: Codable, Sendable {
  /// Answered by `probed`.
  case probe(Probe)
  /// Comes with the job's text, and with the file for its frames unless they go to paths.
  case load(job: Int, JobSetup)
  /// Draws frames of a job that is loaded. Answered by `progress`, once or more, or by `failed`.
  case run(job: Int, frames: Range<Int>)
  /// Ends the current run after its current frame. A piece of an animation is finished first.
  case stop
  /// Frees what `load` has set up.
  case forget(job: Int)
  /// For a worker outside the pool: makes one file of the raw frames on standard input, or mixes the sound.
  /// Comes with the job's text.
  case encode(JobSetup)
}

/// A message from a worker to flipd.
package enum Reply: Codable, Sendable {
  /// The first reply of a worker that has started.
  case ready(Capabilities)
  case probed(ProbeResult)
  /// The run's next `frames` are written. `isLast` ends the run, whether or not it is complete.
  /// A piece is reported whole, and comes with a file of its bytes.
  case progress(frames: Int, bytes: Int, isLast: Bool)
  /// Ends a run, or says why the worker cannot start.
  case failed(Problem)
  /// The worker holds things that it cannot free, and should be replaced when it is next idle.
  case worn
}

/// What a worker has found on this machine.
package struct Capabilities: Codable, Sendable {
  /// After an upgrade, a daemon that is still running would start the newer worker.
  package private(set) var version = flipdVersion
  /// `osmesa` or `egl`.
  package var backend: String
  /// OpenGL's renderer and version strings.
  package var renderer: String

  package init(backend: String, renderer: String) {
    self.backend = backend
    self.renderer = renderer
  }
}
