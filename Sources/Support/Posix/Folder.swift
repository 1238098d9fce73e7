import CPosix
import Glibc

/// An open folder. Names are looked up in it, wherever it is moved to afterwards.
package struct Folder: Sendable {
  let descriptor: Descriptor

  package init(path: String) throws {
    descriptor = try .open(path, flags: FLIPD_O_PATH | O_DIRECTORY)
  }

  init(_ descriptor: Descriptor) { self.descriptor = descriptor }

  /// Opens the folder, and first makes it and its parents if they are missing.
  package static func make(_ path: String, mode: UInt32 = 0o777) throws -> Folder {
    do {
      return try Folder(path: path)
    } catch let error as SystemError where error.isMissing {
      let (parent, name) = Path.split(path)
      guard parent != path else { throw error }
      let above = try make(parent)
      if !name.isEmpty { try above.makeChild(name, mode: mode) }
      return try Folder(path: path)
    }
  }

  func makeChild(_ name: String, mode: UInt32 = 0o777) throws {
    if mkdirat(descriptor.raw, FileName.cString(name), mode) != 0 && errno != EEXIST { throw SystemError(errno) }
  }

  package func node() throws -> FileStatus.Node { try descriptor.status().node }

  /// Nil when the name cannot be looked up, and then `errno` says why.
  package func status(of name: String, followingLinks: Bool = false) -> FileStatus? {
    var info = stat()
    let flags = followingLinks ? 0 : AT_SYMLINK_NOFOLLOW
    return fstatat(descriptor.raw, FileName.cString(name), &info, flags) == 0 ? FileStatus(info) : nil
  }

  /// Throws unless this process may make files in it.
  package func checkWritable() throws { try call { faccessat(descriptor.raw, ".", W_OK | X_OK, 0) } }

  /// The room for new files.
  package func freeBytes() throws -> Int { try descriptor.freeBytes() }

  /// What it holds, in no order, and without `.` and `..`.
  package func names() throws -> [String] {
    guard let stream = fdopendir(try readable().duplicateRaw()) else { throw SystemError(errno) }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      let start = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
      let name = FileName.text(start.assumingMemoryBound(to: CChar.self))
      if name != "." && name != ".." { names.append(name) }
    }
    return names
  }

  /// True too when the file system does not say.
  package func hasFreeInodes() -> Bool {
    var info = statvfs()
    return fstatvfs(descriptor.raw, &info) != 0 || info.f_files == 0 || info.f_favail > 0
  }

  /// Removes a file, if it can.
  package func remove(_ name: String) { unlinkat(descriptor.raw, FileName.cString(name), 0) }

  package func rename(_ name: String, to newName: String) throws {
    try call { renameat(descriptor.raw, FileName.cString(name), descriptor.raw, FileName.cString(newName)) }
  }

  /// Removes a child folder and the files in it.
  package func removeFolder(_ name: String) {
    guard let child = try? Descriptor.open(name, in: descriptor, flags: O_RDONLY | O_DIRECTORY | O_NOFOLLOW) else {
      return
    }
    for file in (try? Folder(child).names()) ?? [] { Folder(child).remove(file) }
    unlinkat(descriptor.raw, FileName.cString(name), AT_REMOVEDIR)
  }

  /// Writes everything on the folder's file system to its disk.
  package func syncFileSystem() throws {
    // A folder that may be written but not read cannot name its file system, so all of them are synced.
    guard let folder = try? readable() else { return sync() }
    try call { flipd_syncfs(folder.raw) }
  }

  private func readable() throws -> Descriptor { try .open(".", in: descriptor, flags: O_RDONLY | O_DIRECTORY) }
}
