import FoundationEssentials
import Posix

/// A new folder that only this user can enter, for a program that cannot work on descriptors.
enum ScratchFolder {
  /// Gives `body` the folder's absolute path, and afterwards removes it with all that is in it.
  static func use<Result>(_ body: (String) throws -> Result) throws -> Result {
    let parent = Path.canonical(Host.environment("TMPDIR") ?? "/tmp")
    let path = Path.resolve("flipd-" + Host.randomID(), in: parent)
    _ = try Folder.make(path, mode: 0o700)
    defer { try? FileManager.default.removeItem(atPath: path) }
    return try body(path)
  }
}
