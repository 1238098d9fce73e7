import FlipJSON
import FlipProtocol

/// Brings the journal of an earlier release to today's version, once, as the daemon starts.
///
/// This is the only code that knows the shapes of old rows. It works on plain JSON, so that it stays right when
/// `JobRecord` changes. All rows change in one transaction: after a crash or on a full disk, the journal is as it was.
///
/// A job's text stays as it is. It is read as one that is filled in already, so a `{{` in it stays text.
enum JournalMigration {
  private static let rowsAtOnce = 500
  /// In version 1, a status may have these in place of `outputs`.
  private static let keysOfOutput = ["output", "format", "width", "height", "frameCount", "fileCount", "bytes"]
  /// Version 1 has no other trace of a job that was accepted without its font.
  private static let warningsOfMissingFonts = ["no font has ", "the font family "]

  static func upgrade(fromVersion1 database: Database) throws {
    try database.execute("BEGIN")
    do {
      var cursor = 0
      while let last = try upgradeRows(after: cursor, in: database) { cursor = last }
      try database.execute("PRAGMA user_version = 2; COMMIT")
    } catch {
      try? database.execute("ROLLBACK")
      throw error
    }
  }

  /// Returns the number of the last row that it has read. Nil when there was none.
  private static func upgradeRows(after cursor: Int, in database: Database) throws -> Int? {
    let sql = """
      SELECT seq, status, terms, (SELECT length(CAST(text AS BLOB)) FROM texts WHERE id = jobs.id) FROM jobs
      WHERE seq > ? ORDER BY seq LIMIT \(rowsAtOnce)
      """
    let rows = try database.query(sql, [.integer(cursor)]) { row in
      (number: row.integer(0), status: parse(row.bytes(1)), terms: parse(row.bytes(2)), textBytes: row.integer(3))
    }
    // A damaged row stays as it is, and is reported when it is read.
    for case (let number, let status?, let terms?, let textBytes) in rows {
      let newStatus = upgraded(status: status)
      let newTerms = upgraded(terms: terms, of: status, textBytes: textBytes)
      try database.run(
        "UPDATE jobs SET status = ?, terms = ? WHERE seq = ?",
        [.text(newStatus.compact), .text(newTerms.compact), .integer(number)])
    }
    return rows.last?.number
  }

  private static func parse(_ bytes: [UInt8]) -> JSON? {
    var reader = JSONReader(bytes)
    return try? reader.document()
  }

  private static func upgraded(status old: JSON) -> JSON {
    var status = old
    status["outputs"] = old["outputs"] ?? .array([old.keeping(keysOfOutput)])
    return status
  }

  private static func upgraded(terms old: JSON, of status: JSON, textBytes: Int) -> JSON {
    let firstOutput = old.keeping(["firstNumber", "hasSeparateFiles"])
    let warnings = status["warnings"]?.items?.compactMap(\.text) ?? []
    let lacksFont = warnings.contains { warningsOfMissingFonts.contains(where: $0.hasPrefix) }
    return .object([
      "base": old["base"],
      "outputs": .array([firstOutput] + (old["laterOutputs"]?.items ?? [])),
      "textBytes": old["textBytes"] ?? .integer(textBytes),
      "work": old["work"] ?? .number(work(of: status)),
      "template": old["template"],
      "toleratesMissingFonts": .bool(lacksFont),
    ])
  }

  /// A job whose terms do not say has one output.
  private static func work(of status: JSON) -> Double {
    func count(_ key: String) -> Int { status[key]?.double.flatMap { Int32(exactly: $0) }.map(Int.init) ?? 0 }
    return Lanes.work(frames: count("frameCount"), size: [count("width"), count("height")])
  }
}

extension JSON {
  /// An object with only these of its keys.
  fileprivate func keeping(_ keys: [String]) -> JSON { JSON(.object((members ?? []).filter { keys.contains($0.key) })) }
}
