import FlipEngine
import FlipHTTP
import FlipProtocol
import FlipScene

extension API {
  private static let budgets = 1...1_000_000_000

  func postedFrame(_ call: APICall) throws -> HTTPResponse {
    try frame(for: call, textBytes: call.request.body.count) { try postedJob(of: call) }
  }

  func storedFrame(_ call: APICall) throws -> HTTPResponse {
    let record = try record(for: call)
    return try frame(for: call, textBytes: record.terms.textBytes) { try queue.request(toRepeat: record) }
  }

  /// `readRequest` brings the job's text into memory, so it is called only once there is room for that.
  private func frame(for call: APICall, textBytes: Int, readRequest: () throws -> JobRequest) throws -> HTTPResponse {
    let output = try frameChoice(of: call)
    let admission = queue.admission
    let isWanted = { !call.request.socket.hasHungUp }
    let rendering = try admission.drawingFrame(for: call.owner) {
      // A worker reads the job too, so a large one goes alone until it is drawn.
      try admission.holdingText(of: textBytes, for: call.owner, alone: true) { permit in
        guard isWanted() else { throw Problem.clientGone }
        var request = try readRequest()
        request.output = output
        request.user = call.owner
        return try permit.reading(request, limits: preparer.limits) { try draw($0, while: isWanted) }
      }
    }
    return rendering.response(with: 0..<rendering.file.size)
  }

  private func frameChoice(of call: APICall) throws -> OutputChoice {
    let format = try call.value("format", FileFormat.list(), read: FileFormat.init(named:)) ?? .png
    let time = try call.seconds("time") ?? 0
    let encoding = OutputChoice.Encoding(
      quality: try call.integer("quality", in: Output.qualities),
      effort: try call.value("effort", "fast, balanced or small", read: Output.Effort.init),
      maxBytes: try call.integer("maxBytes", in: Self.budgets),
      pixelRatio: try call.number("pixelRatio", in: Output.askedPixelRatios))
    return .frame(format, at: time, encoding)
  }
}
