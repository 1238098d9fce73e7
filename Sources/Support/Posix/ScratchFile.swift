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

  /// Runs `body` while no other process does so with the same byte of this file, even one that has inherited this
  /// descriptor. The byte is only a name for the lock, and need not exist.
  package func whileLocked<Result>(byte: Int = 0, run body: () throws -> Result) throws -> Result {
    func setLock(to type: Int32) throws {
      var range = flock(l_type: Int16(type), l_whence: Int16(SEEK_SET), l_start: byte, l_len: 1, l_pid: 0)
      try call { fcntl(raw, F_SETLKW, &range) }
    }
    try setLock(to: F_WRLCK)
    defer { try? setLock(to: F_UNLCK) }
    return try body()
  }
}
