import CPosix
import Glibc
import Synchronization

/// A file that appears under its name only when it is whole, so that no reader sees half of an output, and a failed job
/// leaves the older file in place.
///
/// Any thread or child process may write to `descriptor`. One owner calls `publish` when they are all done. Any thread
/// may call `discard`, any number of times.
///
/// It has no name at all while it is written, so a killed process leaves nothing. A temporary name is needed only to
/// replace an older file, or on a file system without `O_TMPFILE`. That name follows from `tag`, so the next attempt
/// with the same tag clears it away.
package final class AtomicFile: Sendable {
  package let descriptor: Descriptor
  private let folder: Folder
  private let name: String
  private let temporary: String
  private let isNameless: Bool
  private let isDiscarded = Atomic(false)

  /// Begins a file that is to be `name` in `folder`. Throws a `SystemError` if no file can be made there.
  package init(_ name: String, in folder: Folder, tag: String) throws {
    guard !name.utf8.contains(0) else { throw SystemError(EINVAL) }
    self.folder = folder
    self.name = name
    temporary = Self.temporaryName(tag: tag)
    if let file = try? Descriptor.open(".", in: folder.descriptor, flags: FLIPD_O_TMPFILE | O_RDWR) {
      descriptor = file
      isNameless = true
    } else {
      folder.remove(temporary)
      descriptor = try .open(temporary, in: folder.descriptor, flags: O_RDWR | O_CREAT | O_EXCL)
      isNameless = false
    }
  }

  /// Also makes the path's folder if it is missing.
  package convenience init(path: String) throws {
    let (folder, name) = Path.split(path)
    try self.init(name, in: Folder.make(folder), tag: Host.randomID())
  }

  deinit { discard() }

  /// Removes the temporary name now, and not when the last reference goes, by when another file may have that name.
  package func discard() {
    let wasDiscarded = isDiscarded.exchange(true, ordering: .relaxed)
    if !wasDiscarded, !isNameless { folder.remove(temporary) }
  }

  /// Removes the temporary file that a killed attempt with this tag may have left.
  package static func removeLeftover(in folder: Folder, tag: String) { folder.remove(temporaryName(tag: tag)) }

  private static func temporaryName(tag: String) -> String { ".flipd-\(tag).tmp" }

  /// Like `publish`, for a file that other processes wrote. They may have closed it and dropped an error, which only
  /// a sync reports again. NFS has no nameless files, so local disks are spared that sync.
  package func publishAfterOtherWriters() throws {
    if !isNameless { try descriptor.sync() }
    try publish()
  }

  /// Gives the file its name, unless a write has failed.
  package func publish() throws {
    try descriptor.flush()
    let place = folder.descriptor.raw
    if isNameless {
      do {
        return try link(as: name)
      } catch let error as SystemError where error.number == EEXIST {
        folder.remove(temporary)
        try link(as: temporary)
      }
    }
    do {
      // Renaming over a device or a FIFO would destroy something that is not an older output.
      if let old = folder.status(of: name), old.kind == .other || old.kind == .socket { throw SystemError(EEXIST) }
      try call { renameat(place, temporary, place, FileName.cString(name)) }
    } catch {
      folder.remove(temporary)
      throw error
    }
  }

  /// Gives the nameless file a name that is not taken.
  private func link(as newName: String) throws {
    let place = folder.descriptor.raw
    let newName = FileName.cString(newName)
    // This is quicker than the way through /proc, but before Linux 6.10 only root may take it.
    if linkat(descriptor.raw, "", place, newName, FLIPD_AT_EMPTY_PATH) == 0 { return }
    if errno == EEXIST { throw SystemError(EEXIST) }
    try call { linkat(AT_FDCWD, descriptor.procPath, place, newName, AT_SYMLINK_FOLLOW) }
  }
}
