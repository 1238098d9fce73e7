import FlipProtocol
import Posix
import TestSupport
import Testing

@testable import FlipService

extension Journal {
  /// Inserts a job whose text is its id, and waits for that.
  fileprivate func accept(_ record: JobRecord) throws {
    let failure = Promise<Problem?>()
    insert(record, text: Array(record.id.utf8), then: failure.fulfil)
    if let problem = failure.wait() { throw problem }
  }

  /// Inserts a job that has come so far.
  fileprivate func accept(_ record: JobRecord, as state: JobStatus.State, frames: Range<Int> = 0..<3) throws {
    try accept(record)
    var changed = record
    changed.status.state = state
    changed.framesDone = RangeSet(frames)
    if state.hasEnded { changed.status.endedAt = Timestamp.now }
    if state == .done { changed.status.outputs[0].bytes = 99 }
    let failure = Promise<Problem?>()
    update(changed, then: failure.fulfil)
    if let problem = failure.wait() { throw problem }
  }
}

@Suite struct JournalTests {
  private static let name = "journal.sqlite"

  private let folder: TemporaryFolder

  init() throws { folder = try TemporaryFolder() }

  /// Runs `body` as one life of a daemon.
  private func withJournal(boot: String = "first", _ body: (Journal) throws -> Void) throws {
    let journal = try Journal(path: folder[Self.name], boot: boot)
    defer { #expect(throws: Never.self) { try journal.close() } }
    try body(journal)
  }

  private func execute(_ script: String) throws { try Database(path: folder[Self.name]).execute(script) }

  private func record(_ id: String, owner: UInt32 = 0, key: String? = nil) -> JobRecord {
    var record = QueueBench.record(id, owner: owner)
    record.idempotencyKey = key
    return record
  }

  @Test func anAcceptedJobIsInTheFilesAtOnceAndClosingLeavesOneFile() throws {
    let accepted = record("a", owner: 7, key: "key")
    try withJournal { first in
      try first.accept(accepted)
      // The first is still open, as that of a killed daemon would have been.
      try withJournal { second in
        let found = try #require(try second.record("a"))
        #expect(found.status == accepted.status && found.terms.jsonText() == accepted.terms.jsonText())
        #expect(found.owner == 7 && found.idempotencyKey == "key" && !found.isDamaged)
        #expect(try second.text(of: "a") == Array("a".utf8))
      }
    }
    #expect(try folder.names() == [Self.name])
  }

  @Test func aKeyIsOneOwnersAndARefusedJobLeavesNothing() throws {
    try withJournal { journal in
      try journal.accept(record("a", owner: 1, key: "key"))
      try journal.accept(record("b", owner: 2, key: "key"))
      #expect(throws: Problem.self) { try journal.accept(record("twin", owner: 1, key: "key")) }
      let found = try [1, 2, 3].map { try journal.record(owner: $0, idempotencyKey: "key")?.id }
      #expect(found == ["a", "b", nil])
      #expect(try journal.text(of: "twin") == nil)
    }
  }

  @Test func aChangeThatFailsTakesNoOtherOfItsTransactionWithIt() throws {
    try withJournal { journal in
      let failures = Monitor<[Bool]>([])
      // The writer's thread runs this, so all three have gathered before it takes the next.
      journal.update(record("none")) { [records = ["a", "a", "b"].map { record($0) }] _ in
        for record in records {
          journal.insert(record, text: [1]) { problem in failures.withLock { $0.append(problem != nil) } }
        }
      }
      #expect(failures.wait { $0.count == 3 ? $0 : nil } == [false, true, false])
      let ids = try journal.unfinished().map(\.id)
      #expect(ids == ["a", "b"])
    }
  }

  @Test func afterARestartOnlyFramesWithFilesOfTheirOwnAreKept() throws {
    var animation = record("animation")
    animation.terms.outputs[0].hasSeparateFiles = false
    try withJournal { journal in
      try journal.accept(record("frames"), as: .running)
      try journal.accept(animation, as: .running)
      try journal.accept(record("done"), as: .done)
      try journal.accept(record("waiting"))
    }
    try withJournal { journal in
      let jobs = try journal.unfinished()
      #expect(jobs.map(\.id) == ["frames", "animation", "waiting"] && jobs.allSatisfy { $0.status.state == .queued })
      #expect(jobs.map(\.framesDone) == [RangeSet(0..<3), RangeSet(), RangeSet()])
    }
  }

  @Test func afterARebootWhatWasNotSyncedIsDrawnAgainAndWhatWasStoppedStaysSo() throws {
    try withJournal { journal in
      for id in ["settled", "unsettled"] { try journal.accept(record(id), as: .done) }
      for state in [JobStatus.State.running, .failed, .cancelled] {
        try journal.accept(record(state.rawValue), as: state)
      }
      try journal.markSettled(["settled"])
      let unsettled = try journal.unsettled()
      #expect(unsettled.map(\.id) == ["unsettled"] && unsettled.map(\.outputs) == [["/out/%d.png"]])
    }
    try withJournal(boot: "second") { journal in
      let jobs = try journal.unfinished()
      #expect(jobs.map(\.id) == ["unsettled", "running"])
      #expect(jobs.map(\.status) == ["unsettled", "running"].map { record($0).status })
      // A sync in this boot cannot bring back what the last one lost.
      #expect(try journal.unsettled().isEmpty)
    }
  }

  @Test func pagesGoFromTheNewestAndByOwnerAndState() throws {
    try withJournal { journal in
      try journal.accept(record("a", owner: 1), as: .done)
      try journal.accept(record("b", owner: 2))
      try journal.accept(record("c", owner: 1), as: .running)
      func ids(owner: UInt32? = nil, state: JobStatus.State? = nil, before cursor: Int = .max) throws -> [String] {
        try journal.page(owner: owner, state: state, before: cursor, limit: 2).map(\.status.id)
      }
      let cursor = try #require(journal.page(owner: nil, state: nil, before: .max, limit: 2).last).cursor
      #expect(try [ids(), ids(before: cursor), ids(owner: 1)] == [["c", "b"], ["a"], ["c", "a"]])
      #expect(try [ids(state: .done), ids(state: .running)] == [["a"], ["c", "b"]])
    }
  }

  @Test func onlyEndedJobsGrowOldAndADeletedOneLeavesOnlyItsCount() throws {
    try withJournal { journal in
      try journal.accept(record("running", owner: 1), as: .running)
      try journal.accept(record("done", owner: 1), as: .done)
      #expect(try [journal.ended(before: 1), journal.ended(before: .greatestFiniteMagnitude)] == [[], ["done"]])
      #expect(try journal.storedBytesByOwner() == [1: 2 * QueueBench.textBytes])
      try journal.delete(["done"])
      #expect(try journal.record("done") == nil && journal.text(of: "done") == nil)
      #expect(try journal.storedBytesByOwner() == [1: QueueBench.textBytes] && journal.acceptedCount() == 2)
    }
  }

  @Test(arguments: [
    "status = '{'", "status = replace(status, '\"bad\"', '\"other\"')", "terms = '{}'", "stored_bytes = -1",
    "status = replace(status, '\"width\":1', '\"width\":0')", #"progress = '{"stamps": [], "runs": [[0, 9]]}'"#,
  ])
  func aDamagedRowFailsAlone(damage: String) throws {
    try withJournal { journal in for id in ["bad", "good"] { try journal.accept(record(id)) } }
    try execute("UPDATE jobs SET \(damage) WHERE id = 'bad'")
    try withJournal { journal in
      let jobs = try journal.unfinished().map(\.status)
      #expect(jobs.map(\.id) == ["bad", "good"] && jobs.map(\.state) == [.failed, .queued])
      #expect(jobs.map(\.error) == [.damagedRecord, nil])
    }
  }

  @Test func aNewerJournalOrAnotherFileIsRefusedAndLeftAsItIs() throws {
    try execute("PRAGMA user_version = \(Journal.version + 1)")
    try folder.write("notes", String(repeating: "no database\n", count: 100))
    for (name, words) in [(Self.name, "from a newer flipd"), ("notes", "restore it")] {
      let before = try folder.read(name)
      let problem = #expect(throws: Problem.self) { try Journal(path: folder[name], boot: "first") }
      #expect(problem?.detail.contains(words) == true)
      #expect(try folder.read(name) == before)
    }
  }

  @Test func aJournalThatIsDeletedInUseIsSavedAgain() throws {
    try withJournal { journal in
      try journal.accept(record("a"))
      try journal.checkInPlace()
      for name in try folder.names() { try folder.remove(name) }
      #expect(#expect(throws: Problem.self) { try journal.checkInPlace() }?.code == .unavailable)
    }
    try withJournal { journal in
      let ids = try journal.unfinished().map(\.id)
      #expect(ids == ["a"])
    }
  }

  // MARK: Version 1

  private func storeVersion1(then changes: String = "") throws {
    let script = try Descriptor.reading(Path.split(#filePath).folder + "/../EndToEnd/stored/after-a-power-cut.sql")
      .readAll()
    try execute(String(decoding: script, as: UTF8.self) + changes)
  }

  @Test func aJournalOfVersion1OpensWholeEachTime() throws {
    try storeVersion1()
    for _ in 0..<2 {
      try withJournal { journal in
        let failed = try #require(try journal.record("000000000000000a"))
        #expect(failed.status.error?.code == .writeFailed && failed.outputPaths == ["/frames/%d.ppm"])
        let running = try #require(try journal.record(owner: 0, idempotencyKey: "key"))
        #expect(!running.isDamaged && running.framesDone == RangeSet(0..<1) && running.status.frameCount == 3)
        #expect(running.terms.outputs.map(\.hasSeparateFiles) == [true] && !running.terms.toleratesMissingFonts)
        #expect(try running.terms.textBytes == journal.text(of: running.id)?.count && running.terms.work > 0)
      }
    }
  }

  @Test func migrationKeepsLaterOutputsAScopeAndAMissingFontAndPassesOverADamagedRow() throws {
    let output = #"{"format": "ppm", "width": 1, "height": 1, "frameCount": 3, "fileCount": 3}"#
    try storeVersion1(
      then: """
        UPDATE jobs SET terms = '{' WHERE seq = 1;
        UPDATE jobs SET
          status = json_set(status, '$.outputs', json('[\(output), \(output)]'), '$.warnings', json('["no font has 猫"]')),
          terms = json_set(terms, '$.laterOutputs', json('[{"firstNumber": 7, "hasSeparateFiles": false}]'),
            '$.template', json('{"folder": "/templates", "chosenNames": ["a.png"]}'))
        WHERE seq = 2;
        """)
    try withJournal { journal in
      #expect(try journal.record("000000000000000a")?.isDamaged == true)
      let job = try #require(try journal.record("000000000000000b"))
      #expect(!job.isDamaged && job.terms.outputs.map(\.firstNumber) == [0, 7])
      #expect(job.terms.template?.chosenNames == ["a.png"] && job.terms.toleratesMissingFonts)
    }
  }

  @Test func aMigrationThatFailsChangesNothing() throws {
    try storeVersion1(
      then: "CREATE TRIGGER failure BEFORE UPDATE ON jobs WHEN old.seq = 2 BEGIN SELECT RAISE(ABORT, 'full'); END;")
    func stored() throws -> [String] {
      let sql = "SELECT status || terms || user_version FROM jobs, pragma_user_version ORDER BY seq"
      return try Database(path: folder[Self.name]).query(sql) { $0.text(0) }
    }
    let before = try stored()
    #expect(throws: Problem.self) { try Journal(path: folder[Self.name], boot: "first") }
    #expect(try stored() == before)
  }
}
