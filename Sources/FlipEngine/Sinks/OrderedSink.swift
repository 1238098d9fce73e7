import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Feeds frames in order to a pipe or an encoder.
///
/// Workers write into a ring of slots in a memory file, and a thread passes them on. So memory is bounded, a slow
/// reader holds up no worker, and a worker that dies leaves no torn frame in the stream.
final class OrderedSink: Sink {
  private struct State {
    var ready = 0
    /// Nil until the pool has closed the sink.
    var keeps: Bool?
    var report: (@Sendable (Outcome) -> Void)?
    var encoder: ChildProcess?
  }

  let target: FrameTarget
  let file: Descriptor?
  let window: Int?
  private let state = Monitor(State())

  private static let ringBytes = 32 << 20

  init(
    _ order: RenderOrder, output: Descriptor, workers: Int, link: SinkLink,
    publish: @escaping @Sendable () throws -> Void
  ) throws {
    let plan = order.job.plan
    let slots = min(max(Self.ringBytes / plan.frameBytes, workers + 1), 16 * workers)
    let ring = try Descriptor.memoryFile()
    (target, file, window) = (.slots(count: slots), ring, slots)
    Thread { [self] in
      var outcome = order.attempt {
        let encoder = plan.needsEncoder ? try EncoderProcess(order, output: output) : nil
        state.locked { $0.encoder = encoder?.process }
        let fed = Result { try feed(from: ring, slots: slots, to: encoder?.input ?? output, plan, link) }
        // When an encoder has died, its own complaint says more than a broken pipe.
        try encoder?.finish(killing: (try? fed.get()) == false)
        _ = try fed.get()
      }
      if case .failed(let problem) = outcome { link.fail(problem) }
      let (keeps, report) = state.wait { state in state.keeps.flatMap { keeps in state.report.map { (keeps, $0) } } }
      if keeps, case .done = outcome { outcome = order.attempt(publish) }
      report(outcome)
    }
  }

  /// False when the job was dropped before its last frame.
  private func feed(from ring: Descriptor, slots: Int, to sink: Descriptor, _ plan: RenderPlan, _ link: SinkLink) throws
    -> Bool
  {
    for index in 0..<plan.frames.count {
      guard state.wait(until: { $0.keeps == false ? false : $0.ready > index ? true : nil }) else { return false }
      let start = index % slots * plan.frameBytes
      try ring.copy(start..<start + plan.frameBytes, to: sink)
      link.allow(index + 1 + slots)
    }
    return true
  }

  func framesAreReady(before index: Int) { state.update { $0.ready = index } }

  func close(keeping: Bool, then report: @escaping @Sendable (Outcome) -> Void) {
    state.update { state in
      (state.keeps, state.report) = (keeping, report)
      if !keeping { state.encoder?.kill() }
    }
  }
}
