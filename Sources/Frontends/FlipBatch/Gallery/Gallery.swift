import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// Writes the gallery as results come in. They go into the page as JSON, which its script turns into text nodes, so
/// nothing of a row is ever parsed as markup.
package struct Gallery {
  /// The page's canonical folder, from which its links start.
  package let folder: String
  private let file: ResultFile

  /// A cell can hold a whole `data:` URI.
  private static let mostCharacters = 200

  package init(path: String, title: String) throws(Problem) {
    folder = Path.canonical(Path.split(path).folder)
    file = try ResultFile(path)
    try file.write(Array(GalleryPage.start.utf8) + [UInt8(ascii: "[")] + Self.embed(.string(title)))
  }

  package func add(_ result: JobResult) throws(Problem) {
    func list(_ texts: [String]) -> JSON? { texts.isEmpty ? nil : .array(texts.map(JSON.string)) }
    let item = result.item
    // A person reads this, so a percent sign is not doubled unless the name has a frame number too.
    let patterns = (result.status?.outputs ?? []).compactMap {
      try? PathPattern($0.output ?? "").relative(from: folder)
    }
    let output = patterns.isEmpty ? nil : patterns.map { $0.isNumbered ? $0.text : $0.prefix }.joined(separator: ", ")
    let cells = item.tableRow?.namedCells ?? []
    let entry = JSON.object([
      "row": .integer(item.row), "place": .string(item.line.map { "line \($0)" } ?? item.file),
      "output": output.map(JSON.string), "previews": .array(result.previews.map(\.json)),
      "values": .array(cells.map { .array([.string($0.column), .string(Self.shorten($0.cell.text))]) }),
      "reasons": list(result.reasons), "warnings": list(result.status?.warnings ?? []),
    ])
    try file.write(Array(",\n".utf8) + Self.embed(entry))
  }

  package func finish() throws(Problem) {
    try file.write([UInt8(ascii: "]")] + GalleryPage.end.utf8)
    try file.finish()
  }

  private static func shorten(_ text: String) -> String {
    let start = text.unicodeScalars.prefix(mostCharacters + 1)
    return start.count > mostCharacters ? String(start.dropLast()) + "…" : text
  }

  /// Without a `<`, nothing can end the script element that holds the data.
  private static func embed(_ json: JSON) -> [UInt8] {
    let pieces = json.bytes.split(separator: UInt8(ascii: "<"), omittingEmptySubsequences: false)
    return Array(pieces.joined(separator: "\\u003c".utf8))
  }
}
