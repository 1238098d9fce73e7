import FlipProtocol
import FoundationEssentials
import Posix

/// One HTTP request and its answer. It is written by hand because loading libcurl would double flipd's start-up time.
package final class Connection {
  private static let firstErrorStatus = 400
  private static let longestLine = 64 * 1024
  private static let bytesPerRead = 256 * 1024

  private var status = 0
  /// By lower-case name, with every value of one that is repeated.
  private var headers: [String: [String]] = [:]
  private let path: String
  private let socket: Descriptor
  private var buffer: ArraySlice<UInt8> = []

  /// Sends the request, and reads the answer up to its body. It throws a `ConnectionError`.
  init(
    socket path: String, _ method: String, _ target: String, headers sent: [String: String], body: [UInt8],
    canceller: CallCanceller?
  ) throws {
    self.path = path
    do {
      socket = try UnixSocket.connect(to: path)
    } catch {
      let isDenied = (error as? SystemError)?.isDenied == true
      throw ConnectionError(socket: path, reason: "\(error)", isDenied: isDenied, wasConnected: false)
    }
    canceller?.watch(socket)
    var head =
      "\(method) \(target) HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: \(body.count)\r\n"
    for (name, value) in sent { head += "\(name): \(value)\r\n" }
    // The daemon may refuse a request before it has read all of it. Its answer then says why.
    try? socket.send(Array((head + "\r\n").utf8) + body)
    try readHead()
  }

  /// Whether the body is a `Problem`.
  var isRefusal: Bool { status >= Self.firstErrorStatus }

  /// The value of a header, whose name is in lower case. Nil when it is missing.
  func text(in header: String) -> String? { headers[header]?.last }

  /// The same as a number. Nil also when it is no whole number.
  package func number(in header: String) -> Int? { text(in: header).flatMap { Int($0) } }

  /// What was not drawn as asked, when the body is a picture.
  var warnings: [String] {
    // FoundationEssentials undoes percent-encoding only in the parts of a URL.
    headers["flipd-warning", default: []].map { URLComponents(string: "#" + $0)?.fragment ?? $0 }
  }

  private func readHead() throws {
    let words = try line().split(separator: " ")
    guard words.count > 1, let code = Int(words[1]) else { throw lost("it does not speak HTTP") }
    status = code
    while case let header = try line(), let colon = header.firstIndex(of: ":") {
      let value = header[colon...].dropFirst().drop(while: \.isWhitespace)
      headers[header[..<colon].lowercased(), default: []].append(String(value))
    }
  }

  /// Hands the body over piece by piece.
  package func readBody(_ consume: (ArraySlice<UInt8>) throws -> Void) throws {
    guard text(in: "transfer-encoding") == "chunked" else {
      return try read(number(in: "content-length") ?? 0, consume)
    }
    while let size = Int(try line(), radix: 16), size > 0 {
      try read(size, consume)
      _ = try line()
    }
  }

  func body() throws -> [UInt8] {
    var bytes: [UInt8] = []
    try readBody { bytes += $0 }
    return bytes
  }

  func decoded<Value: Decodable>() throws -> Value {
    try parsed { try Value(json: $0) }
  }

  /// The body, as `parse` reads it. If that fails or gives nil, the error is a `ConnectionError`.
  func parsed<Value>(by parse: ([UInt8]) throws -> Value?) throws -> Value {
    guard let value = try? parse(body()) else {
      throw lost("its answer (HTTP \(status)) is not flipd's, or is cut off")
    }
    return value
  }

  /// The error for a daemon that was reached, but did not answer as it should.
  func lost(_ reason: String) -> ConnectionError {
    ConnectionError(socket: path, reason: reason, isDenied: false, wasConnected: true)
  }

  private func read(_ count: Int, _ consume: (ArraySlice<UInt8>) throws -> Void) throws {
    var left = count
    while left > 0 {
      if buffer.isEmpty { try fill() }
      let piece = buffer.prefix(left)
      buffer.removeFirst(piece.count)
      left -= piece.count
      try consume(piece)
    }
  }

  private func line() throws -> String {
    while true {
      if let end = buffer.firstIndex(of: UInt8(ascii: "\n")) {
        defer { buffer = buffer[(end + 1)...] }
        return String(decoding: buffer[..<end].filter { $0 != UInt8(ascii: "\r") }, as: UTF8.self)
      }
      guard buffer.count < Self.longestLine else { throw lost("it does not speak HTTP") }
      try fill()
    }
  }

  private func fill() throws {
    guard let more = try? socket.read(upTo: Self.bytesPerRead), !more.isEmpty else {
      throw lost("it closed the connection")
    }
    buffer = buffer.isEmpty ? more[...] : (Array(buffer) + more)[...]
  }
}

/// The daemon could not be reached, or went away before it had answered.
public struct ConnectionError: Error, Sendable, CustomStringConvertible {
  /// The path of the socket that was tried.
  public let socket: String
  /// What went wrong, such as the system's own words.
  public let reason: String
  /// Whether this user may not open the socket.
  package let isDenied: Bool
  /// Whether a daemon was there at first.
  package let wasConnected: Bool

  /// What happened and what to do about it, for a person to read.
  public var description: String {
    if wasConnected { return "lost the daemon on \(socket): \(reason)" }
    if isDenied {
      return "the daemon's socket \(socket) is not open to you (\(reason)); join its group, or use flipd render"
    }
    return "no daemon is listening on \(socket) (\(reason)); start one with flipd serve, or use flipd render"
  }
}
