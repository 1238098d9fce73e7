import FlipEngine
import FlipProtocol
import FlipScene

extension API {
  private static let budgets = 1...1_000_000_000

  func postedFrame(_ call: Call) throws -> HTTPResponse {
    try frame(for: call, base: base(for: call), textBytes: call.request.body.count) {
      try Posting(call.request, limits: preparer.limits)
    }
  }

  func storedFrame(_ call: Call) throws -> HTTPResponse {
    let record = try record(for: call)
    return try frame(for: call, base: record.terms.base, scope: record.terms.template, textBytes: record.textBytes) {
      Posting(job: try queue.text(of: record.id), limits: preparer.limits)
    }
  }

  private func frame(
    for call: Call, base: String, scope: TemplateScope? = nil, textBytes: Int, read: () throws -> Posting
  )
    throws -> HTTPResponse
  {
    let output = try frameOutput(for: call)
    let limits = preparer.limits
    let intake = queue.intake
    let isWanted = { !call.request.socket.hasHungUp }
    let rendering = try intake.drawingFrame(for: call.owner) {
      // A worker reads the job too, so a large one goes alone until it is drawn.
      try intake.holdingText(of: textBytes, for: call.owner, alone: true) { room in
        guard isWanted() else { throw Problem.clientGone }
        let posting = try read()
        let template = try PictureOutput.template(of: posting.document(), isGivenValues: posting.hasValues)
        return try room.fill(template, with: posting.values(), limits: limits) { filled in
          try draw(for: call.owner, while: isWanted) {
            var submission = try output.submission(of: filled, base: base, limits: limits)
            submission.template = scope
            return submission
          }
        }
      }
    }
    return rendering.response(with: 0..<rendering.file.size)
  }

  private func frameOutput(for call: Call) throws -> PictureOutput {
    PictureOutput(
      format: try call.value("format", FileFormat.list(), read: FileFormat.init(named:)) ?? .png,
      time: try call.seconds("time") ?? 0,
      model: .first,
      quality: try call.integer("quality", in: Output.qualities),
      effort: try call.value("effort", "fast, balanced or small", read: Output.Effort.init),
      maxBytes: try call.integer("maxBytes", in: Self.budgets))
  }
}
