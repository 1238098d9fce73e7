import Glibc

/// What `stat` says of a file.
package struct FileStatus: Sendable {
  /// Tells one file from another, whatever its names.
  package struct Node: Hashable, Codable, Sendable {
    package var device: UInt64
    package var inode: UInt64

    package init(device: UInt64, inode: UInt64) {
      self.device = device
      self.inode = inode
    }
  }

  /// `other` is a device or a FIFO.
  package enum Kind: Sendable { case file, folder, link, socket, other }

  package let node: Node
  package let kind: Kind
  package let size: Int
  /// Nanoseconds since 1970.
  package let modified: Int
  private let changed: Int

  init(_ info: stat) {
    node = Node(device: UInt64(info.st_dev), inode: UInt64(info.st_ino))
    size = info.st_size
    modified = Self.nanoseconds(of: info.st_mtim)
    changed = Self.nanoseconds(of: info.st_ctim)
    switch info.st_mode & S_IFMT {
    case S_IFREG: kind = .file
    case S_IFDIR: kind = .folder
    case S_IFLNK: kind = .link
    case S_IFSOCK: kind = .socket
    default: kind = .other
    }
  }

  /// Follows links. Throws a `SystemError`.
  package init(path: String) throws {
    guard !path.utf8.contains(0) else { throw SystemError(EINVAL) }
    var info = stat()
    try call { stat(FileName.cString(path), &info) }
    self.init(info)
  }

  /// It wraps around, since a file can be given any time.
  private static func nanoseconds(of time: timespec) -> Int { time.tv_sec &* 1_000_000_000 &+ time.tv_nsec }

  /// Differs whenever the file's contents may differ.
  package var stamp: String { "\(node.device):\(node.inode):\(size):\(modified):\(changed)" }
}
