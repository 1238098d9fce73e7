import FlipProtocol
import FlipScene

extension JobRecord {
  /// The columns that a row must begin with, in order.
  private enum Column: Int32 {
    case id, status, owner, idempotencyKey, terms, progress, storedBytes
  }

  static let columns = "id, status, owner, idempotency_key, terms, progress, stored_bytes"
  static let columnCount = Column.storedBytes.rawValue + 1
  /// More than any disk holds, and far from overflowing.
  static let mostStoredBytes = 1 << 50
  private static let unknownOutput = OutputStatus(
    output: nil, format: "ppm", width: 1, height: 1, frameCount: 1, fileCount: 1)
  private static let unknownTerms = Terms(
    base: "/", outputs: [Files(firstNumber: 0, hasSeparateFiles: false)], textBytes: 0, work: 0)

  /// Reads a row of the journal. A damaged one gives a failed job, so that it takes no other job with it.
  init(_ row: Database.Row) {
    let id = row.text(Column.id.rawValue)
    let parsed = try? JobStatus(json: row.bytes(Column.status.rawValue))
    let status = parsed.flatMap { $0.id == id && Self.isValid($0) ? $0 : nil }
    let terms = try? Terms(json: row.bytes(Column.terms.rawValue))
    let progress = try? Progress(json: row.bytes(Column.progress.rawValue))
    let storedBytes = row.integer(Column.storedBytes.rawValue)
    let keyColumn = Column.idempotencyKey.rawValue
    self.init(
      status: status ?? JobStatus(id: id, fps: 1, outputs: [Self.unknownOutput]),
      owner: UInt32(clamping: row.integer(Column.owner.rawValue)),
      idempotencyKey: row.isNull(keyColumn) ? nil : row.text(keyColumn),
      terms: terms ?? Self.unknownTerms,
      progress: progress ?? Progress(stamps: []), storedBytes: storedBytes)
    if status == nil || terms == nil || progress == nil || !hasValidNumbers { markAsDamaged() }
  }

  private static func isValid(_ status: JobStatus) -> Bool {
    let sides = 1...FileFormat.longestSide
    let counts = 1...Limits.widest.count(.frames)
    let hasValidOutputs = status.outputs.allSatisfy {
      sides.contains($0.width) && sides.contains($0.height) && counts.contains($0.frameCount)
        && counts.contains($0.fileCount)
    }
    return !status.outputs.isEmpty && hasValidOutputs
  }

  private var hasValidNumbers: Bool {
    let sizes = 0...Self.mostStoredBytes
    return sizes.contains(storedBytes) && sizes.contains(terms.textBytes)
      && terms.outputs.count == status.outputs.count
      && terms.outputs.allSatisfy { sizes.contains($0.firstNumber) }
      && progress.runs.allSatisfy { $0.lowerBound >= 0 && $0.upperBound <= status.frameCount }
  }

  private mutating func markAsDamaged() {
    isDamaged = true
    status.state = .failed
    status.error = Problem.damagedRecord
    framesDone = RangeSet()
    if !(0...Self.mostStoredBytes).contains(storedBytes) { storedBytes = 0 }
  }
}

extension Problem {
  static let damagedRecord = Problem(
    .internalError, "the journal's record of this job is damaged", remedy: "send the job again")
}
