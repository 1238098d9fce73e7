import FlipEngine
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// What the page asks to have drawn.
struct FrameRequest: Decodable {
  /// The revision of the scene that the page knows.
  let scene: Int
  /// In seconds.
  let times: [Double]
  let gesture: Gesture?
  /// For an inspection of one layer: its pointer as it is written, and its copies.
  let pointer: String?
  let copies: [Int]?
  /// For a question about one drag: its pointer in the job.
  let animation: String?
}

/// What a finger finds as it takes hold of a layer.
struct Hold: Encodable {
  /// How far the drag has got.
  let progress: Double
  /// The way that the layer goes in the frame, if it moves as a whole.
  let travel: SIMD2<Double>?
}

/// A job that has been checked, and whose frames can be drawn with no further check.
///
/// It shows all of the job's frames, at the size and the rate of its first output, with their transparency.
struct DrawableJob: Sendable {
  private static let times = 0...1e9
  /// The most that several frames of one request may take in memory.
  private static let mostBytes = 64 << 20
  /// So many frames' patches fit in a header.
  private static let mostFrames = 64

  let read: ReadJob
  let spans: [AnimationSpan]
  /// By the pointers of the job's faces.
  let places: [String: WrittenPlace]
  let warnings: [Diagnostic]
  private let prepared: PreparedJob
  /// It is made when the page first points at something.
  private let inspector = Monitor<Inspector?>(nil)

  init(_ asked: ReadJob, preparer: Preparer) throws(Problem) {
    let read = try preparer.listingFolders(of: asked)
    self.read = read
    spans = read.job.animationSpans
    places = read.job.writtenPlaces(in: read.filled)
    // The warnings are those that `render` would give, so the job is checked with its own outputs too.
    do {
      warnings = try preparer.prepare(read).warnings
    } catch {
      // With no ffmpeg, a video can still be looked at.
      guard error.code == .encoderFailed else { throw error }
      warnings = [error.first.moved(to: nil).asWarning]
    }
    prepared = try preparer.prepare(read.request.choosing(.excerpt(times: nil)))
  }

  var job: Job { read.job }
  var pixelRatio: Double { job.firstPixelRatio }
  var plan: RenderPlan { prepared.outputs[0].plan }

  /// The most frames that one request may ask for.
  var longestRun: Int { min(max(Self.mostBytes / plan.frameBytes, 1), Self.mostFrames) }

  func draw(_ request: FrameRequest, on engine: Engine) throws -> PatchedRun {
    guard request.times.count <= longestRun else {
      throw Problem(.badRequest, "ask for fewer frames at once")
    }
    let file = try Descriptor.memoryFile()
    let excerpt = try prepared.excerpt(of: job(for: request), at: request.times)
    var order = RenderOrder(id: Host.randomID(), job: excerpt) { _ in .file(file) }
    order.isUrgent = true
    let status = engine.render(order)
    guard status.state == .done else {
      throw status.error.map(read.map.trace) ?? Problem(.unavailable, "the preview has ended")
    }
    return try PatchedRun(file, count: request.times.count, width: plan.width, height: plan.height)
  }

  /// The lines of `flipd inspect` for the request's times.
  func inspect(_ request: FrameRequest) throws -> [UInt8] {
    guard request.times.count <= (request.pointer == nil ? 1 : Self.mostFrames) else {
      throw Problem(.badRequest, "ask for fewer frames at once")
    }
    let job = try job(for: request)
    func made() -> Inspector { prepared.inspector(of: job, from: read.filled) }
    let own = inspector.withLock { known in
      if known == nil, request.gesture == nil { known = made() }
      return request.gesture == nil ? known : nil
    }
    let inspector = own ?? made()
    return request.times.enumerated().flatMap { index, time in
      inspector.frame(index, at: time) {
        request.pointer == nil || ($0.pointer == request.pointer && $0.copies == request.copies)
      }.jsonLine
    }
  }

  /// Of the request's drag, at its first time.
  func hold(_ request: FrameRequest) throws -> Hold {
    let spans = try job(for: request).animationSpans
    guard let span = spans.first(where: { $0.pointer == request.animation }), let place = places[span.layer] else {
      throw Problem(.badRequest, "the job has no such animation")
    }
    let travel = job.travel(in: span, of: place) { prepared.inspector(of: $0, from: read.filled) }
    return Hold(progress: span.progress(at: request.times[0]), travel: travel)
  }

  private func job(for request: FrameRequest) throws -> Job {
    guard !request.times.isEmpty, request.times.allSatisfy(Self.times.contains) else {
      throw Problem(.badRequest, "times should be a list of seconds, from 0")
    }
    guard let gesture = request.gesture else { return job }
    guard let performed = job.performing(gesture) else {
      throw Problem(.badRequest, "the gesture needs an animation with a drag, and two samples or more in order")
    }
    return performed
  }
}
