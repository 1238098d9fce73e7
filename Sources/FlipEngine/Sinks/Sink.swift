import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// The engine's side of a job's output. Workers write the frames, and a sink makes them into the result.
protocol Sink: Sendable {
  var target: FrameTarget { get }
  /// What workers write into, unless they make files of their own.
  var file: Descriptor? { get }
  /// How far frames may run ahead of the sink. Nil when it takes them in any order.
  var window: Int? { get }

  /// Called once the pool holds the job, and so can hear of it.
  func begin(_ report: @escaping @Sendable (SinkEvent) -> Void)
  func framesAreReady(before index: Int)
  /// Finishes the output or drops it, without blocking the caller.
  func close(keeping: Bool, then report: @escaping @Sendable (Outcome) -> Void)
}

/// What a sink with a window tells the pool.
enum SinkEvent: Sendable {
  case hasRoom(framesBefore: Int)
  case grew(bytes: Int)
  /// It has passed on every frame, and its encoder has ended.
  case drained
  case failed(Problem)
}

/// A sink whose frames are in their final place as soon as workers have written them.
private struct DirectSink: Sink {
  let target: FrameTarget
  var file: Descriptor?
  let window: Int? = nil
  /// The last step, which may be slow.
  var finish: (@Sendable () -> Outcome)?

  func begin(_ report: @escaping @Sendable (SinkEvent) -> Void) {}
  func framesAreReady(before index: Int) {}

  func close(keeping: Bool, then report: @escaping @Sendable (Outcome) -> Void) {
    guard keeping, let finish else { return report(.done) }
    Thread { report(finish()) }
  }
}

extension RenderOrder {
  func openSink(workers: Int) throws -> any Sink {
    let plan = job.plan
    let target: FrameTarget = plan.format.isRaw ? .slots(count: plan.frames.count) : .whole
    switch destination {
    case .memory(let file): return DirectSink(target: target, file: file)
    case .pipe(let pipe) where plan.layout == .single:
      let file = try Descriptor.memoryFile()
      return DirectSink(target: target, file: file) { attempt { try file.copy(0..<file.status().size, to: pipe) } }
    case .pipe(let pipe): return try OrderedSink(self, output: pipe, workers: workers, publish: {})
    case .ownPath, .spool: break
    }
    guard let (pattern, rules) = place else {
      throw Problem(.invalidJob, "the job has no output path", pointer: "/output")
    }
    if plan.layout == .separate { return DirectSink(target: .files(pattern, rules)) }
    let (parent, name) = Path.split(pattern.path(number: 0))
    let file = try AtomicFile(name, in: rules.makeFolder(parent), tag: id)
    if plan.needsEncoder {
      return try OrderedSink(self, output: file.descriptor, workers: workers, publish: file.publish)
    }
    return DirectSink(target: target, file: file.descriptor) { attempt(file.publish) }
  }

  func attempt(_ step: () throws -> Void) -> Outcome {
    do {
      try step()
      return .done
    } catch {
      return .failed(Problem(error, writing: outputName))
    }
  }
}
