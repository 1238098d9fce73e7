import CHTTP
import FlipProtocol
import Posix

/// What answers the requests that an `HTTPServer` takes.
package protocol HTTPHandler: Sendable {
  /// Refuses a request by its head, before its body is read.
  func screen(_ request: HTTPRequest) -> HTTPResponse?
  /// What the body of a request of this user counts against, if anything.
  func quota(for user: UInt32) -> (any StorageQuota)?
  /// Runs on the connection's own thread, and may block.
  func respond(to request: HTTPRequest) -> HTTPResponse
}

/// An HTTP server on a listening socket, for the daemon and the preview. It keeps libmicrohttpd's C callbacks and
/// pointers away from the handlers.
///
/// The library gives each connection a thread, on which all of its requests are handled, so a handler may block. A
/// request is screened by its head, its body is gathered in an `Upload`, and only then is the handler asked to respond.
/// The connections share nothing here but counts, each behind a lock.
package final class HTTPServer: @unchecked Sendable {
  /// What the server lets its clients take.
  package struct Options: Sendable {
    let mostBodyBytes: Int
    /// The answer to a larger body.
    let tooLarge: Problem
    /// How many connections each user may have open.
    package var userConnections = Int.max
    /// Where large bodies wait. With none, they stay in memory.
    package var scratch: Folder?

    package init(mostBodyBytes: Int, tooLarge: Problem) {
      self.mostBodyBytes = mostBodyBytes
      self.tooLarge = tooLarge
    }
  }

  /// The client at the other end of a connection.
  private final class Peer {
    let user: UInt32
    let verdict: ConnectionQuota.Verdict

    init(user: UInt32, verdict: ConnectionQuota.Verdict) {
      self.user = user
      self.verdict = verdict
    }
  }

  /// One request on its way in.
  private final class Exchange {
    var request: HTTPRequest
    var refusal: Problem?

    init(_ request: HTTPRequest) { self.request = request }
  }

  private static let mostConnections: UInt32 = 4096
  private static let idleSeconds: UInt32 = 60
  /// At a stop, how long requests get to be answered, and then how long clients get to send or read.
  private static let answeringSeconds = 10.0
  private static let sendingSeconds = 1.0
  /// The rest of a refused body is read for this long at most, and only while it keeps coming.
  private static let discardingSeconds = 5.0
  private static let discardingPauseSeconds = 1.0
  private static let discardedPieceBytes = 64 << 10

  private let handler: any HTTPHandler
  private let options: Options
  private var daemon: OpaquePointer?
  private let connections: Monitor<ConnectionQuota>
  /// How many requests the handler is working on, and how many have begun and are not wholly answered.
  private let inHandler = Monitor(0)
  private let unanswered = Monitor(0)

  package init(socket: Descriptor, handler: any HTTPHandler, options: Options) throws {
    self.handler = handler
    self.options = options
    connections = Monitor(ConnectionQuota(limit: options.userConnections))
    try socket.makeNonBlocking()
    // The library ends a decoded path at a NUL, and a proxy would have judged all of it. So such a request is marked,
    // with the server's own address in its slot.
    let arrived: flipd_http_url_callback = { context, url, _ in
      let path = url.map { String(cString: $0) }?.prefix { $0 != "?" } ?? ""
      return path.split(separator: "%", omittingEmptySubsequences: false).dropFirst().contains { $0.hasPrefix("00") }
        ? context : nil
    }
    let access: MHD_AccessHandlerCallback = { context, connection, url, method, _, data, size, slot in
      guard let context, let connection, let url, let method, let size, let slot else { return FLIPD_HTTP_NO }
      let server = Unmanaged<HTTPServer>.fromOpaque(context).takeUnretainedValue()
      guard let known = slot.pointee, known != context else {
        let path = String(cString: url) + (slot.pointee == context ? "\0" : "")
        return server.begin(connection, String(cString: method), path, slot)
      }
      let chunk = UnsafeRawBufferPointer(start: data, count: size.pointee)
      size.pointee = 0
      return server.proceed(connection, Unmanaged<Exchange>.fromOpaque(known).takeUnretainedValue(), chunk)
    }
    let completed: MHD_RequestCompletedCallback = { context, _, slot, _ in
      guard let context, let exchange = slot?.pointee, exchange != context else { return }
      slot?.pointee = nil
      Unmanaged<Exchange>.fromOpaque(exchange).release()
      Unmanaged<HTTPServer>.fromOpaque(context).takeUnretainedValue().unanswered.withLock { $0 -= 1 }
    }
    let connected: MHD_NotifyConnectionCallback = { context, connection, slot, event in
      guard let context, let connection, let slot else { return }
      let server = Unmanaged<HTTPServer>.fromOpaque(context).takeUnretainedValue()
      if event == FLIPD_HTTP_CONNECTED {
        slot.pointee = server.admit(connection).map { Unmanaged.passRetained($0).toOpaque() }
      } else if let peer = slot.pointee.map({ Unmanaged<Peer>.fromOpaque($0).takeRetainedValue() }) {
        server.connections.withLock { $0.close(peer.verdict, for: peer.user) }
      }
    }
    daemon = flipd_http_start(
      try socket.duplicateRaw(), arrived, access, completed, connected, Unmanaged.passRetained(self).toOpaque(),
      Self.mostConnections, Self.idleSeconds, Thread.stackBytes)
    guard daemon != nil else { throw Problem(.unavailable, "the HTTP server did not start") }
  }

  /// Takes no more connections. Under systemd, those that come now wait for the next daemon.
  package func stopListening() { MHD_quiesce_daemon(daemon) }

  package func waitForAnswers() {
    _ = inHandler.wait(seconds: Self.answeringSeconds) { $0 == 0 ? () : nil }
    _ = unanswered.wait(seconds: Self.sendingSeconds) { $0 == 0 ? () : nil }
  }

  private func admit(_ connection: OpaquePointer) -> Peer? {
    let socket = Descriptor(borrowing: flipd_http_socket(connection))
    guard let user = try? socket.peerUser() else { return nil }
    let verdict = connections.withLock { $0.open(for: user) }
    if verdict == .drop { socket.hangUp() }
    return Peer(user: user, verdict: verdict)
  }

  private var tooManyConnections: HTTPResponse {
    let limit = "the limit userConnections=\(options.userConnections)"
    var response = HTTPResponse(
      Problem(.queueFull, "your open connections have reached \(limit)", remedy: "close some"))
    response.headers["Connection"] = "close"
    return response
  }

  /// Takes the head of a request, and keeps the exchange in `slot` for the calls that follow.
  private func begin(
    _ connection: OpaquePointer, _ method: String, _ path: String,
    _ slot: UnsafeMutablePointer<UnsafeMutableRawPointer?>
  )
    -> MHD_Result
  {
    let socket = Descriptor(borrowing: flipd_http_socket(connection))
    guard let peer = flipd_http_peer(connection).map({ Unmanaged<Peer>.fromOpaque($0).takeUnretainedValue() }) else {
      return FLIPD_HTTP_NO
    }
    let fields = Self.values(connection, FLIPD_HTTP_HEADERS).pairs.map { ($0.name.lowercased(), $0.value) }
    let headers = Dictionary(fields) { first, _ in first }
    let query = Self.values(connection, FLIPD_HTTP_QUERY)
    let body = Upload(scratch: options.scratch, quota: handler.quota(for: peer.user))
    let request = HTTPRequest(
      method: method, path: path, query: query.pairs, headers: headers, user: peer.user, socket: socket, body: body,
      isQueryUTF8: query.areUTF8)
    slot.pointee = Unmanaged.passRetained(Exchange(request)).toOpaque()
    unanswered.withLock { $0 += 1 }
    guard let refusal = screen(request, from: peer) else { return FLIPD_HTTP_YES }
    if headers["content-length"] != nil || headers["transfer-encoding"] != nil { Self.discardRest(of: socket) }
    return refusal.send(on: connection)
  }

  /// The answer to a request that can be refused by its head.
  private func screen(_ request: HTTPRequest, from peer: Peer) -> HTTPResponse? {
    guard peer.verdict == .serve else { return tooManyConnections }
    if let refusal = handler.screen(request) { return refusal }
    if request.path.utf8.contains(0) { return HTTPResponse(Problem(.badRequest, "a path cannot hold %00")) }
    let length = request.headers["content-length"].flatMap(Double.init) ?? 0
    return length > Double(options.mostBodyBytes) ? HTTPResponse(options.tooLarge) : nil
  }

  /// Takes the next chunk of a body. An empty one is its end.
  private func proceed(_ connection: OpaquePointer, _ exchange: Exchange, _ chunk: UnsafeRawBufferPointer) -> MHD_Result
  {
    if chunk.isEmpty { return answer(exchange, on: connection) }
    if exchange.request.body.count + chunk.count > options.mostBodyBytes { exchange.refusal = options.tooLarge }
    do {
      if exchange.refusal == nil { try exchange.request.body.append(chunk) }
    } catch {
      exchange.refusal = error as? Problem ?? Problem(.writeFailed, "the daemon cannot store the request: \(error)")
    }
    if exchange.refusal != nil { exchange.request.body.discard() }
    return FLIPD_HTTP_YES
  }

  private func answer(_ exchange: Exchange, on connection: OpaquePointer) -> MHD_Result {
    inHandler.withLock { $0 += 1 }
    defer { inHandler.withLock { $0 -= 1 } }
    let response = exchange.refusal.map(HTTPResponse.init) ?? handler.respond(to: exchange.request)
    // What will never be read gives its room back now, so that a client that has the answer can use that room.
    exchange.request.body.discard()
    if exchange.request.method == "HEAD", case .countedFile(let file) = response.body { file.release() }
    return response.send(on: connection)
  }

  /// A client that is still sending when it is refused would see a broken pipe, and never the refusal.
  private static func discardRest(of socket: Descriptor) {
    guard let copy = try? Descriptor(owning: socket.duplicateRaw()) else { return }
    Thread {
      let end = Host.now + discardingSeconds
      while Host.now < end, Descriptor.waitForInput([copy], seconds: discardingPauseSeconds) == [true] {
        let piece = try? copy.read(upTo: discardedPieceBytes)
        if piece?.isEmpty == true { return }
      }
    }
  }

  /// The headers of a request, or its query.
  private struct Values {
    var pairs: [(name: String, value: String)] = []
    var areUTF8 = true

    mutating func append(name: UnsafeRawBufferPointer, value: UnsafeRawBufferPointer) {
      let pair = (name: String(decoding: name, as: UTF8.self), value: String(decoding: value, as: UTF8.self))
      areUTF8 = areUTF8 && pair.name.utf8.elementsEqual(name) && pair.value.utf8.elementsEqual(value)
      pairs.append(pair)
    }
  }

  private static func values(_ connection: OpaquePointer, _ kind: MHD_ValueKind) -> Values {
    var values = Values()
    withUnsafeMutablePointer(to: &values) { list in
      let collect: MHD_KeyValueIteratorN = { list, _, name, nameLength, value, valueLength in
        list?.assumingMemoryBound(to: Values.self).pointee.append(
          name: UnsafeRawBufferPointer(start: name, count: nameLength),
          value: UnsafeRawBufferPointer(start: value, count: valueLength))
        return FLIPD_HTTP_YES
      }
      _ = MHD_get_connection_values_n(connection, kind, collect, list)
    }
    return values
  }
}
