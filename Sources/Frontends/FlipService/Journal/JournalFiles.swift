import FlipProtocol
import Posix

/// The journal's database and its write-ahead log, as open connections and as files on the disk.
final class JournalFiles: Sendable {
  /// Keeps a connection's cache to 128 KiB. A negative size is SQLite's way to count in KiB.
  static let smallCache = "PRAGMA cache_size = -128"

  let writer: Monitor<Database>
  let reader: Monitor<Database>
  private let path: String
  /// The files that SQLite has open. It would go on writing to them after they were deleted.
  private let nodes: [String: FileStatus.Node?]

  /// `setUp` makes the tables of a new database, or checks those of an old one.
  init(path: String, setUp: (Database) throws -> Void) throws {
    self.path = path
    var database = try Database(path: path)
    do {
      try setUp(database)
      reader = Monitor(try Database(path: path))
      writer = Monitor(database)
    } catch  where database.isOutOfRoom || (try? Folder(path: Path.split(path).folder).freeBytes()) == 0 {
      // A connection that shares the database with no other keeps its index in memory, and so needs no room to open.
      database.close()
      database = try Database(path: path)
      try database.execute("PRAGMA locking_mode = EXCLUSIVE")
      try setUp(database)
      writer = Monitor(database)
      reader = writer
    }
    try reader.value.execute(Self.smallCache)
    nodes = [path: Self.node(path), Self.logPath(of: path): Self.node(Self.logPath(of: path))]
  }

  static func logPath(of path: String) -> String { path + "-wal" }

  private static func node(_ path: String) -> FileStatus.Node? { try? FileStatus(path: path).node }

  private func isStillOpen(_ file: String) -> Bool { nodes[file] == Self.node(file) }

  /// Throws when what is written now would not be found by the next daemon.
  func checkInPlace() throws(Problem) {
    guard let lost = nodes.keys.sorted().first(where: { !isStillOpen($0) }) else { return }
    let remedy = "restart the daemon, which saves the journal again as it stops"
    throw Problem(
      .unavailable, "the journal's file \(lost) was deleted or replaced, so no jobs are taken", remedy: remedy)
  }

  /// Moves the log's changes into the database, so that less is lost with the log and its room can be used again.
  func checkpoint() { writer.withLock { try? $0.execute("PRAGMA wal_checkpoint(PASSIVE)") } }

  /// Leaves one whole file and no log. A database that has lost its name is saved again from what is still open: under
  /// that name, or beside it if another journal has taken its place.
  func close() throws {
    if reader !== writer { reader.withLock { $0.close() } }
    try writer.withLock { database in
      guard !isStillOpen(path) else { return database.close() }
      let (parent, name) = Path.split(path)
      let folder = try Folder.make(parent, mode: StateFolder.mode)
      let copy = "lost-\(Host.randomID()).sqlite"
      try database.run("VACUUM INTO CAST(? AS TEXT)", [.blob(FileName.bytes(Path.resolve(copy, in: parent)))])
      database.close()
      // The old log would damage any other database that it was applied to.
      if isStillOpen(Self.logPath(of: path)) {
        folder.remove(Self.logPath(of: name))
        folder.remove(name + "-shm")
      }
      try folder.syncFileSystem()
      let isTaken = folder.status(of: name)?.size ?? 0 > 0
      if isTaken {
        Log.error("the journal that was replaced is saved as \(Path.resolve(copy, in: parent))")
      } else {
        try folder.rename(copy, to: name)
        Log.error("the journal that was deleted is saved as \(path)")
      }
    }
  }
}
