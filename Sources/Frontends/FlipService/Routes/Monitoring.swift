import FlipHTTP
import FlipProtocol

extension API {
  func health() throws -> HTTPResponse {
    if let failure = engine.vitals.failure { throw failure }
    try queue.journal.checkInPlace()
    let capabilities = try engine.capabilities()
    let length = queue.inspect { $0.jobs.values.count { !$0.record.status.state.hasEnded } }
    return HTTPResponse(
      json: Health(
        renderer: capabilities.renderer, backend: capabilities.backend, workers: engine.workers, queueLength: length))
  }

  func fonts(_ call: APICall) throws -> HTTPResponse {
    HTTPResponse(json: ["digest": try engine.fontsDigest(for: call.owner)])
  }

  func metrics() -> HTTPResponse {
    // The jobs are read before the workers, so that the frames of every job that has ended are counted.
    let snapshot = queue.inspect { $0 }
    let vitals = engine.vitals
    let live = snapshot.jobs.values.map(\.record.status.state)
    func metric(_ name: String, _ help: String, _ values: [(labels: String, value: Int)]) -> String {
      let type = name.hasSuffix("_total") ? "counter" : "gauge"
      let samples = values.map { "flipd_\(name)\($0.labels) \($0.value)\n" }
      return "# HELP flipd_\(name) \(help)\n# TYPE flipd_\(name) \(type)\n" + samples.joined()
    }
    func byState(ended: Bool, _ count: (JobStatus.State) -> Int) -> [(String, Int)] {
      JobStatus.State.allCases.filter { $0.hasEnded == ended }.map { ("{state=\"\($0)\"}", count($0)) }
    }
    let text = [
      metric("jobs", "Jobs that have not ended.", byState(ended: false) { wanted in live.count { $0 == wanted } }),
      metric(
        "jobs_ended_total", "Jobs that have ended since the daemon started.",
        byState(ended: true) { snapshot.endings[$0] ?? 0 }),
      metric("frames_total", "Frames drawn since the daemon started.", [("", vitals.framesDrawn)]),
      metric("template_requests", "Requests that wait for a template's file.", [("", coalescer.requestCount)]),
      metric("workers", "Workers that the daemon keeps, apart from a spare.", [("", engine.workers)]),
      metric("workers_replaced_total", "Workers that died, hung or overran.", [("", vitals.workersReplaced)]),
      metric(
        "stored_bytes", "Bytes that stored jobs and their spooled files take or have been granted.",
        [("", snapshot.quotas.storedBytes)]),
    ]
    return HTTPResponse(type: "text/plain; version=0.0.4; charset=utf-8", .bytes(Array(text.joined().utf8)))
  }
}
