import FoundationEssentials
import Posix

/// A new folder, which is removed with its last reference. As a suite's property, each test has one of its own.
///
/// Names are paths from the folder, and whatever makes one also makes the folders above it.
package final class TemporaryFolder: Sendable {
  /// Canonical.
  package let path: String

  package init() throws {
    path = Path.resolve("flipd-" + Host.randomID(), in: Path.canonical(Host.environment("TMPDIR") ?? "/tmp"))
    _ = try Folder.make(path, mode: 0o700)
  }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  /// The absolute path of a name.
  package subscript(name: String) -> String { Path.resolve(name, in: path) }

  /// The text with every path below the folder shown from there.
  package func shorten(_ text: String) -> String { text.replacing(path + "/", with: "") }

  package func write(_ name: String, _ text: String = "") throws {
    let file = try AtomicFile(path: self[name])
    try file.descriptor.write(text)
    try file.publish()
  }

  package func read(_ name: String) throws -> String {
    String(decoding: try Descriptor.reading(self[name]).readAll(), as: UTF8.self)
  }

  package func makeFolder(_ name: String) throws { _ = try Folder.make(self[name]) }

  /// Makes a symbolic link that holds `target` as it is given.
  package func link(_ name: String, to target: String) throws {
    try makeFolder(Path.split(name).folder)
    try FileManager.default.createSymbolicLink(atPath: self[name], withDestinationPath: target)
  }

  package func move(_ name: String, to newName: String) throws { try Folder(path: path).rename(name, to: newName) }

  package func remove(_ name: String) throws { try FileManager.default.removeItem(atPath: self[name]) }

  /// What a folder holds, in order.
  package func names(in name: String = ".") throws -> [String] { try Folder(path: self[name]).names().sorted() }
}
