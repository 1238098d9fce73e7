import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

extension API {
  func postedFrame(_ call: Call) throws -> HTTPResponse {
    try draw(try call.request.body.withBytes { try prepareFrame(of: $0, base: base(for: call), call) })
  }

  func storedFrame(_ call: Call) throws -> HTTPResponse {
    let record = try record(for: call)
    return try draw(prepareFrame(of: queue.journal.text(of: record.id) ?? [], base: record.terms.base, call))
  }

  /// The job with an output of one frame. Of its own output, only the matte and the quality are kept.
  private func prepareFrame(of text: [UInt8], base: String, _ call: Call) throws -> PreparedJob {
    let time =
      try call.value("time", "seconds, from 0") { Double($0).flatMap { (0...1e9).contains($0) ? $0 : nil } } ?? 0
    let formats = Output.Format.allCases.map(\.rawValue).joined(separator: ", ")
    let format = try call.value("format", "one of \(formats)", read: Output.Format.init(named:)) ?? .png
    var document = try Job.document(text, limits: preparer.limits)
    let matte = document["output"]?["matte"].flatMap { $0.text?.lowercased() == "none" && format != .gif ? nil : $0 }
    document["output"] = .object([
      "format": .string(format.rawValue), "times": .numbers([time]), "matte": matte,
      "quality": document["output"]?["quality"],
    ])
    var submission = Submission(document, base: base)
    submission.numbered = !format.isVideo
    return try preparer.prepare(submission)
  }

  private func draw(_ job: PreparedJob) throws -> HTTPResponse {
    let file = try Descriptor.memoryFile()
    var order = RenderOrder(id: Host.randomID(), job: job, to: job.plan.needsEncoder ? .pipe(file) : .memory(file))
    order.isUrgent = true
    let status = engine.render(order)
    guard status.state == .done else {
      throw status.error ?? Problem(.unavailable, "the daemon is stopping; try again")
    }
    var response = HTTPResponse(type: job.plan.format.mediaType, .file(file))
    response.headers.merge(["Flipd-Width": "\(status.width)", "Flipd-Height": "\(status.height)"]) { $1 }
    return response
  }
}
