import FlipJSON
import FlipProtocol

/// A mistake or a warning, as the page shows it.
struct Remark: Encodable, Equatable, Sendable {
  private static let longestExcerpt = 120

  /// As in `job.json, line 3, /size`.
  let place: String
  let detail: String
  /// The text of that line.
  private(set) var excerpt: String?

  /// `text` is that of the file.
  init(_ entry: Problem.Entry, in file: String, text: [UInt8] = []) {
    let steps = [file, entry.line.map { "line \($0)" }, entry.column.map { "column \($0)" }, entry.pointer]
    place = steps.compactMap { $0 }.filter { !$0.isEmpty }.joined(separator: ", ")
    detail = entry.detail
    if let line = entry.line { excerpt = Self.excerpt(of: text, line: line) }
  }

  /// A warning about a place is `POINTER: TEXT`.
  init(warning: String, in file: String, document: JSON) {
    let pointer = warning.hasPrefix("/") ? String(warning.prefix { $0 != ":" }) : nil
    let detail = pointer.map { String(warning.dropFirst($0.count + 1)).trimmed } ?? warning
    self.init(
      Problem.Entry(detail: detail, pointer: pointer, line: pointer.flatMap(document.line), column: nil), in: file)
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
