import Posix

/// A request's body. A large one waits on disk, so that slow clients cannot fill the daemon's memory.
package final class Upload {
  private static let largestInMemory = 256 << 10

  private let scratch: Folder?
  /// Counts the bytes on the disk against their sender.
  private var quota: (any StorageQuota)?
  private var bytes: [UInt8] = []
  private var file: AtomicFile?
  package private(set) var count = 0

  /// With no `scratch`, all of the body stays in memory.
  init(scratch: Folder?, quota: (any StorageQuota)?) {
    self.scratch = scratch
    self.quota = quota
  }

  func append(_ chunk: UnsafeRawBufferPointer) throws {
    let total = count + chunk.count
    if total > Self.largestInMemory { try quota?.store(total) }
    if file == nil, total > Self.largestInMemory, let scratch {
      file = try AtomicFile("upload", in: scratch, tag: Host.randomID())
      try file?.descriptor.write(bytes)
      bytes = []
    }
    if let file { try file.descriptor.write(chunk) } else { bytes += chunk }
    count = total
  }

  /// Gives the body, once. It then takes no more room on the disk.
  package func take() throws -> [UInt8] {
    defer { discard() }
    return try file?.descriptor.read(upTo: count, at: 0) ?? bytes
  }

  func discard() {
    file = nil
    quota = nil
    bytes = []
  }
}
