import FlipProtocol
import FoundationEssentials
import Glibc

/// The parts of a `multipart/form-data` body, by RFC 7578.
///
/// libmicrohttpd's own reader is not used. It takes a name only in quotes, which .NET leaves out, and a boundary only
/// at the end of the `Content-Type`.
package struct MultipartForm {
  package struct Part: Equatable {
    package let name: String
    package let bytes: [UInt8]
  }

  /// A line that holds the boundary.
  private struct Delimiter {
    /// With the line breaks before and after it.
    let range: Range<Int>
    let isLast: Bool
  }

  private static let mediaType = "multipart/form-data"
  private static let mostParts = 10_000
  private static let longestHead = 8192
  private static let lineBreak = Array("\r\n".utf8)
  private static let dashes = Array("--".utf8)

  package private(set) var parts: [Part] = []

  /// Whether a body is a form. JSON is taken under any type, so under this one too.
  package static func holds(_ body: [UInt8], ofType type: String) -> Bool {
    type.lowercased().hasPrefix(mediaType) && body.first { $0 > UInt8(ascii: " ") } != UInt8(ascii: "{")
  }

  /// `type` is the request's `Content-Type`.
  package init(_ body: [UInt8], ofType type: String) throws(Problem) {
    guard let boundary = HeaderParameters(type)["boundary"], !boundary.isEmpty else {
      throw Problem(.badRequest, "the Content-Type of a form needs a boundary, as in \(Self.mediaType); boundary=xyz")
    }
    let marker = Self.dashes + boundary.utf8
    let opening = Self.delimiter(marker, beginning: body[...]) ?? Self.nextDelimiter(marker, in: body[...])
    guard var before = opening else {
      let remedy = "its Content-Type has to name the boundary that its body uses, and its lines to end with CR LF"
      throw Problem(.badRequest, "the form has no parts", remedy: remedy)
    }
    for number in 1...Self.mostParts where !before.isLast {
      guard let after = Self.nextDelimiter(marker, in: body[before.range.upperBound...]) else {
        throw Problem(.badRequest, "the form is cut off; it has to end with its closing boundary")
      }
      try addPart(body[before.range.upperBound..<after.range.lowerBound], number: number)
      before = after
    }
    guard before.isLast else { throw Problem(.badRequest, "a form has at most \(Self.mostParts) parts") }
  }

  private static func nextDelimiter(_ marker: [UInt8], in bytes: ArraySlice<UInt8>) -> Delimiter? {
    let wanted = lineBreak + marker
    var rest = bytes
    while let start = rest.firstIndex(ofRun: wanted) {
      rest = rest[(start + lineBreak.count)...]
      if let line = delimiter(marker, beginning: rest) {
        return Delimiter(range: start..<line.range.upperBound, isLast: line.isLast)
      }
    }
    return nil
  }

  /// Nil unless the first line is the boundary alone. A line that only begins with it belongs to a file.
  private static func delimiter(_ marker: [UInt8], beginning bytes: ArraySlice<UInt8>) -> Delimiter? {
    guard bytes.starts(with: marker) else { return nil }
    var rest = bytes.dropFirst(marker.count)
    let isLast = rest.starts(with: dashes)
    rest = rest.dropFirst(isLast ? dashes.count : 0).drop { $0 == UInt8(ascii: " ") || $0 == UInt8(ascii: "\t") }
    let endsBody = isLast && rest.allSatisfy(lineBreak.contains)
    guard endsBody || rest.starts(with: lineBreak) else { return nil }
    return Delimiter(range: bytes.startIndex..<rest.dropFirst(lineBreak.count).startIndex, isLast: isLast)
  }

  private mutating func addPart(_ bytes: ArraySlice<UInt8>, number: Int) throws(Problem) {
    let emptyLine = Self.lineBreak + Self.lineBreak
    // A part with no content may end right after its head.
    let headEnd = bytes.firstIndex(ofRun: emptyLine) ?? bytes.endIndex
    let head = bytes[..<headEnd].prefix(Self.longestHead).split(whereSeparator: Self.lineBreak.contains)
    let lines = head.map { String(decoding: $0, as: UTF8.self) }
    let disposition = HeaderParameters(lines.first { $0.lowercased().hasPrefix("content-disposition:") } ?? "")
    guard let name = disposition["name"], !name.isEmpty else {
      let header = "Content-Disposition: form-data; name=\"job\""
      throw Problem(.badRequest, "part \(number) of the form has no name", remedy: "give it one, as in \(header)")
    }
    let content = bytes[headEnd...].dropFirst(emptyLine.count)
    // A browser sends such a part for a file input in which nothing was chosen.
    if content.isEmpty, disposition["filename"] == "" { return }
    parts.append(Part(name: Self.decoded(name), bytes: Array(content)))
  }

  /// Browsers and curl write a name's quote as `%22`. .NET writes a name that is not ASCII in base64, by RFC 2047.
  private static func decoded(_ name: String) -> String {
    let start = "=?utf-8?B?"
    let end = "?="
    if name.hasPrefix(start), name.hasSuffix(end),
      let bytes = Data(base64Encoded: String(name.dropFirst(start.count).dropLast(end.count)))
    {
      return String(decoding: bytes, as: UTF8.self)
    }
    return name.replacing("%22", with: "\"")
  }
}

extension ArraySlice<UInt8> {
  /// Where these bytes first stand in a row. The standard library's search is too slow for an uploaded clip.
  fileprivate func firstIndex(ofRun run: [UInt8]) -> Int? {
    var rest = self
    while let first = run.first, let offset = rest.offset(of: first) {
      rest = rest.dropFirst(offset)
      if rest.starts(with: run) { return rest.startIndex }
      rest = rest.dropFirst()
    }
    return nil
  }

  private func offset(of byte: UInt8) -> Int? {
    withUnsafeBytes { buffer in
      guard let start = buffer.baseAddress, let found = memchr(start, Int32(byte), buffer.count) else { return nil }
      return start.distance(to: UnsafeRawPointer(found))
    }
  }
}
