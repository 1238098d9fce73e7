import FlipEngine
import FlipProtocol
import FlipScene
import Posix

/// Tiny jobs that really read and write each format. A library may have a loader, and yet lack the plugin behind it.
struct Trials {
  private static let size = SIMD2<Double>(16, 16)

  let engine: Engine

  /// Each method gives why its job has failed, or nil.
  func failure(reading image: String) -> String? { failure(writing: .rgba, Layer { $0.front.image = image }) }

  func failure(playing clip: String) -> String? {
    failure(writing: .rgba, Layer { $0.front.video = Video(path: clip) })
  }

  func failure(writing format: FileFormat, _ layer: Layer = Layer(), sound: String? = nil) -> String? {
    let job = Job(size: Self.size) { job in
      job.layers = [layer]
      job.audio = sound.map { [Audio(path: $0)] } ?? []
      job.output = Output { $0.format = format }
    }
    var request = JobRequest(preset: job, base: "/")
    request.layouts = [FileLayout.oneFile]
    do {
      let file = try Descriptor.memoryFile()
      let order = RenderOrder(id: Host.randomID(), job: try Preparer(engine: engine).prepare(request)) { _ in
        .file(file)
      }
      return engine.render(order).error?.detail
    } catch {
      return Problem(error).detail
    }
  }
}
