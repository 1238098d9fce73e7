/// The state of some files at one time.
///
/// Files are looked up by their paths each time. So it does not matter whether an editor writes a file in place,
/// renames another over it or changes a link, nor whether the file or its folder exists yet, or lies on NFS.
package struct FileStamps: Codable, Equatable, Sendable {
  /// A stamp that no file has.
  private static let outdated = "outdated"
  /// The times that files get lag behind the time of day by up to this many seconds.
  private static let clockLag = 0.02

  /// Empty for a file that is missing.
  private var stamps: [String: String] = [:]

  package init() {}

  /// Call this before the file is read, so that no change can slip in between.
  package mutating func add(_ path: String) { stamps[path] = Self.stamp(of: path) }

  /// For a file that has been read already, after this time of day. One that has changed since counts as out of date.
  package mutating func add(_ path: String, readAfter start: Double) {
    guard let status = try? FileStatus(path: path) else {
      stamps[path] = ""
      return
    }
    let modified = Double(status.modified) / 1e9
    stamps[path] = modified >= start - Self.clockLag && modified <= Host.wallTime ? Self.outdated : status.stamp
  }

  package mutating func add(_ others: FileStamps) { stamps.merge(others.stamps) { own, _ in own } }

  /// Makes every file count as changed.
  package mutating func outdate() { stamps = stamps.mapValues { _ in Self.outdated } }

  /// False for a file that is not one of these.
  package func hasChanged(_ path: String) -> Bool { stamps[path].map { $0 != Self.stamp(of: path) } ?? false }

  /// The same files as they are now.
  package var renewed: FileStamps {
    var renewed = FileStamps()
    for path in stamps.keys { renewed.add(path) }
    return renewed
  }

  /// Of the file that a job would open by this absolute path.
  private static func stamp(of path: String) -> String {
    (try? FileStatus(path: PathRules.anywhere.path(of: path, in: "/")))?.stamp ?? ""
  }
}
