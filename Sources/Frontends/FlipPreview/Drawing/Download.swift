import FlipEngine
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A scene on its way into a file in memory, for the browser to save.
final class Download: Sendable {
  static let formats = [FileFormat.gif, .webp, .mp4]

  let format: FileFormat
  let file: Descriptor
  private let engine: Engine
  private let id = Host.randomID()
  private let progress: Monitor<(status: JobStatus, drawn: RangeSet<Int>)>

  /// Starts at once. Throws when the scene cannot be had in this format.
  init(of scene: DrawableJob, as format: FileFormat, preparer: Preparer, engine: Engine) throws {
    let job = try preparer.prepare(scene.read.request.choosing(.format(format, .all)))
    let file = try Descriptor.memoryFile()
    var status = job.status(id: id)
    // The page shows the scene's own warnings already.
    status.diagnostics = job.outputs[0].plan.warnings
    self.format = format
    self.file = file
    self.engine = engine
    progress = Monitor((status, RangeSet()))
    engine.start(RenderOrder(id: id, job: job) { _ in .file(file) }) { [progress] event in
      progress.withLock { progress in
        switch event {
        case .started: progress.status.state = .running
        case .drew(let frames, _, _):
          progress.drawn.insert(contentsOf: frames)
          progress.status.framesDone = progress.drawn.count
        case .wrote(let outputs): progress.status.note(outputs)
        case .ended(let outcome): progress.status.end(as: outcome)
        }
      }
    }
  }

  var status: JobStatus { progress.value.status }

  func cancel() { engine.cancel(id) }
}
