import FlipEngine
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A scene on its way into a file in memory, for the browser to save.
final class Download: Sendable {
  static let formats = ["gif", "webp", "mp4"].compactMap(FileFormat.init(named:))

  let format: FileFormat
  let file: Descriptor
  private let engine: Engine
  private let id = Host.randomID()
  private let progress: Monitor<(status: JobStatus, drawn: RangeSet<Int>)>

  /// Starts at once. Throws when the scene cannot be had in this format.
  init(of scene: Scene, as format: FileFormat, preparer: Preparer, engine: Engine) throws {
    let job = try preparer.prepare(scene.job, to: Self.output(of: scene.job, as: format), base: scene.base)
    let file = try Descriptor.memoryFile()
    var status = job.status(id: id)
    // The page shows the scene's own warnings already.
    status.warnings = job.outputs[0].plan.warnings
    self.format = format
    self.file = file
    self.engine = engine
    progress = Monitor((status, RangeSet()))
    engine.start(RenderOrder(id: id, job: job) { _ in .file(file) }) { [progress] event in
      progress.locked { progress in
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

  /// All frames, with the settings of the job's own output in this format. With none, the first output lends those that
  /// mean the same in every format.
  static func output(of job: Job, as format: FileFormat) -> Output {
    let own = job.allOutputs.first { output in
      let name = output.formatName ?? output.path.flatMap { try? PathPattern($0).fileExtension }
      return name.flatMap(FileFormat.init(named:))?.codec == format.codec
    }
    let model = own ?? job.allOutputs[0]
    var output = Output()
    output.formatName = format.name
    output.pixelRatio = model.pixelRatio ?? job.scale
    output.fps = model.fps ?? job.rate
    output.effort = model.effort
    output.quality = own?.quality
    output.lossy = own?.lossy
    output.maxBytes = own?.maxBytes
    if case .color(let color) = model.matte, color.alpha == 1 { output.matte = model.matte }
    if format.alpha == .onRequest, model.matte == .transparent { output.matte = .transparent }
    if let own { output.matte = own.matte }
    if !format.isVideo {
      output.loop = model.loop
      output.plays = model.plays
    }
    return output
  }
}
