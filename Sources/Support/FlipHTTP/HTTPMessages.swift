import FlipJSON
import FlipProtocol
import Posix

/// A request that has come in whole. It is good only until its handler returns.
package struct HTTPRequest {
  package var method: String
  /// With its percent escapes decoded, as the query's are.
  package var path: String
  package var query: [(name: String, value: String)]
  /// By lower-case name.
  package var headers: [String: String]
  package var user: UInt32
  package var socket: Descriptor
  package var body: Upload
  /// False when some of the query's bytes were not UTF-8, and so are replaced.
  package var isQueryUTF8: Bool
}

/// What a handler answers.
package struct HTTPResponse {
  /// Where the bytes come from.
  package enum Body {
    case bytes([UInt8])
    /// All of a file, or a range of it.
    case file(Descriptor, Range<Int>? = nil)
    case countedFile(CountedFile)
    /// Asked for pieces until it gives nil. It may block.
    case stream(() -> [UInt8]?)
    /// For a 304, which must not state another length than the file's. libmicrohttpd states none only if it then closes
    /// the connection.
    case withheld
  }

  package static let ok = 200
  package static let accepted = 202
  package static let noContent = 204
  static let partialContent = 206
  static let notModified = 304
  package static let lineBreak = UInt8(ascii: "\n")

  package var status: Int
  package var headers: [String: String]
  /// The warnings about a picture in the body. They are sent as `Flipd-Warning` headers.
  package var warnings: [Diagnostic] = []
  package var body: Body

  /// `type` is the body's media type.
  package init(status: Int = ok, type: String, _ body: Body) {
    self.status = status
    self.body = body
    headers = ["Content-Type": type]
  }

  package init(json value: some Encodable) {
    self.init(type: "application/json", .bytes(value.jsonBytes() + [Self.lineBreak]))
  }

  package init(_ json: JSON) { self.init(type: "application/json", .bytes(json.bytes + [Self.lineBreak])) }

  /// A refusal, as RFC 9457 has it.
  package init(_ problem: Problem) {
    self.init(status: problem.status, type: "application/problem+json", .bytes(problem.jsonBytes() + [Self.lineBreak]))
    if problem.code == .queueFull || problem.code == .unavailable { headers["Retry-After"] = "1" }
  }
}
