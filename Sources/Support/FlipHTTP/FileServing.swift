import FlipProtocol

/// What a `Range` header asks of a file, by RFC 9110.
enum ByteRange: Equatable {
  /// Also for a header that is malformed or has several ranges, which a server may ignore.
  case whole
  case part(Range<Int>)
  case pastTheEnd

  private static let unit = "bytes="

  init(header: String?, size: Int) {
    self = .whole
    guard let text = header?.lowercased().filter({ !$0.isWhitespace }), text.hasPrefix(Self.unit) else { return }
    let ends = text.dropFirst(Self.unit.count).split(separator: "-", omittingEmptySubsequences: false)
    guard ends.count == 2, ends.joined().allSatisfy({ $0.isASCII && $0.isNumber }) else { return }
    // A number that is too long for an integer is past the end of any file.
    let numbers = ends.map { $0.isEmpty ? nil : Int($0) ?? .max }
    switch (numbers[0], numbers[1]) {
    case (nil, nil): return
    case (let first?, let last?) where last < first: return
    case (let first?, let last): self = first < size ? .part(first..<min(last ?? .max, size - 1) + 1) : .pastTheEnd
    case (nil, let count?): self = min(count, size) > 0 ? .part(max(size - count, 0)..<size) : .pastTheEnd
    }
  }
}

extension HTTPRequest {
  /// The answer for a client that wants another version of a file, or has this one already. Nil for any other client.
  package func answerByConditions(on tag: EntityTag) -> HTTPResponse? {
    if let wanted = headers["if-match"], !tag.isListed(in: wanted, evenAsWeak: false) {
      return HTTPResponse(
        Problem(.fileChanged, "the file's ETag is not in If-Match", remedy: "fetch the whole file again"))
    }
    guard tag.isListed(in: headers["if-none-match"], evenAsWeak: true) else { return nil }
    var response = HTTPResponse(status: HTTPResponse.notModified, type: "", .withheld)
    response.headers = ["ETag": tag.text]
    return response
  }

  /// A file, or the part of it that the request asks for. `send` gives a response with a range of its bytes.
  package func answer(withFileOf size: Int, tag: EntityTag, send: (Range<Int>) -> HTTPResponse) -> HTTPResponse {
    // A client that holds a part of another version needs the whole file.
    let takesPart = method == "GET" && headers["if-range"] ?? tag.text == tag.text
    var response: HTTPResponse
    switch ByteRange(header: takesPart ? headers["range"] : nil, size: size) {
    case .whole:
      response = send(0..<size)
    case .part(let range):
      response = send(range)
      response.status = HTTPResponse.partialContent
      response.headers["Content-Range"] = "bytes \(range.lowerBound)-\(range.upperBound - 1)/\(size)"
    case .pastTheEnd:
      response = HTTPResponse(
        Problem(.badRange, "the file has \(size) bytes", remedy: "ask for a range that begins in it"))
      response.headers["Content-Range"] = "bytes */\(size)"
      return response
    }
    response.headers["ETag"] = tag.text
    response.headers["Accept-Ranges"] = "bytes"
    return response
  }
}
