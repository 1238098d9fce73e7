import FlipJSON
import FlipProtocol
import FlipWire
import Posix

/// A hidden file in a folder of slides or pages that lists what `flip`, `pan` and `book` wrote there.
///
/// Nothing in a film tells it from an original clip. So a file counts as flipd's only while it has the name, the size and
/// the time that were noted.
package struct OutputNote {
  private static let name = ".flipd-outputs"
  private static let mostBytes = 1 << 20

  private let folder: String
  private let lines: Set<String>

  /// A note that is missing or cannot be read lists nothing, which protects every file.
  package init(in folder: String) {
    self.folder = folder
    let bytes = try? PathRules.anywhere.openFile(Path.resolve(Self.name, in: folder)).read(upTo: Self.mostBytes)
    lines = Set(String(decoding: bytes ?? [], as: UTF8.self).split(separator: "\n").map(String.init))
  }

  /// Whether the folder's file of this name is an output, and has not changed since.
  package func lists(_ name: String) -> Bool { !lines.isEmpty && line(for: name).map(lines.contains) == true }

  /// Notes a file that has just been written, and forgets those that have gone or changed. Returns what to warn of.
  package static func add(_ path: String) -> [Diagnostic] {
    do {
      try write(adding: path)
      return []
    } catch {
      let message = "\(Problem.quote(path: path)) cannot be noted as an output, so the next run takes it for an input"
      return [.warning(.writeFailed, "\(message): \(error)")]
    }
  }

  private static func write(adding path: String) throws {
    let (folder, newName) = Path.split(path)
    let old = OutputNote(in: folder)
    let names = try Folder(path: folder).names().filter { $0 == newName || old.lists($0) }
    let file = try AtomicFile(path: Path.resolve(name, in: folder))
    try file.descriptor.write(names.compactMap(old.line).map { $0 + "\n" }.joined())
    try file.publish()
  }

  private func line(for name: String) -> String? {
    guard let status = try? FileStatus(path: Path.resolve(name, in: folder)) else { return nil }
    return "\(JSON.string(name).compact) \(status.size) \(status.modified)"
  }
}
