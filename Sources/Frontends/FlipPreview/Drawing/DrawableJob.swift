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
  let warnings: [Diagnostic]
  private let prepared: PreparedJob

  init(_ asked: ReadJob, preparer: Preparer) throws(Problem) {
    let read = try preparer.listingFolders(of: asked)
    self.read = read
    spans = read.job.animationSpans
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

  /// Where the faces of the layers with a drag lie at the request's first time, and those of their sublayers.
  func draggableOutlines(_ request: FrameRequest) throws -> [FaceOutline] {
    let draggable = Set(spans.filter { $0.animation.drag != nil }.map { $0.layer + "/" })
    let outlines = try job(for: request).outlines(
      at: request.times[0], imageSizes: prepared.imageSizes, recordings: prepared.recordings(of: job))
    return outlines.filter { outline in draggable.contains(where: (outline.layer + "/").hasPrefix) }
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
