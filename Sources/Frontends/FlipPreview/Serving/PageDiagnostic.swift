import FlipJSON
import FlipProtocol

/// A diagnostic as the page shows it.
struct PageDiagnostic: Encodable, Equatable, Sendable {
  private static let longestExcerpt = 120

  /// As in `job.json, line 3, /size`.
  let place: String
  let detail: String
  /// The text of that line, for a mistake of the job.
  private(set) var excerpt: String?

  /// A diagnostic that names no other file is one of the job, whose file has this text.
  init(_ diagnostic: Diagnostic, ofJob name: String, text: [UInt8]) {
    let origin = diagnostic.origin
    let file = origin.file ?? name
    place = origin.flags ?? ([file] + origin.steps).joined(separator: ", ")
    detail = diagnostic.detail
    if diagnostic.severity == .error, origin.flags == nil, file == name, let line = origin.line {
      excerpt = Self.excerpt(of: text, line: line)
    }
  }

  /// Nil for a line that is too long to help, and for a file in UTF-16.
  private static func excerpt(of text: [UInt8], line: Int) -> String? {
    let lines = text.split(separator: UInt8(ascii: "\n"), maxSplits: line, omittingEmptySubsequences: false)
    guard lines.indices.contains(line - 1), !lines[line - 1].contains(0) else { return nil }
    return String(validating: lines[line - 1], as: UTF8.self).map(\.trimmed).flatMap {
      (1...longestExcerpt).contains($0.count) ? $0 : nil
    }
  }
}
