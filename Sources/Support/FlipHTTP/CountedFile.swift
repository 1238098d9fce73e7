import Posix

/// A file that counts against its owner's quota for as long as anything holds it. Several responses may share one.
package final class HeldFile: @unchecked Sendable {
  let descriptor: Descriptor
  package let size: Int
  /// It is only kept, so that dropping it gives the room back.
  private let quota: any StorageQuota

  /// Throws when the owner has no room for the file.
  package init(_ descriptor: Descriptor, within quota: any StorageQuota) throws {
    self.descriptor = descriptor
    self.quota = quota
    size = try descriptor.status().size
    try quota.store(size)
  }
}

/// A response's body that holds a file while it waits to be sent.
///
/// It lets go before its last bytes go out, so that a client that has the response can use that room.
package final class CountedFile {
  let size: Int
  private var file: HeldFile?
  private var rest: Range<Int>

  package init(_ file: HeldFile, range: Range<Int>) {
    self.file = file
    size = range.count
    rest = range
  }

  /// Returns how many bytes it has put in the buffer, which is none at the end or after an error.
  func readNext(into buffer: UnsafeMutableRawBufferPointer) -> Int {
    let room = UnsafeMutableRawBufferPointer(rebasing: buffer.prefix(rest.count))
    let count = (try? file?.descriptor.read(into: room, at: rest.lowerBound)) ?? 0
    rest = rest.dropFirst(count)
    if rest.isEmpty { release() }
    return count
  }

  func release() { file = nil }
}
