import FlipProtocol
import Posix

/// One HTTP request and its answer. It is written by hand because loading libcurl would double flipd's start-up time.
final class Connection {
  private(set) var status = 0
  /// By lower-case name.
  private(set) var headers: [String: String] = [:]
  private let path: String
  private let socket: Descriptor
  private var buffer: ArraySlice<UInt8> = []

  init(socket path: String, _ method: String, _ target: String, headers sent: [String: String], body: [UInt8]) throws {
    self.path = path
    do {
      socket = try UnixSocket.connect(to: path)
    } catch {
      let isDenied = (error as? SystemError)?.isDenied == true
      throw ConnectionError(socket: path, reason: "\(error)", isDenied: isDenied, wasConnected: false)
    }
    let lines = [
      "\(method) \(target) HTTP/1.1", "Host: localhost", "Connection: close", "Content-Length: \(body.count)",
    ]
    // The daemon may refuse a request before it has read all of it. Its answer then says why.
    try? socket.send(Array((lines + sent.map { "\($0): \($1)" } + ["", ""]).joined(separator: "\r\n").utf8) + body)
    guard let code = try line().split(separator: " ").dropFirst().first.flatMap({ Int($0) }) else {
      throw lost("it does not speak HTTP")
    }
    status = code
    while case let header = try line(), let colon = header.firstIndex(of: ":") {
      headers[header[..<colon].lowercased()] = String(header[colon...].dropFirst().drop(while: \.isWhitespace))
    }
  }

  /// Hands the body over piece by piece.
  func readBody(_ consume: (ArraySlice<UInt8>) throws -> Void) throws {
    guard headers["transfer-encoding"] == "chunked" else {
      return try read(headers["content-length"].flatMap { Int($0) } ?? 0, consume)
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
    guard let value = try? Value(json: body()) else {
      throw lost("its answer (HTTP \(status)) is not flipd's, or is cut off")
    }
    return value
  }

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
      if let end = buffer.firstIndex(of: 10) {
        defer { buffer = buffer[(end + 1)...] }
        return String(decoding: buffer[..<end].filter { $0 != 13 }, as: UTF8.self)
      }
      guard buffer.count < 1 << 16 else { throw lost("it does not speak HTTP") }
      try fill()
    }
  }

  private func fill() throws {
    guard let more = try? socket.read(upTo: 1 << 18), !more.isEmpty else { throw lost("it closed the connection") }
    buffer = buffer.isEmpty ? more[...] : (Array(buffer) + more)[...]
  }
}

/// The daemon could not be reached, or went away before it had answered.
public struct ConnectionError: Error, Sendable, CustomStringConvertible {
  public let socket: String
  public let reason: String
  package let isDenied: Bool
  package let wasConnected: Bool

  public var description: String {
    if wasConnected { return "lost the daemon on \(socket): \(reason)" }
    if isDenied {
      return "the daemon's socket \(socket) is not open to you (\(reason)); join its group, or use flipd render"
    }
    return "no daemon is listening on \(socket) (\(reason)); start one with flipd serve, or use flipd render"
  }
}
