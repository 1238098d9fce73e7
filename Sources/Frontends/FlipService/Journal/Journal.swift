import FlipEngine
import FlipProtocol
import Posix

/// Every accepted job, in SQLite, so that jobs outlast a crash, a restart and a power cut.
///
/// Any thread may call it. Changes go in order to the `JournalWriter`'s thread: `insert` and `update` return at once
/// and call back on that thread, and the other writes wait. Reads run on the caller's thread, under the lock of the
/// reading connection.
///
/// Frames are not synced as they are written. A row notes the boot in which they were, until the `Housekeeper` has
/// synced them and marked the job as settled. After a reboot, a job that is not settled is drawn again.
final class Journal: Sendable {
  private typealias Statement = JournalWriter.Statement

  /// A job on a page, with the cursor from which the next page goes on.
  struct Listing {
    let cursor: Int
    var status: JobStatus
  }

  /// The schema's version, in `user_version`.
  static let version = 2
  private static let schema = """
    CREATE TABLE jobs (
      seq INTEGER PRIMARY KEY AUTOINCREMENT,
      id TEXT NOT NULL UNIQUE,
      owner INTEGER NOT NULL,
      idempotency_key TEXT,
      state TEXT NOT NULL,
      status TEXT NOT NULL,
      terms TEXT NOT NULL,
      progress TEXT NOT NULL,
      stored_bytes INTEGER NOT NULL,
      unsynced_boot TEXT,  -- The boot in which its frames were written, until they are known to be on the disk.
      ended_at REAL
    );
    CREATE TABLE texts (id TEXT PRIMARY KEY, text BLOB NOT NULL);
    CREATE UNIQUE INDEX jobs_by_key ON jobs (owner, idempotency_key) WHERE idempotency_key IS NOT NULL;
    CREATE INDEX jobs_unsynced ON jobs (unsynced_boot) WHERE unsynced_boot IS NOT NULL;
    CREATE INDEX jobs_by_end ON jobs (ended_at);
    """

  /// The size to which the log is cut once it has been moved into the database.
  private static let logBytes = 8 << 20
  /// How many old jobs are forgotten in one transaction.
  private static let mostForgottenAtOnce = 500

  /// Tells this boot of the machine from all others.
  private let boot: String
  private let files: JournalFiles
  private let writer: JournalWriter

  init(path: String, boot: String) throws {
    self.boot = boot
    files = try JournalFiles(path: path) { try Self.setUp($0, at: path) }
    writer = JournalWriter(database: files.writer)
  }

  /// Makes or upgrades the tables. It writes nothing to a journal of this version, so that one opens on a full disk.
  private static func setUp(_ database: Database, at path: String) throws {
    let found = try database.query("PRAGMA user_version") { $0.integer(0) }.first ?? 0
    guard found <= version else {
      throw Problem(
        .unavailable, "the journal \(path) has version \(found), from a newer flipd",
        remedy: "upgrade, or use another --state")
    }
    if found == 0 { try database.execute("PRAGMA auto_vacuum = INCREMENTAL") }
    // Debian's SQLite would overwrite a deleted job's text, which takes as much room in the log as the text has.
    try database.execute(
      """
      PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = \(logBytes); \(JournalFiles.smallCache);
      PRAGMA secure_delete = FAST
      """)
    if found == 0 { try database.execute("BEGIN; \(schema) PRAGMA user_version = \(version); COMMIT") }
    if found == 1 { try JournalMigration.upgrade(fromVersion1: database) }
    // The first read makes the log.
    try database.run("SELECT 1 FROM jobs LIMIT 1")
  }

  /// Throws when the journal's files were deleted under the daemon.
  func checkInPlace() throws(Problem) { try files.checkInPlace() }

  func checkpoint() { files.checkpoint() }

  /// Writes what is still on its way, and ends all use of the journal.
  func close() throws {
    flush()
    try files.close()
  }

  // MARK: Writing

  func insert(_ record: JobRecord, text: [UInt8], then completion: @escaping JournalWriter.Completion) {
    let row = Statement(
      sql: """
        INSERT INTO jobs (id, state, status, owner, idempotency_key, terms, progress, stored_bytes)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?)
        """,
      values: [
        .text(record.id),
        .text(record.status.state.rawValue),
        .text(utf8: record.status.jsonLine),
        .integer(Int(record.owner)),
        record.idempotencyKey.map { .text($0) } ?? .null,
        .text(record.terms.json.compact),
        .text(record.progress.json.compact),
        .integer(record.storedBytes),
      ])
    let textRow = Statement(sql: "INSERT INTO texts VALUES (?, ?)", values: [.text(record.id), .blob(text)])
    writer.submit([row, textRow], outlasting: .powerCut, then: completion)
  }

  /// A job that is done need not be synced: if that is lost, it is only drawn again. One that was stopped must stay so.
  func update(_ record: JobRecord, then completion: @escaping JournalWriter.Completion = { _ in }) {
    let state = record.status.state
    let isStopped = state == .failed || state == .cancelled
    let row = Statement(
      sql: """
        UPDATE jobs SET state = ?, status = ?, progress = ?, stored_bytes = ?, unsynced_boot = ?, ended_at = ?
        WHERE id = ?
        """,
      values: [
        .text(state.rawValue),
        .text(utf8: record.status.jsonLine),
        .text(record.progress.json.compact),
        .integer(record.storedBytes),
        isStopped ? .null : .text(boot),
        state.hasEnded ? .real(Host.wallTime) : .null,
        .text(record.id),
      ])
    writer.submit([row], outlasting: isStopped ? .powerCut : .crash, then: completion)
  }

