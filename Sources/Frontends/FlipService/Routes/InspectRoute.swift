import FlipEngine
import FlipHTTP
import FlipJSON
import FlipProtocol
import FlipScene
import Posix

extension API {
  private static let mostInspectionMebibytes = 256

  /// The lines wait for their client in a file. So a client that reads slowly holds only bytes of its quota, and no job
  /// in the daemon's memory.
  func inspect(_ call: APICall) throws -> HTTPResponse {
    let times = try call.value("times", FrameChoice.timesHint) { text in
      FrameChoice.times(text).flatMap { $0.allSatisfy(APICall.times.contains) ? $0 : nil }
    }
    let frames = try call.value("frames", FrameChoice.rangeHint, read: FrameChoice.range)
    guard times == nil || frames == nil else { throw Problem(.badRequest, "times cannot be used with frames") }
    let admission = queue.admission
    let reservation = QuotaReservation(in: queue, for: call.owner)
    return try admission.drawingFrame(for: call.owner) {
      try admission.holdingText(of: call.request.body.count, for: call.owner, alone: true) { permit in
        try reservation.asJob {
          var request = try postedJob(of: call)
          request.user = call.owner
          return try permit.reading(request, limits: preparer.limits) { request in
            let inspection = try admission.checking(for: call.owner) {
              try Inspection(request, times: times, frames: frames, layer: call["layer"], preparer: preparer)
            }
            return try answer(call, with: inspection, within: reservation)
          }
        }
      }
    }
  }

  private func answer(_ call: APICall, with inspection: Inspection, within reservation: QuotaReservation) throws
    -> HTTPResponse
  {
    let remedy = "ask for fewer frames, or for one layer"
    let file = try queue.spool.scratchFile()
    let deadline = Host.now + preparer.limits[.frameSeconds]
    var bytes = 0
    try inspection.lines { piece in
      bytes += piece.count
      guard !call.request.socket.hasHungUp else { throw Problem.clientGone }
      guard bytes >> 20 < Self.mostInspectionMebibytes else {
        throw Problem(.limitExceeded, "the answer would pass \(Self.mostInspectionMebibytes) MiB", remedy: remedy)
      }
      guard Host.now < deadline else {
        throw Problem(.limitExceeded, "the answer takes longer than the limit frameSeconds", remedy: remedy)
      }
      try reservation.store(bytes)
      try file.write(piece)
    }
    let held = try HeldFile(file, within: reservation)
    var response = HTTPResponse(type: "application/x-ndjson", .countedFile(CountedFile(held, range: 0..<held.size)))
    response.warnings = inspection.warnings
    return response
  }
}
