import FlipJSON
import FlipProtocol
import FlipScene

/// The values of a JSON Lines file, or the items of a JSON list. A broken line of JSON Lines spoils only itself.
package struct JSONValues: Sendable {
  private enum Entry {
    case unread(Range<Int>, line: Int)
    case read(JSON)
  }

  static let fileExtensions = ["json", "jsonl", "ndjson"]
  /// A file is JSON Lines when one of its first so many lines is a whole object.
  private static let linesTried = 3

  private let text: [UInt8]
  private let limits: Limits
  private var entries: [Entry] = []

  /// `text` is UTF-8.
  package init(_ text: [UInt8], limits: Limits = Limits()) throws(Problem) {
    self.text = text
    self.limits = limits
    let lines = text.split(separator: .lineFeed, omittingEmptySubsequences: false).enumerated().filter { _, line in
      let content = line.drop(while: \.isBlank)
      return !content.isEmpty && !content.starts(with: "//".utf8)
    }
    let opensList = lines.first?.element.first { !$0.isBlank } == UInt8(ascii: "[")
    let hasWholeLines = lines.prefix(Self.linesTried).contains { _, line in
      line.first == UInt8(ascii: "{") && (try? Job.document(Array(line), limits: limits)) != nil
    }
    if hasWholeLines, !opensList {
      entries = lines.map { index, line in .unread(line.indices, line: index + 1) }
      return
    }
    var reader = JSONReader(text, maxDepth: limits.count(.jsonDepth))
    do {
      while let value = try reader.next() { entries += (value.items ?? [value]).map(Entry.read) }
    } catch {
      throw Problem(.invalidJSON, error.message, line: error.line, column: error.column)
    }
  }

  /// Takes the items of the one list in `{"rows": […]}`, as web APIs wrap them.
  mutating func unwrap() {
    guard count == 1, let members = try? self[0].value.get().members else { return }
    let lists = members.compactMap(\.value.items).filter { $0.first?.members != nil }
    if lists.count == 1 { entries = lists[0].map(Entry.read) }
  }

  package var count: Int { entries.count }

  package subscript(index: Int) -> (line: Int, value: Result<JSON, Problem>) {
    switch entries[index] {
    case .read(let value): return (max(Int(value.line), 1), .success(value))
    case .unread(let range, let line):
      do {
        return (line, .success(try Job.document(Array(text[range]), limits: limits)))
      } catch {
        return (line, .failure(error))
      }
    }
  }
}
