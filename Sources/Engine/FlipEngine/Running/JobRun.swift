import FlipProtocol
import FlipWire
import Posix

/// Takes one order to its end. Its outputs are made side by side, so that a worker decodes their images once.
///
/// It lets that work be plain blocking code. `run` makes the first output on the calling thread, and starts a thread
/// for each other one. Those wait in `draw` while the engine's thread hands out their frames. Any thread may call
/// `stop`.
///
/// All of a job is drawn in one set of installed fonts. If those change meanwhile, it starts over where it can.
final class JobRun: Sendable {
  /// Thrown to an output whose job has been stopped.
  struct Stopped: Error {}

  private struct State {
    /// Set when the job is to end early.
    var stop: Outcome?
    /// Why it was stopped from outside, which holds even if it would start over.
    var request: Outcome?
    /// The growth of each output's files that the observer has been told of.
    var reportedBytes: [Int: Int] = [:]
    /// The pool's numbers for what it is drawing of this job.
    var active: Set<Int> = []
    var written: [Int: WrittenOutput] = [:]
  }

  /// Installing fonts may change them several times in a row. The job is started at most this often.
  private static let mostStarts = 5

  let engine: Engine
  private let currentOrder: Monitor<RenderOrder>
  private let observer: @Sendable (RenderEvent) -> Void
  private let family: Scheduler.OutputFamily?
  private let state = Monitor(State())

  var order: RenderOrder { currentOrder.value }

  init(_ order: RenderOrder, on engine: Engine, observe: @escaping @Sendable (RenderEvent) -> Void) {
    currentOrder = Monitor(order)
    self.engine = engine
    observer = observe
    family = order.family(numbered: engine.newNumber())
  }

  func observe(_ event: RenderEvent) {
    if case .drew(_, let output, let bytes) = event { state.withLock { $0.reportedBytes[output, default: 0] += bytes } }
    observer(event)
  }

  /// Blocks until the job has ended.
  func run() {
    var outcome = attempt()
    var starts = 1
    while case .failed(let problem) = outcome, problem.first.code == .fontsChanged {
      engine.fonts.distrust(order.job.setup.fonts)
      // What has gone down a pipe cannot be taken back.
      guard !order.writesToPipe, starts < Self.mostStarts else { break }
      outcome = startOver()
      starts += 1
    }
    observe(.ended(outcome))
  }

  private func startOver() -> Outcome {
    do {
      try forgetProgress()
      try takeUpNewFonts()
    } catch {
      return state.value.request ?? .failed(Problem(error))
    }
    return attempt()
  }

  private func forgetProgress() throws {
    let earlier = state.withLock { state in
      let fresh = State(stop: state.request, request: state.request)
      return exchange(&state, with: fresh)
    }
    for (output, bytes) in earlier.reportedBytes { observer(.drew(0..<0, output: output, bytes: -bytes)) }
    for case .file(let file) in order.destinations { try file.empty() }
  }

  private func takeUpNewFonts() throws {
    guard let job = try order.job.recheckedForNewFonts(on: engine) else { return }
    currentOrder.withLock { order in
      order.job = job
      order.framesDone = RangeSet()
    }
  }

  private func attempt() -> Outcome {
    // The first output needs no further thread, and most jobs have only that one.
    let others = order.job.outputs.indices.dropFirst().map { index in Thread { [self] in make(output: index) } }
    make(output: 0)
    for thread in others { thread.join() }
    let state = state.value
    let written = order.job.outputs.indices.compactMap { state.written[$0] }
    guard written.count == order.job.outputs.count else { return state.stop ?? .cancelled }
    observe(.wrote(written))
    return .done
  }

  private func make(output index: Int) {
    let output = OutputRun(index, of: self)
    do {
      let written = try output.make()
      state.withLock { $0.written[index] = written }
    } catch is Stopped {
      endOutputs(as: .cancelled)
    } catch {
      endOutputs(as: .failed(order.job.outputs[index].blame(Problem(error, writing: output.name))))
    }
  }

  /// Ends the job for good.
  func stop(as outcome: Outcome) {
    state.withLock { $0.request = $0.request ?? outcome }
    endOutputs(as: outcome)
  }

  /// Cancels all that the pool is drawing for this job. If it is called twice, the first outcome stays.
  private func endOutputs(as outcome: Outcome) {
    state.withLock { state in
      state.stop = state.stop ?? outcome
      for number in state.active { engine.post { $0.tell(.jobCancelled(number)) } }
    }
  }

  /// Has the workers draw some frames into a sink, and waits until the sink has them all.
  func draw(_ work: OutputWork, into sink: any Sink, onProgress: @escaping @Sendable (Range<Int>, Int) -> Void) throws {
    let number = engine.newNumber()
    let job = ActiveJob(number: number, family: family, work: work, sink: sink) { [self] event in
      switch event {
      case .started: observe(.started)
      case .drew(let frames, let bytes): onProgress(frames, bytes)
      case .sink(let event): engine.post { $0.tell(.sinkReported(job: number, event)) }
      }
    }
    // Under the lock, so that the pool hears of the job before it hears of a stop.
    try state.withLock { state in
      guard state.stop == nil else { throw Stopped() }
      state.active.insert(number)
      engine.post { $0.add(job) }
    }
    let outcome = job.outcome.wait()
    state.withLock { _ = $0.active.remove(number) }
    sink.close()
    switch outcome {
    case .done: return
    case .failed(let problem): throw problem
    case .cancelled: throw Stopped()
    }
  }
}
