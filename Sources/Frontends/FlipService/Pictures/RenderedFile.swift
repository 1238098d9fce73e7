import FlipEngine
import FlipHTTP
import FlipProtocol
import FlipScene
import Posix

/// A picture that was drawn to be an answer, and is stored nowhere.
struct RenderedFile: Sendable {
  let file: HeldFile
  let format: FileFormat
  let status: JobStatus

  /// A range of the picture's bytes, with the headers that tell of it.
  func response(with range: Range<Int>) -> HTTPResponse {
    var response = HTTPResponse(type: format.mediaType, .countedFile(CountedFile(file, range: range)))
    response.headers["Flipd-Width"] = "\(status.width)"
    response.headers["Flipd-Height"] = "\(status.height)"
    response.warnings = status.diagnostics
    return response
  }
}

extension API {
  /// A larger frame waits for its client on the disk.
  private static let largestFrameInMemory = 16 << 20
  /// How often an animation is held to its owner's quota, and to whether anyone still waits for it.
  private static let watchSeconds = 0.1

  /// Draws the only output of a request. Meanwhile it counts as one of its user's jobs.
  func draw(_ request: JobRequest, while isWanted: () -> Bool) throws -> RenderedFile {
    guard isWanted() else { throw Problem.clientGone }
    let reservation = QuotaReservation(in: queue, for: request.user)
    return try reservation.asJob {
      let job = try queue.admission.checking(for: request.user) { try preparer.prepare(request) }
      let plan = job.outputs[0].plan
      try reservation.store(plan.rawBytes ?? 0)
      let isFrame = plan.frames.count == 1
      let fitsMemory = isFrame && plan.frameBytes <= Self.largestFrameInMemory
      let file = try fitsMemory ? .memoryFile() : queue.spool.scratchFile()
      var order = RenderOrder(id: Host.randomID(), job: job) { _ in .file(file) }
      order.isUrgent = isFrame
      let status =
        isFrame
        ? engine.render(order)
        : render(order) {
          guard isWanted() else { throw Problem.clientGone }
          try reservation.store(file.status().size)
        }
      guard status.state == .done else { throw status.error ?? Problem.stopping }
      return RenderedFile(file: try HeldFile(file, within: reservation), format: plan.format, status: status)
    }
  }

  /// Runs an order to its end, and calls `watch` now and then. What that throws fails the job.
  private func render(_ order: RenderOrder, watch: () throws -> Void) -> JobStatus {
    let ending = Promise<JobStatus>()
    Thread { [engine] in ending.fulfil(engine.render(order)) }
    while true {
      if let status = ending.wait(seconds: Self.watchSeconds) { return status }
      do { try watch() } catch { engine.cancel(order.id, as: .failed(Problem(error))) }
    }
  }
}
