import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// A job that the pool is drawing. Once it is handed over, only the engine's thread touches it.
final class ActiveJob: @unchecked Sendable {
  let number: Int
  let order: RenderOrder
  let sink: any Sink
  let setup: JobSetup
  private(set) var done: RangeSet<Int>
  /// Set when the job is to end early.
  var outcome: Outcome?
  /// How many workers each frame has killed.
  var deaths: [Int: Int] = [:]
  var isDrained = false
  private var hasStarted = false
  private let observe: @Sendable (RenderEvent) -> Void

  init(number: Int, order: RenderOrder, sink: any Sink, observe: @escaping @Sendable (RenderEvent) -> Void) {
    (self.number, self.order, self.sink, self.observe, done) = (number, order, sink, observe, order.framesDone)
    var setup = order.job.setup
    (setup.target, setup.tag, setup.outputName) = (sink.target, order.id, order.outputName)
    self.setup = setup
  }

  private var leadingFrames: Int { done.ranges.first.map { $0.lowerBound == 0 ? $0.upperBound : 0 } ?? 0 }
  var isComplete: Bool { leadingFrames >= order.job.plan.frames.count && (isDrained || sink.window == nil) }

  func noteStart() {
    if !hasStarted { observe(.started) }
    hasStarted = true
  }

  func note(_ frames: Range<Int>, bytes: Int) {
    done.insert(contentsOf: frames)
    sink.framesAreReady(before: leadingFrames)
    observe(.drew(frames, bytes: bytes))
  }

  /// Removes the temporary file of a worker that was killed as it wrote one of these frames.
  func clearLeftovers(of frames: Range<Int>) {
    guard case .files(let pattern, let rules) = setup.target else { return }
    for index in frames {
      let parent = Path.split(pattern.path(number: order.job.plan.frames.firstNumber + index)).folder
      if let folder = try? rules.openFolder(parent) {
        AtomicFile.removeLeftover(in: folder, tag: setup.tag(ofFrame: index))
      }
    }
  }

  func close() {
    let (outcome, observe) = (outcome, observe)
    sink.close(keeping: outcome == nil) { observe(.ended(outcome ?? $0)) }
  }
}
