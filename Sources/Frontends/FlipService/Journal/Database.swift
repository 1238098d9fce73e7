import CService
import FlipProtocol
import Posix

/// One connection to SQLite. Only one thread may use it at a time.
final class Database {
  enum Value: Sendable {
    case null
    case integer(Int)
    case real(Double)
    case text(String)
    case blob([UInt8])

    static func text(utf8: [UInt8]) -> Value { .text(String(decoding: utf8, as: UTF8.self)) }
  }

  struct Row {
    fileprivate let statement: OpaquePointer

    func isNull(_ column: Int32) -> Bool { sqlite3_column_type(statement, column) == SQLITE_NULL }
    func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }
    func text(_ column: Int32) -> String { String(decoding: bytes(column), as: UTF8.self) }

    func bytes(_ column: Int32) -> [UInt8] {
      let start = sqlite3_column_blob(statement, column)
      return Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
    }
  }

  /// How long a statement waits for another connection's lock.
  private static let busyMilliseconds: Int32 = 10_000

  private let path: String
  private var connection: OpaquePointer?
  private var statements: [String: OpaquePointer] = [:]
  /// The last `PRAGMA synchronous` that was run.
  private var synchronous = ""

  init(path: String) throws {
    self.path = path
    let flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX
    try check(sqlite3_open_v2(FileName.cString(path), &connection, flags, nil))
    sqlite3_busy_timeout(connection, Self.busyMilliseconds)
  }

  deinit { close() }

  /// Whether the last call failed for lack of room on the disk.
  var isOutOfRoom: Bool {
    let status = sqlite3_errcode(connection)
    return status == SQLITE_FULL
      || (status == SQLITE_IOERR && SystemError(sqlite3_system_errno(connection)).isOutOfRoom)
  }

  /// The last connection to close moves the write-ahead log into the database, and removes it.
  func close() {
    for statement in statements.values { sqlite3_finalize(statement) }
    statements = [:]
    sqlite3_close(connection)
    connection = nil
  }

  /// Sets whether a commit waits for the disk.
  func syncEachCommit(_ syncs: Bool) throws {
    // SQLite applies this one as it parses it, so it cannot be kept prepared.
    let pragma = syncs ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL"
    guard pragma != synchronous else { return }
    try execute(pragma)
    synchronous = pragma
  }

  /// Runs statements that take no values.
  func execute(_ script: String) throws { try check(sqlite3_exec(connection, script, nil, nil, nil)) }

  func run(_ sql: String, _ values: [Value] = []) throws { _ = try query(sql, values) { _ in } }

  /// Runs one statement, which stays prepared for the next time, and reads each of its rows.
  func query<Result>(_ sql: String, _ values: [Value] = [], read: (Row) throws -> Result) throws -> [Result] {
    if statements[sql] == nil { try check(sqlite3_prepare_v2(connection, sql, -1, &statements[sql], nil)) }
    guard let statement = statements[sql] else { return [] }
    defer {
      sqlite3_reset(statement)
      sqlite3_clear_bindings(statement)
    }
    for (index, value) in zip(Int32(1)..., values) {
      switch value {
      case .null: try check(sqlite3_bind_null(statement, index))
      case .integer(let number): try check(sqlite3_bind_int64(statement, index, Int64(number)))
      case .real(let number): try check(sqlite3_bind_double(statement, index, number))
      case .text(let text): try check(flipd_bind_text(statement, index, text, Int32(clamping: text.utf8.count)))
      case .blob(let bytes): try check(flipd_bind_blob(statement, index, bytes, Int32(clamping: bytes.count)))
      }
    }
    var results: [Result] = []
    while true {
      let status = sqlite3_step(statement)
      if status == SQLITE_DONE { return results }
      if status != SQLITE_ROW { try check(status) }
      results.append(try read(Row(statement: statement)))
    }
  }

  private func check(_ status: Int32) throws {
    guard status != SQLITE_OK else { return }
    guard connection != nil else { throw Problem.stopping }
    if isOutOfRoom { throw Problem.fullDisk(Path.split(path).folder) }
    let cause = "the journal \(path) cannot be used: \(String(cString: sqlite3_errmsg(connection)))"
    let isDamaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB
    let remedy = "; restore it, or move it and its -wal away to start a new one. Spooled files are kept either way"
    throw Problem(.writeFailed, isDamaged ? cause + remedy : cause)
  }
}
