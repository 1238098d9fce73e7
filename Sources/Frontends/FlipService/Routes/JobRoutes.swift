import FlipEngine
import FlipHTTP
import FlipProtocol
import FlipScene
import FlipWire
import Posix

extension API {
  private static let longestKey = 255
  private static let pageSizes = 1...1000
  private static let usualPageSize = 100
  /// How often a request that waits looks whether its client has gone.
  private static let hangUpCheckSeconds = 1.0
  /// Events come at most this often. A quiet stream gets a line now and then, so that it is not closed as idle.
  private static let shortestEventPause = 0.05
  private static let longestEventPause = 20.0

  func submit(_ call: APICall) throws -> HTTPResponse {
    try acceptOnce(call) { key in
      try queue.admission.holdingText(of: call.request.body.count, for: call.owner) { permit in
        try permit.reading(postedJob(of: call), limits: preparer.limits) { try queue.accept($0, key: key) }
      }
    }
  }

  func check(_ call: APICall) throws -> HTTPResponse {
    let admission = queue.admission
    let forecast = try admission.holdingText(of: call.request.body.count, for: call.owner) { permit in
      try QuotaReservation(in: queue, for: call.owner).asJob {
        try permit.reading(postedJob(of: call), limits: preparer.limits) { request in
          try admission.checking(for: call.owner) { try preparer.prepare(request, depth: .thorough).forecast }
        }
      }
    }
    return HTTPResponse(forecast)
  }

  func postedJob(of call: APICall) throws -> JobRequest {
    try PostedBody.request(ofJobIn: call, base: base(for: call), limits: preparer.limits)
  }

  /// Answers with the status of the job that `accept` queues under the call's `Idempotency-Key`, or that has that key.
  func acceptOnce(_ call: APICall, accept: (_ key: String?) throws -> JobStatus) throws -> HTTPResponse {
    let waits = try call.flag("wait")
    let key = call.request.headers["idempotency-key"].flatMap { $0.isEmpty ? nil : $0 }
    guard key?.utf8.count ?? 0 <= Self.longestKey else {
      throw Problem(.badRequest, "an Idempotency-Key has at most \(Self.longestKey) bytes")
    }
    let status = try queue.once(key: key, owner: call.owner) { try accept(key) }
    var response =
      waits ? HTTPResponse(job: try final(status, for: call)) : HTTPResponse(status: HTTPResponse.accepted, job: status)
    response.headers["Location"] = "/v1/jobs/\(status.id)"
    return response
  }

  func status(_ call: APICall) throws -> HTTPResponse {
    let status = try record(for: call).status
    return HTTPResponse(job: try call.flag("wait") ? final(status, for: call) : status)
  }

  /// Waits for a job's end, but not for a client that has gone.
  private func final(_ known: JobStatus, for call: APICall) throws -> JobStatus {
    guard !known.state.hasEnded else { return known }
    guard let job = queue.live(known.id) else { return try queue.record(known.id)?.status ?? known }
    while !call.request.socket.hasHungUp {
      if let status = try job.waitForEnd(seconds: Self.hangUpCheckSeconds) { return status }
    }
    return job.status
  }

  func events(_ call: APICall) throws -> HTTPResponse {
    // In this order, a job that ends in between is still seen to end.
    let job = queue.live(call.names[0])
    let first = try record(for: call).status
    var last: (status: JobStatus, sent: Double)?
    let socket = call.request.socket
    func next() throws -> JobStatus? {
      guard let (known, sent) = last else { return first }
      guard let job, !known.state.hasEnded else { return nil }
      if let ended = try job.waitForEnd(seconds: Self.shortestEventPause) { return ended }
      while Host.now - sent < Self.longestEventPause {
        if socket.hasHungUp { return nil }
        if let moved = try job.waitForChange(from: known, seconds: Self.hangUpCheckSeconds) { return moved }
      }
      return job.status
    }
    return HTTPResponse(
      type: "application/x-ndjson",
      .stream {
        guard let status = try? next() else { return nil }
        last = (status, Host.now)
        return status.jsonLine + [HTTPResponse.lineBreak]
      })
  }

  func list(_ call: APICall) throws -> HTTPResponse {
    let states = JobStatus.State.allCases.map(\.rawValue).joined(separator: ", ")
    let state = try call.value("state", "one of \(states)", read: JobStatus.State.init)
    let limit = try call.integer("limit", in: Self.pageSizes) ?? Self.usualPageSize
    var cursor = try call.value("cursor", "the \"next\" of an earlier page") { Int($0) } ?? .max
    var found: [Journal.Listing] = []
    // One job more than the page holds tells whether there is a next page.
    while found.count <= limit {
      let rows = try queue.journal.page(
        owner: isShared ? call.owner : nil, state: state, before: cursor, limit: limit + 1)
      for var row in rows {
        // The queue knows better than the journal where a job stands that has not ended.
        if let live = queue.live(row.status.id) { row.status = live.status }
        if state == nil || row.status.state == state { found.append(row) }
      }
      guard rows.count > limit, let last = rows.last else { break }
      cursor = last.cursor
    }
    let next = found.count > limit ? "\(found[limit - 1].cursor)" : nil
    return HTTPResponse(json: JobPage(jobs: found.prefix(limit).map(\.status), next: next))
  }

  func cancel(_ call: APICall) throws -> HTTPResponse {
    try queue.cancel(record(for: call).id)
    return HTTPResponse(job: try record(for: call).status)
  }

  func delete(_ call: APICall) throws -> HTTPResponse {
    try queue.delete(record(for: call).id)
    return HTTPResponse(status: HTTPResponse.noContent, type: "text/plain", .bytes([]))
  }

  func file(_ call: APICall) throws -> HTTPResponse {
    let record = try record(for: call)
    let status = record.status
    guard let found = Int(call.names[1]).flatMap(record.file) else {
      throw Problem(.notFound, "this job's files are numbered 0 to \(status.fileCount - 1)")
    }
    guard found.isWritten else {
      let advice = status.state.hasEnded ? "" : "; wait for it"
      throw Problem(.notReady, "this file is not written, and the job is \(status.state)\(advice)")
    }
    let output = status.outputs[found.output]
    let pattern = try output.output.map { try PathPattern($0) } ?? queue.spool.pattern(of: record, output: found.output)
    let rules = output.output == nil ? .anywhere : preparer.access.files
    guard let file = try? rules.openFile(pattern.path(number: found.number)) else {
      throw Problem(.notFound, "this file is no longer where the job wrote it")
    }
    let state = try file.status()
    let tag = EntityTag(of: [record.id, state.stamp])
    if let response = call.request.answerByConditions(on: tag) { return response }
    let type = FileFormat(named: output.format)?.mediaType ?? "application/octet-stream"
    return call.request.answer(withFileOf: state.size, tag: tag) { range in
      var response = HTTPResponse(type: type, .file(file, range))
      response.headers["Flipd-Number"] = "\(found.number)"
      response.warnings = status.diagnostics
      return response
    }
  }
}
