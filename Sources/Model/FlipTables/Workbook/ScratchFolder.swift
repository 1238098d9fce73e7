import FoundationEssentials
import Posix

/// A new folder that only this user can enter, for a program that cannot work on descriptors.
///
/// Neither the folder nor the program's own children may outlive flipd, which can be killed at any moment. So a shell
/// waits for a pipe from flipd to close, and then clears up whatever is left.
struct ScratchFolder {
  /// Each line on descriptor 3 is the process group that is running, or empty for none. The work is in a subshell, which
  /// does not die with flipd as a child does.
  private static let janitor = """
    (
      group=
      while read -r line <&3; do group=$line; done
      [ -z "$group" ] || kill -s KILL -- "-$group"
      command -p rm -rf -- "$1"
    ) &
    """

  /// It is absolute.
  let path: String
  private let toJanitor: Descriptor

  /// Afterwards it removes the folder with all that is in it.
  static func use<Result>(_ body: (ScratchFolder) throws -> Result) throws -> Result {
    let parent = Path.canonical(Host.environment("TMPDIR") ?? "/tmp")
    let path = Path.resolve("flipd-" + Host.randomID(), in: parent)
    let null = try Descriptor.null()
    let pipe = try Descriptor.pipe()
    _ = try Folder.make(path, mode: 0o700)
    // The pipe stays open meanwhile, or the janitor would take files from under this removal, which then gives up.
    defer { withExtendedLifetime(pipe) { try? FileManager.default.removeItem(atPath: path) } }
    try ChildProcess("/bin/sh", ["-c", janitor, "sh", path], descriptors: [null, null, null, pipe.reading]).wait()
    return try body(ScratchFolder(path: path, toJanitor: pipe.writing))
  }

  /// Runs a command, which may start with variables, and keeps its temporary files here. Nil if it takes too long.
  func run(_ command: [String], seconds: Double) throws -> ChildProcess.Exit? {
    let null = try Descriptor.null()
    let child = try ChildProcess("/usr/bin/env", ["TMPDIR=" + path] + command, descriptors: [null, null, null])
    try toJanitor.write("\(child.id)\n")
    let ending = Monitor<ChildProcess.Exit?>(nil)
    Thread {
      let exit = child.wait()
      ending.withLock { $0 = exit }
    }
    guard let exit = ending.wait(seconds: seconds, until: { $0 }) else { return nil }
    try toJanitor.write("\n")
    return exit
  }
}
