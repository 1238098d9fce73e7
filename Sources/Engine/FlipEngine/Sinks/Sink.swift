import FlipProtocol
import FlipWire
import Posix

/// The engine's side of an output. Workers write the frames, and a sink makes them into the result.
///
/// Workers finish frames in any order, but a pipe, an encoder and an animation need them in order. The engine's thread
/// calls `begin`, `take` and `framesAreReady`, so those must not block, and a sink with work to do starts a thread. The
/// output's thread calls `close`.
protocol Sink: Sendable {
  var target: FrameTarget { get }
  /// What workers write into, unless they make files of their own.
  var file: Descriptor? { get }
  /// How far frames may run ahead of the sink. Nil when it takes them in any order.
  var window: Int? { get }

  /// Called with the job's first run, so that a job that waits has no encoder.
  func begin(_ report: @escaping @Sendable (SinkEvent) -> Void)
  /// Takes the encoded bytes of a piece of an animation.
  func take(_ piece: Descriptor, of frames: Range<Int>)
  func framesAreReady(before index: Int)
  /// Stops whatever the sink is still doing, and waits for that.
  func close()
}

extension Sink {
  func begin(_ report: @escaping @Sendable (SinkEvent) -> Void) {}
  func take(_ piece: Descriptor, of frames: Range<Int>) {}
  func framesAreReady(before index: Int) {}
  func close() {}
}

/// What a sink with a window tells the pool.
enum SinkEvent: Sendable {
  case hasRoom(framesBefore: Int)
  case grew(bytes: Int)
  /// Its encoder has used this much more processor time.
  case computed(seconds: Double)
  /// It has passed on every frame, and its encoder has ended.
  case drained
  case failed(Problem)

  /// The last event of a sink that does `work` to the file of this name.
  init(after work: () throws -> Void, writing name: String) {
    do {
      try work()
      self = .drained
    } catch {
      self = .failed(Problem(error, writing: name))
    }
  }
}

/// A sink whose frames are in their final place as soon as workers have written them.
struct DirectSink: Sink {
  let target: FrameTarget
  var file: Descriptor?
  let window: Int? = nil
}
