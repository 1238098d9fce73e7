import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Feeds frames in order to a pipe or an encoder.
///
/// Workers write into a ring of slots in a memory file, and a feeder thread passes them on. So memory is bounded, a
/// slow reader holds up no worker, and a worker that dies leaves no torn frame in the stream. With an encoder, a second
/// thread holds that process to the limits. The engine's thread only says which frames are ready.
final class OrderedSink: Sink {
  private struct State {
    /// The frames before this one are in the ring.
    var ready = 0
    /// Whether the sink was closed, perhaps before its last frame.
    var isDropped = false
    /// Whether the feeder is waiting for the encoder, and not for frames.
    var isPushing = false
    var encoder: EncoderProcess?
    var hasBegun = false
    var hasEnded = false
  }

  let target: FrameTarget
  private let ring: Descriptor
  private let slots: Int
  private let work: OutputWork
  private let draft: DraftFile
  private let workers: Int
  private let state = Monitor(State())

  private static let ringBytes = 32 << 20
  private static let mostSlotsForEachWorker = 16
  private static let lookSeconds = 0.1

  init(_ work: OutputWork, into draft: DraftFile, workers: Int) throws {
    self.work = work
    self.draft = draft
    self.workers = workers
    let affordableSlots = Self.ringBytes / work.plan.slotBytes
    slots = min(max(affordableSlots, workers + 1), Self.mostSlotsForEachWorker * workers)
    ring = try .memoryFile()
    target = .slots(count: slots)
  }

  var file: Descriptor? { ring }
  var window: Int? { slots }

  func begin(_ report: @escaping @Sendable (SinkEvent) -> Void) {
    state.withLock { $0.hasBegun = true }
    Thread { [self] in
      let ending = SinkEvent(after: { try encode(report) }, writing: work.setup.outputName)
      state.withLock { $0.hasEnded = true }
      report(ending)
    }
  }

  private func encode(_ report: @escaping @Sendable (SinkEvent) -> Void) throws {
    let encoder = work.plan.needsEncoder ? try EncoderProcess(work, into: draft, workers: workers) : nil
    state.withLock { $0.encoder = encoder }
    if let encoder { Thread { [self] in watch(encoder, report) } }
    let fed = Result { try feed(encoder?.input ?? draft.file, report) }
    // When an encoder has died, its own complaint says more than a broken pipe.
    try encoder?.finish(killing: state.value.isDropped)
    try fed.get()
  }

  private func feed(_ sink: Descriptor, _ report: (SinkEvent) -> Void) throws {
    let plan = work.plan
    for index in 0..<plan.frames.count {
      guard waitForFrame(index) else { return }
      let start = index % slots * plan.slotBytes
      try ring.copy(start..<start + plan.slotBytes, to: sink)
      report(.hasRoom(framesBefore: index + 1 + slots))
    }
  }

  /// False when the sink is closed first.
  private func waitForFrame(_ index: Int) -> Bool {
    state.wait { state in
      state.isPushing = state.ready > index
      return state.isPushing || state.isDropped ? () : nil
    }
    return !state.value.isDropped
  }

  /// Holds the encoder to the limits, and tells how its file grows.
  private func watch(_ encoder: EncoderProcess, _ report: (SinkEvent) -> Void) {
    let limits = work.setup.limits
    var watchdog = Watchdog(at: Host.now)
    var reportedSize = 0
    while state.wait(seconds: Self.lookSeconds, until: { $0.hasEnded ? () : nil }) == nil {
      let usage = encoder.usage
      let newTicks = usage.ticks - watchdog.ticks
      if newTicks > 0 { report(.computed(seconds: Double(newTicks) * ChildProcess.secondsPerTick)) }
      // An encoder may rightly wait for frames, or for the reader of a pipe.
      if !state.value.isPushing || !draft.canSeek { watchdog.noteSignOfLife(at: Host.now) }
      switch watchdog.judge(usage, doing: .encoding, under: limits, at: Host.now) {
      case nil: break
      case .hung, .tooSlow: encoder.kill()
      case .tooLarge(let bytes): report(.failed(encoder.problem(ofUsing: bytes, under: limits)))
      }
      if let size = try? draft.file.status().size, size > reportedSize {
        report(.grew(bytes: size - reportedSize))
        reportedSize = size
      }
    }
  }

  func framesAreReady(before index: Int) { state.withLock { $0.ready = index } }

  func close() {
    state.withLock { state in
      state.isDropped = true
      state.encoder?.kill()
    }
    state.wait { $0.hasEnded || !$0.hasBegun ? () : nil }
  }
}
