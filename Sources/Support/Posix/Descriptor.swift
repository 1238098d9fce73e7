import CPosix
import Glibc

/// An open file descriptor, closed with its last reference. Whatever throws here throws a `SystemError`.
package final class Descriptor: Sendable {
  package let raw: Int32
  private let isOwned: Bool

  /// The mode of a new file, before the umask acts on it.
  private static let newFileMode: mode_t = 0o666
  private static let readingChunk = 64 << 10
  private static let copyingChunk = 128 << 10
  private static let widePipeBytes: Int32 = 1 << 20
  /// The timeout with which `poll` waits for ever.
  private static let noTimeout: Int32 = -1
  private static let longestTimeoutMilliseconds = 1e9
  /// Near the greatest number that an `Int` holds.
  private static let mostFreeBytes = 9e18

  package init(owning raw: Int32) {
    self.raw = raw
    isOwned = true
  }

  /// For a descriptor that something else closes.
  package init(borrowing raw: Int32) {
    self.raw = raw
    isOwned = false
  }

  deinit { if isOwned { close(raw) } }

  package static let standardInput = Descriptor(borrowing: STDIN_FILENO)
  package static let standardOutput = Descriptor(borrowing: STDOUT_FILENO)
  package static let standardError = Descriptor(borrowing: STDERR_FILENO)

  package static func reading(_ path: String) throws -> Descriptor { try open(path, flags: O_RDONLY) }
  package static func null() throws -> Descriptor { try open("/dev/null", flags: O_RDWR) }

  /// Opens a file for writing at its end, and makes it if it is missing.
  package static func appending(to path: String) throws -> Descriptor {
    try open(path, flags: O_WRONLY | O_CREAT | O_APPEND)
  }

  /// Opens a file for reading and writing anywhere in it, and makes it if it is missing.
  package static func updating(_ path: String) throws -> Descriptor { try open(path, flags: O_RDWR | O_CREAT) }

  static func open(_ path: String, in folder: Descriptor? = nil, flags: Int32) throws -> Descriptor {
    // C would cut the path short at a NUL, and open some other file.
    guard !path.utf8.contains(0) else { throw SystemError(EINVAL) }
    let name = FileName.cString(path)
    let start = folder?.raw ?? AT_FDCWD
    return Descriptor(owning: try call { openat(start, name, flags | O_CLOEXEC | O_NOCTTY, newFileMode) })
  }

  /// A nameless file in memory.
  package static func memoryFile(_ contents: [UInt8] = []) throws -> Descriptor {
    let file = Descriptor(owning: try call { flipd_memfd("flipd") })
    try contents.withUnsafeBytes { try file.write($0, at: 0) }
    return file
  }

  package static func pipe() throws -> (reading: Descriptor, writing: Descriptor) {
    var ends: [Int32] = [-1, -1]
    try call { flipd_pipe(&ends) }
    return (Descriptor(owning: ends[0]), Descriptor(owning: ends[1]))
  }

  /// Lets a pipe hold as much as Linux allows any user, so that large frames pass in few steps. It is only a hint.
  package func widenPipe() { _ = flipd_resize_pipe(raw, Self.widePipeBytes) }

  /// A copy of the descriptor for a C library that will close it.
  package func duplicateRaw() throws -> Int32 { try call { fcntl(raw, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) } }

  /// A path that opens this same file, for libraries that take only names.
  package var procPath: String { "/proc/self/fd/\(raw)" }

  package var isTerminal: Bool { isatty(raw) == 1 }
  /// Not above zero when it is no terminal, or its width is unknown.
  package var terminalColumns: Int { Int(flipd_terminal_columns(raw)) }

  package func status() throws -> FileStatus {
    var info = stat()
    try call { fstat(raw, &info) }
    return FileStatus(info)
  }

  /// The room on its file system. There is none on a disk that has run out of inodes.
  package func freeBytes() throws -> Int {
    var info = statvfs()
    try call { fstatvfs(raw, &info) }
    if info.f_files > 0, info.f_favail == 0 { return 0 }
    // Some network and FUSE file systems report no size at all.
    if info.f_blocks == 0 { return .max }
    return Int(min(Double(info.f_bavail) * Double(info.f_frsize), Self.mostFreeBytes))
  }

  /// Reads what is there, up to `count` bytes. The result is empty at the end of the file.
  package func read(upTo count: Int, at offset: Int? = nil) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: count) { buffer, length in
      length = try read(into: UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: count), at: offset)
    }
  }

  /// Returns how many bytes were read, which is zero at the end of the file.
  package func read(into buffer: UnsafeMutableRawBufferPointer, at offset: Int? = nil) throws -> Int {
    guard let offset else { return try call { Glibc.read(raw, buffer.baseAddress, buffer.count) } }
    return try call { pread(raw, buffer.baseAddress, buffer.count, offset) }
  }

  /// Reads to the end, but stops soon after `limit` bytes, so that the caller can refuse an endless input.
  package func readAll(limit: Int = .max) throws -> [UInt8] {
    var bytes: [UInt8] = []
    while bytes.count <= limit {
      let chunk = try read(upTo: Self.readingChunk)
      if chunk.isEmpty { break }
      bytes += chunk
    }
    return bytes
  }

  /// Writes all of the bytes, and waits for room if need be.
  package func write(_ bytes: UnsafeRawBufferPointer, at offset: Int? = nil) throws {
    guard let start = bytes.baseAddress else { return }
    var done = 0
    while done < bytes.count {
      do {
        done += try call {
          guard let offset else { return Glibc.write(raw, start + done, bytes.count - done) }
          return pwrite(raw, start + done, bytes.count - done, offset + done)
        }
      } catch let error as SystemError where error.wouldBlock {
        // Another process can make a shared pipe non-blocking.
        var entry = pollfd(fd: raw, events: Int16(POLLOUT), revents: 0)
        try call { poll(&entry, 1, Self.noTimeout) }
      }
    }
  }

  package func write(_ bytes: [UInt8]) throws { try bytes.withUnsafeBytes { try write($0) } }
  package func write(_ text: String) throws { try write(Array(text.utf8)) }

  /// Appends a range of this file to `sink`.
  package func copy(_ range: Range<Int>, to sink: Descriptor) throws {
    var offset = range.lowerBound
    while offset < range.upperBound {
      let chunk = try read(upTo: min(range.upperBound - offset, Self.copyingChunk), at: offset)
      if chunk.isEmpty { throw SystemError(EIO) }
      try sink.write(chunk)
      offset += chunk.count
    }
  }

  /// Throws what closing the file would. NFS and FUSE may report a failed write only then.
  package func flush() throws {
    // Each copy of a descriptor flushes as it is closed. The copy is gone even after an error, so there is no retry.
    if close(try duplicateRaw()) != 0 { throw SystemError(errno) }
  }

  /// Waits until the file is on its disk.
  package func sync() throws { try call { fsync(raw) } }

  /// Allocates the file's blocks in one go, where the file system can. It is only a hint.
  package func reserve(_ length: Int) { _ = flipd_reserve(raw, length) }

  package func makeNonBlocking() throws {
    let flags = try call { fcntl(raw, F_GETFL) }
    try call { fcntl(raw, F_SETFL, flags | O_NONBLOCK) }
  }

  /// Takes an exclusive lock that lasts as long as the descriptor. False when another process holds it.
  package func tryLock() throws -> Bool {
    do {
      try call { flock(raw, LOCK_EX | LOCK_NB) }
      return true
    } catch let error as SystemError where error.wouldBlock {
      return false
    }
  }

  /// Waits until some of `descriptors` can be read or have hung up, and says which.
  package static func waitForInput(_ descriptors: [Descriptor], seconds: Double?) -> [Bool] {
    var entries = descriptors.map { pollfd(fd: $0.raw, events: Int16(POLLIN), revents: 0) }
    var milliseconds = noTimeout
    if let seconds { milliseconds = Int32(min(max(seconds * 1000, 0), longestTimeoutMilliseconds).rounded(.up)) }
    _ = try? call { poll(&entries, nfds_t(entries.count), milliseconds) }
    return entries.map { $0.revents != 0 }
  }
}
