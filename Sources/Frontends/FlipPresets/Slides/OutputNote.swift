import FlipJSON
import Posix

/// A hidden file in a folder of slides that lists what `flip` and `pan` wrote there.
///
/// Nothing in a film tells it from an original clip. So a file counts as flipd's only while it has the name, the size and
/// the time that were noted.
struct OutputNote {
  private static let name = ".flipd-outputs"
  private static let mostBytes = 1 << 20

  private let folder: String
  private let lines: Set<String>

  /// A note that is missing or cannot be read lists nothing, which protects every file.
  init(in folder: String) {
    self.folder = folder
    let bytes = try? PathRules.anywhere.openFile(Path.resolve(Self.name, in: folder)).read(upTo: Self.mostBytes)
    lines = Set(String(decoding: bytes ?? [], as: UTF8.self).split(separator: "\n").map(String.init))
  }

  /// Whether the folder's file of this name is an output, and has not changed since.
  func lists(_ name: String) -> Bool { !lines.isEmpty && line(for: name).map(lines.contains) == true }

  /// Notes a file that has just been written, and forgets those that have gone or changed.
  static func add(_ path: String) throws {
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
