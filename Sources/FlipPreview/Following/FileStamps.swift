import Posix

/// The state of some files at one time.
///
/// Files are looked up by their paths each time. So it does not matter whether an editor writes a file in place,
/// renames another over it or changes a link, nor whether the file or its folder exists yet, or lies on NFS.
struct FileStamps: Equatable, Sendable {
  /// Empty for a file that is missing.
  private var stamps: [String: String] = [:]

  /// Call this before the file is read, so that no change can slip in between.
  mutating func add(_ path: String) { stamps[path] = (try? FileStatus(path: path))?.stamp ?? "" }

  /// The same files as they are now.
  var renewed: FileStamps {
    var renewed = FileStamps()
    for path in stamps.keys { renewed.add(path) }
    return renewed
  }
}
