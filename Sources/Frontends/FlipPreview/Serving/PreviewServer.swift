import FlipEngine
import FlipHTTP
import FlipProtocol
import FlipScene
import FlipWire
import Posix
import PreviewPage

/// Answers the page of `flipd preview`. No request names a file, and none writes one.
package final class PreviewServer: HTTPHandler {
  /// The page may use its own files and routes and nothing else, and no other page may frame it or embed its answers.
  private static let safeguards = [
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
      + "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
  ]
  private static let mostRequestBytes = 8 << 20

  private let authorizer: PreviewAuthorizer
  private let name: String
  private let engine: Engine
  private let preparer: Preparer
  private let watcher: JobWatcher
  /// The latest of each format, by its name.
  private let downloads = Monitor<[String: Download]>([:])

  /// Serves the page until the process ends. Throws when the server does not start.
  package static func serve(
    _ sources: PreviewInputs, on socket: LoopbackSocket, authorizer: PreviewAuthorizer, engine: Engine
  ) throws -> Never {
    let preview = PreviewServer(sources, authorizer: authorizer, engine: engine)
    let tooLarge = Problem(.tooLarge, "the body is larger than any that the page sends")
    let options = HTTPServer.Options(mostBodyBytes: mostRequestBytes, tooLarge: tooLarge)
    let server = try HTTPServer(socket: socket.descriptor, handler: preview, options: options)
    while true { withExtendedLifetime(server) { Host.sleep(seconds: .infinity) } }
  }

  private init(_ sources: PreviewInputs, authorizer: PreviewAuthorizer, engine: Engine) {
    self.authorizer = authorizer
    self.engine = engine
    name = sources.job.name
    preparer = Preparer(engine: engine)
    watcher = JobWatcher(sources, engine: engine, preparer: preparer)
  }

  package func screen(_ request: HTTPRequest) -> HTTPResponse? {
    authorizer.route(ofPath: request.path, headers: request.headers) == nil ? respond(to: request) : nil
  }

  package func quota(for user: UInt32) -> (any StorageQuota)? { nil }

  package func respond(to request: HTTPRequest) -> HTTPResponse {
    var response: HTTPResponse
    do {
      if let route = authorizer.route(ofPath: request.path, headers: request.headers) {
        response = try answer(request, at: route)
      } else if authorizer.redeemsTicket(
        path: request.path, headers: request.headers, user: request.socket.loopbackPeerUser)
      {
        response = .redirection(to: authorizer.url)
      } else {
        throw Problem(.forbiddenUser, "open the very address that flipd preview has printed")
      }
    } catch {
      response = HTTPResponse(Problem(error))
    }
    response.headers.merge(Self.safeguards) { $1 }
    return response
  }

  private func answer(_ request: HTTPRequest, at route: String) throws -> HTTPResponse {
    let method = request.method == "HEAD" ? "GET" : request.method
    if method == "GET", let file = PreviewPage.file(named: route) {
      return HTTPResponse(type: file.mediaType, .bytes(file.bytes))
    }
    switch (method, route) {
    case ("GET", "state"):
      let snapshot = watcher.refresh()
      let isKnown = request.query.contains { $0 == ("known", String(snapshot.revision)) }
      return isKnown ? .nothing : .json(PageState(snapshot, name: name))
    case ("POST", "choice"): return .json(PageState(watcher.choose(try request.decoded()), name: name))
    case ("POST", "frames"): return try frames(request.decoded())
    case ("POST", "inspect"):
      let wanted: FrameRequest = try request.decoded()
      return HTTPResponse(type: "application/x-ndjson", .bytes(try scene(for: wanted).inspect(wanted)))
    case ("POST", "hold"):
      let wanted: FrameRequest = try request.decoded()
      return .json(try scene(for: wanted).hold(wanted))
    default: return try download(method, at: route)
    }
  }

  private static let outdated = Problem(.notReady, "the job has changed")

  private func scene(for request: FrameRequest) throws -> DrawableJob {
    let snapshot = watcher.snapshot
    guard let scene = snapshot.scene, snapshot.sceneRevision == request.scene else { throw Self.outdated }
    return scene
  }

  private func frames(_ request: FrameRequest) throws -> HTTPResponse {
    let scene = try scene(for: request)
    do {
      let run = try scene.draw(request, on: engine)
      var response = HTTPResponse(type: scene.plan.format.mediaType, .file(run.file, 0..<run.byteCount))
      response.headers["Flipd-Patches"] = run.patches.jsonText()
      return response
    } catch {
      // A frame also fails when one of its files has changed since the check. That is no mistake of the job.
      throw watcher.refresh().sceneRevision == request.scene ? error : Self.outdated
    }
  }

  /// At `downloads/FORMAT`, a POST starts one, a GET follows it and a DELETE stops it. Its file is at `…/file`.
  private func download(_ method: String, at route: String) throws -> HTTPResponse {
    let steps = route.split(separator: "/")
    guard steps.first == "downloads", steps.count > 1,
      let format = Download.formats.first(where: { $0.name == steps[1] })
    else { throw Problem(.notFound, "the preview has no such page") }
    let rest = steps.dropFirst(2).joined(separator: "/")
    if method == "POST", rest.isEmpty { try startDownload(as: format) }
    guard let download = downloads.value[format.name] else { throw Problem(.notFound, "no download has been started") }
    switch (method, rest) {
    case ("POST", ""), ("GET", ""): return .json(download.status)
    case ("DELETE", ""):
      download.cancel()
      return .nothing
    case ("GET", "file"):
      guard download.status.state == .done else { throw Problem(.notReady, "the file is not made yet") }
      return HTTPResponse(type: format.mediaType, .file(download.file))
    default: throw Problem(.notFound, "the preview has no such page")
    }
  }

  private func startDownload(as format: FileFormat) throws {
    let snapshot = watcher.refresh()
    guard let scene = snapshot.scene, snapshot.mistakes.isEmpty else { throw Problem(.notReady, "mend the job first") }
    let download = try Download(of: scene, as: format, preparer: preparer, engine: engine)
    downloads.withLock { $0.updateValue(download, forKey: format.name) }?.cancel()
  }
}

extension HTTPRequest {
  fileprivate func decoded<Value: Decodable>() throws -> Value {
    guard let value = try? Value(json: body.take()) else {
      throw Problem(.badRequest, "the body is not what the page sends to this route")
    }
    return value
  }
}

extension HTTPResponse {
  fileprivate static var nothing: HTTPResponse { HTTPResponse(status: noContent, type: "text/plain", .bytes([])) }

  fileprivate static func redirection(to url: String) -> HTTPResponse {
    let seeOther = 303
    var response = HTTPResponse(status: seeOther, type: "text/plain", .bytes([]))
    response.headers["Location"] = url
    return response
  }

  fileprivate static func json(_ value: some Encodable) -> HTTPResponse {
    HTTPResponse(type: "application/json", .bytes(value.jsonBytes()))
  }
}
