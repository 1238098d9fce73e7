import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// The frames of one output, as the workers are to draw them.
struct OutputWork: Sendable {
  let text: [UInt8]
  let setup: JobSetup
  let plan: RenderPlan
  let user: UInt32
  let isUrgent: Bool
  /// Whether other jobs may come that should not wait for this one's encoder.
  let isInDaemon: Bool
  /// Whether its pictures only pan or zoom slowly, which allows faster settings of the video encoder.
  var drifts = false
  /// Frames that need not be drawn.
  var framesDone = RangeSet<Int>()

  /// About what starting a decoder takes, before it has decoded anything.
  private static let decoderStartSeconds = 0.15

  /// Nil for a job with no clip.
  var decoding: Scheduler.Decoding? {
    guard setup.hasClips else { return nil }
    var total = 0.0
    var slowestFrame = 0.0
    var slowestSeek = 0.0
    for case let media? in setup.assets.map(\.media) {
      guard let frames = media.frames else { continue }
      let keyframes = max(media.picture?.keyStamps.count ?? 1, 1)
      total += media.decodingSeconds
      slowestFrame = max(slowestFrame, media.decodingSeconds / Double(frames.count))
      // On average, a seek decodes half of the way from one keyframe to the next.
      slowestSeek = max(slowestSeek, media.decodingSeconds / Double(keyframes) / 2)
    }
    return Scheduler.Decoding(
      secondsPerFrame: min(total / Double(plan.frames.count), slowestFrame),
      seekSeconds: Self.decoderStartSeconds + slowestSeek)
  }
}

/// Frames that the pool is drawing, with the sink that takes them and the thread that waits for them.
struct ActiveJob: Sendable {
  enum Event: Sendable {
    case started
    case drew(Range<Int>, bytes: Int)
    /// It comes on the sink's thread, and is to be passed on to the pool.
    case sink(SinkEvent)
  }

  let number: Int
  let family: Scheduler.OutputFamily?
  let work: OutputWork
  let sink: any Sink
  let observe: @Sendable (Event) -> Void
  /// Fulfilled when no worker draws its frames any more.
  let outcome = Promise<Outcome>()

  /// What a worker needs to know of it.
  var setup: JobSetup {
    var setup = work.setup
    setup.target = sink.target
    return setup
  }

  /// What the pool needs to know of it.
  var poolState: Pool.JobState {
    let plan = work.plan
    let frames = RangeSet(0..<plan.frames.count).subtracting(work.framesDone)
    var demand = Scheduler.Demand(frames: frames, pixels: plan.width * plan.height)
    demand.window = sink.window
    demand.pieceLength = plan.pieceLength
    demand.hasEncoder = plan.needsEncoder
    demand.decoding = work.decoding
    demand.isUrgent = work.isUrgent
    demand.family = family
    demand.user = work.user
    return Pool.JobState(demand, frameCount: plan.frames.count, firstNumber: plan.frames.firstNumber)
  }

  func begin() {
    sink.begin { [observe] in observe(.sink($0)) }
    observe(.started)
  }

  /// `piece` holds the frames' bytes, when they are a piece of an animation.
  func note(_ frames: Range<Int>, bytes: Int, piece: Descriptor?, readyBefore: Int) {
    if let piece { sink.take(piece, of: frames) }
    sink.framesAreReady(before: readyBefore)
    observe(.drew(frames, bytes: bytes))
  }

  /// Removes the temporary file of a worker that was killed as it wrote one of these frames.
  func clearLeftovers(of frames: Range<Int>) {
    guard case .files(let pattern, let rules) = sink.target else { return }
    for index in frames {
      let path = pattern.path(number: work.plan.frames.firstNumber + index)
      if let folder = try? rules.openFolder(Path.split(path).folder) {
        AtomicFile.removeLeftover(in: folder, tag: work.setup.tag(ofFrame: index))
      }
    }
  }
}

/// A probe, for whose result a thread waits.
struct PendingProbe: Sendable {
  let number: Int
  let user: UInt32
  let request: Probe
  let result = Promise<Result<ProbeResult, Problem>>()
}
