import CPosix
import Glibc

extension Descriptor {
  /// A nameless file on a disk, which is gone with its last descriptor however the process ends. It lies in `TMPDIR`, or
  /// else in /var/tmp. Nil when neither will do: a folder in memory would count against the process's own.
  package static func scratchFile() -> Descriptor? {
    for folder in [Host.environment("TMPDIR"), "/var/tmp"].compactMap({ $0 }) {
      guard let file = try? open(folder, flags: FLIPD_O_TMPFILE | O_RDWR | O_EXCL) else { continue }
      if flipd_is_in_memory(file.raw) == 0 { return file }
    }
    return nil
  }

  /// Runs `body` while no other process does so on this file, even one that has inherited this descriptor.
  package func whileLocked<Result>(_ body: () throws -> Result) throws -> Result {
    // Such a lock belongs to the process. It covers the file from the descriptor's position on.
    try call { lockf(raw, F_LOCK, 0) }
    defer { _ = lockf(raw, F_ULOCK, 0) }
    return try body()
  }
}