  /// Notes that these jobs' files are on the disk.
  func markSettled(_ ids: [String]) throws(Problem) {
    try commit(ids.map { Statement(sql: "UPDATE jobs SET unsynced_boot = NULL WHERE id = ?", values: [.text($0)]) })
  }

  func delete(_ ids: [String]) throws(Problem) {
    let removals = ids.flatMap { id in
      ["jobs", "texts"].map { Statement(sql: "DELETE FROM \($0) WHERE id = ?", values: [.text(id)]) }
    }
    // Giving the room back moves pages, for which a full disk has no room. The deletion must not fail with it.
    defer { try? commit([Statement(sql: "PRAGMA incremental_vacuum")], outlasting: .crash) }
    try commit(removals)
  }

  /// Waits until all earlier changes are on the disk. It writes the version again, since only a write is synced.
  func flush() { try? commit([Statement(sql: "PRAGMA user_version = \(Self.version)")]) }

  /// Makes a change, and waits for it.
  private func commit(_ statements: [Statement], outlasting durability: JournalWriter.Durability = .powerCut)
    throws(Problem)
  {
    let failure = Promise<Problem?>()
    writer.submit(statements, outlasting: durability, then: failure.fulfil)
    if let problem = failure.wait() { throw problem }
  }

  // MARK: Reading

  private func query<Result>(_ sql: String, _ values: [Database.Value], read: (Database.Row) throws -> Result) throws
    -> [Result]
  {
    try files.reader.withLock { try $0.query(sql, values, read: read) }
  }

  private func records(where condition: String, _ values: [Database.Value]) throws -> [JobRecord] {
    try query("SELECT \(JobRecord.columns) FROM jobs WHERE \(condition)", values, read: JobRecord.init)
  }

  func record(_ id: String) throws -> JobRecord? { try records(where: "id = ?", [.text(id)]).first }

  func record(owner: UInt32, idempotencyKey key: String) throws -> JobRecord? {
    try records(where: "owner = ? AND idempotency_key = ?", [.integer(Int(owner)), .text(key)]).first
  }

  func text(of id: String) throws -> [UInt8]? {
    try query("SELECT text FROM texts WHERE id = ?", [.text(id)]) { $0.bytes(0) }.first
  }

  /// The jobs that have to run, oldest first. Frames that were not synced before a reboot count for nothing.
  /// One whose row is damaged is among them as failed.
  func unfinished() throws -> [JobRecord] {
    let sql = """
      SELECT \(JobRecord.columns), unsynced_boot != ?1 FROM jobs
      WHERE ended_at IS NULL OR unsynced_boot != ?1 ORDER BY seq
      """
    return try query(sql, [.text(boot)]) { row in
      var record = JobRecord(row)
      guard !record.isDamaged else { return record }
      let isFromEarlierBoot = row.integer(JobRecord.columnCount) == 1
      // Only frames with files of their own outlast the daemon that drew them.
      let keepsFrames = record.terms.outputs.contains(where: \.hasSeparateFiles)
      if isFromEarlierBoot || !keepsFrames {
        record.framesDone = RangeSet()
      }
      record.status.state = .queued
      // A job that was done before a power cut is drawn again.
      record.status.endedAt = nil
      for index in record.status.outputs.indices { record.status.outputs[index].bytes = nil }
      return record
    }
  }

  /// Jobs that are done, but whose files may not have reached the disk.
  func unsettled() throws -> [(id: String, outputs: [String?])] {
    try records(where: "unsynced_boot = ? AND state = 'done'", [.text(boot)]).map {
      ($0.id, $0.status.outputs.map(\.output))
    }
  }

  /// How many jobs it has ever taken.
  func acceptedCount() throws -> Int {
    try query("SELECT seq FROM sqlite_sequence WHERE name = 'jobs'", []) { $0.integer(0) }.first ?? 0
  }

  /// The ids of some jobs that ended before this time, in seconds since 1970.
  func ended(before time: Double) throws -> [String] {
    try query("SELECT id FROM jobs WHERE ended_at < ? LIMIT \(Self.mostForgottenAtOnce)", [.real(time)]) { $0.text(0) }
  }

  func storedBytesByOwner() throws -> [UInt32: Int] {
    // The bounds keep a damaged count from overflowing the sum, or from taking all of its owner's room.
    let sql = """
      SELECT owner, TOTAL(stored_bytes) FROM jobs WHERE stored_bytes BETWEEN 0 AND \(JobRecord.mostStoredBytes)
      GROUP BY owner
      """
    let totals = try query(sql, []) { (UInt32(clamping: $0.integer(0)), $0.integer(1)) }
    return Dictionary(totals, uniquingKeysWith: max)
  }

  /// Newest first, from below `cursor`. A nil owner or state matches all.
  func page(owner: UInt32?, state: JobStatus.State?, before cursor: Int, limit: Int) throws -> [Listing] {
    // The journal's `queued` and `running` lag behind the queue's, so it gives both.
    let sql = """
      SELECT \(JobRecord.columns), seq FROM jobs WHERE seq < ?1 AND (?2 IS NULL OR owner = ?2)
      AND (?3 IS NULL OR state = ?3 OR (?3 IN ('queued', 'running') AND ended_at IS NULL)) ORDER BY seq DESC LIMIT ?4
      """
    let values: [Database.Value] = [
      .integer(cursor), owner.map { .integer(Int($0)) } ?? .null, state.map { .text($0.rawValue) } ?? .null,
      .integer(limit),
    ]
    return try query(sql, values) { Listing(cursor: $0.integer(JobRecord.columnCount), status: JobRecord($0).status) }
  }
}
