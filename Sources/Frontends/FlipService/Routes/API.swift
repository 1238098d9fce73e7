import FlipEngine
import FlipHTTP
import FlipJSON
import FlipProtocol
import FlipWire
import Posix

/// The routes of the socket API, and who may call them.
struct API: HTTPHandler {
  private struct Route {
    let method: String
    /// `*` stands for any one name.
    let path: String
    private let steps: [String]
    /// Nil for a route whose parameters are a template's values.
    let parameters: [String]?
    let answer: @Sendable (API, APICall) throws -> HTTPResponse

    init(
      _ method: String, _ path: String, _ parameters: [String]? = [],
      answer: @escaping @Sendable (API, APICall) throws -> HTTPResponse
    ) {
      self.method = method
      self.path = path
      self.parameters = parameters
      self.answer = answer
      steps = Path.components(path)
    }

    /// What the stars stand for, or nil if the path is another.
    func match(_ asked: [String]) -> [String]? {
      guard steps.count == asked.count else { return nil }
      var names: [String] = []
      for (step, name) in zip(steps, asked) {
        if step == "*" {
          names.append(name)
        } else if step != name {
          return nil
        }
      }
      return names
    }
  }

  private static let rootUser: UInt32 = 0
  private static let frameParameters = ["time", "format", "quality", "effort", "maxBytes", "pixelRatio"]
  private static let routes = [
    Route("POST", "/v1/jobs", ["wait", "base", "numbered"]) { try $0.submit($1) },
    Route("GET", "/v1/jobs", ["state", "limit", "cursor"]) { try $0.list($1) },
    Route("GET", "/v1/jobs/*", ["wait"]) { try $0.status($1) },
    Route("DELETE", "/v1/jobs/*") { try $0.delete($1) },
    Route("GET", "/v1/jobs/*/events") { try $0.events($1) },
    Route("GET", "/v1/jobs/*/files/*") { try $0.file($1) },
    Route("GET", "/v1/jobs/*/frame", frameParameters) { try $0.storedFrame($1) },
    Route("POST", "/v1/jobs/*/cancel") { try $0.cancel($1) },
    Route("POST", "/v1/frame", frameParameters + ["base"]) { try $0.postedFrame($1) },
    Route("POST", "/v1/check", ["base", "numbered"]) { try $0.check($1) },
    Route("POST", "/v1/inspect", ["times", "frames", "layer", "base"]) { try $0.inspect($1) },
    Route("GET", "/v1/templates") { api, _ in try api.listTemplates() },
    Route("GET", "/v1/templates/*", nil) { try $0.templateFile($1) },
    Route("POST", "/v1/templates/*/jobs", ["wait", "base", "numbered"]) { try $0.submitValues($1) },
    Route("GET", "/v1/health") { api, _ in try api.health() },
    Route("GET", "/v1/fonts") { try $0.fonts($1) },
    Route("GET", "/metrics") { api, _ in api.metrics() },
  ]

  let queue: QueueDriver
  let engine: Engine
  let preparer: Preparer
  let isShared: Bool
  let defaultBase: String
  /// Nil without `--templates`.
  let templates: TemplateFolder?
  let coalescer = RequestCoalescer<RenderedFile>()

  func screen(_ request: HTTPRequest) -> HTTPResponse? {
    if isShared || request.user == Self.rootUser || request.user == Host.userID { return nil }
    return HTTPResponse(
      Problem(
        .forbiddenUser, "this daemon serves only its own user", remedy: "start one of your own, or one with --shared"))
  }

  func quota(for user: UInt32) -> (any StorageQuota)? { QuotaReservation(in: queue, for: owner(user)) }

  /// On a personal daemon, root and the user have the same jobs.
  private func owner(_ user: UInt32) -> UInt32 { isShared ? user : Host.userID }

  func respond(to request: HTTPRequest) -> HTTPResponse {
    let steps = Path.components(request.path)
    let method = request.method == "HEAD" ? "GET" : request.method
    var otherMethods: [String] = []
    for route in Self.routes {
      guard let names = route.match(steps) else { continue }
      if route.method == method { return answer(request, by: route, names: names) }
      otherMethods.append(route.method)
    }
    guard !otherMethods.isEmpty else {
      let message = "there is no route \(Suggestion.quote(request.path))"
      return HTTPResponse(Problem(.notFound, message, remedy: "jobs go to POST /v1/jobs"))
    }
    let allowed = otherMethods.joined(separator: ", ")
    var response = HTTPResponse(Problem(.methodNotAllowed, "this route takes \(allowed)"))
    response.headers["Allow"] = allowed
    return response
  }

  private func answer(_ request: HTTPRequest, by route: Route, names: [String]) -> HTTPResponse {
    do {
      let call = try APICall(request, names: names, owner: owner(request.user), taking: route.parameters)
      return try route.answer(self, call)
    } catch {
      let problem = Problem(error)
      if problem.code == .internalError { Log.error("\(route.method) \(route.path): \(problem.detail)") }
      return HTTPResponse(problem)
    }
  }

  /// The job that a call names. Another user's job is one that does not exist.
  func record(for call: APICall) throws -> JobRecord {
    guard let record = try queue.record(call.names[0]), !isShared || record.owner == call.owner else {
      throw Problem(
        .notFound,
        "there is no job \(Suggestion.quote(call.names[0])); it may have been deleted, or be older than --keep")
    }
    return record
  }

  /// The folder against which the paths of a call's job resolve.
  func base(for call: APICall, orElse standard: String? = nil) throws -> String {
    let defaultBase = standard ?? defaultBase
    guard let base = call["base"], !base.isEmpty else { return defaultBase }
    guard !base.utf8.contains(0) else { throw Problem(.badRequest, "base cannot hold a NUL character") }
    return Path.resolve(base, in: defaultBase)
  }
}

extension HTTPResponse {
  init(status: Int = ok, job: JobStatus) {
    self.init(status: status, type: "application/json", .bytes(job.jsonLine + [Self.lineBreak]))
  }
}
