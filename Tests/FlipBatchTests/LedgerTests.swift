import FlipEngine
import FlipScene
import Posix
import TestSupport
import Testing

@testable import FlipBatch

/// A job is skipped only if its files are known to be whole and up to date.
@Suite struct LedgerTests {
  private static let records = "project/.flipd-batch"

  private let folder: TemporaryFolder

  init() throws {
    folder = try TemporaryFolder()
    try folder.write("project/in.png", "picture")
  }

  /// A job that reads `in.png`, and writes two frames in the folder `name`.
  private func job(_ name: String, keys: String = "", in project: String = "project") throws -> PlannedJob {
    let text = """
      {"size": [8, 8], "fps": 2, "duration": 1, \(keys) "layers": [{"image": "in.png"}], "output": "\(name)/%d.png"}
      """
    return try PlannedJob(JobRequest(.text(Array(text.utf8)), base: folder[project]), limits: Limits())
  }

  private func fingerprint(_ name: String, keys: String = "", fonts: String = "", in project: String = "project") throws
    -> JobFingerprint
  {
    JobFingerprint(try job(name, keys: keys, in: project), fonts: fonts, recordFolder: folder[project])
  }

  private func open(_ project: String = "project", tidies: Bool = false, syncer: OutputSyncer? = nil) -> Ledger {
    Ledger(in: folder[project], reads: true, tidies: tidies, syncer: syncer)
  }

  /// Writes a job's frames, and records it.
  private func draw(_ name: String, in ledger: Ledger, frame: String = "frame", warnings: [Diagnostic] = []) throws {
    for number in 0..<2 { try folder.write("project/\(name)/\(number).png", frame) }
    var status = try job(name).status(from: Ledger.Finished(warnings: warnings, fps: 1.5))
    status.outputs[0].bytes = 10
    try ledger.add(fingerprint(name), in: [folder["project/" + name]], status: status)
  }

  /// A whole run of one job. One that is killed neither settles its record nor closes its file.
  private func run(_ name: String, frame: String = "frame", isKilled: Bool = false) throws {
    let ledger = open()
    try draw(name, in: ledger, frame: frame)
    if isKilled { return }
    try ledger.markSettled([#require(fingerprint(name).seal())])
    ledger.close()
  }

  private func skipped(_ names: String...) throws -> [String] {
    let ledger = open()
    return try names.filter { ledger.finished(try fingerprint($0), in: []) != nil }
  }

  private func editRecords(_ change: (String) -> String) throws {
    for path in try folder.names(in: Self.records).map({ "\(Self.records)/\($0)" }) {
      try folder.write(path, change(folder.read(path)))
    }
  }

  private func reboot() throws { try editRecords { $0.replacing(Host.boot, with: "earlier") } }

  @Test func aLaterRunGetsWhatTheStatusSaidApartFromTheTemplatesWarnings() throws {
    let cut = Diagnostic.warning(.textDoesNotFit, "is cut", remedy: "shrink it", pointer: "/layers/3/text")
    let traced = cut.changing { $0.origin.pointer = "/layers/0/text" }
    try draw("a", in: open(), warnings: [.warning(.idleValue, "nothing reads it"), traced])
    let finished = try #require(open().finished(fingerprint("a"), in: []))
    #expect(finished.warnings.map(\.description) == ["/layers/3/text: is cut; shrink it"] && finished.fps == 1.5)
    #expect(finished.outputs?.map(\.bytes) == [10] && finished.outputs?.map(\.output) == [nil])
  }

  @Test func runsAtOnceKeepEachOthersRecords() throws {
    let shards = [open(), open()]
    for (index, name) in ["a", "b", "c"].enumerated() { try draw(name, in: shards[index % 2]) }
    #expect(try skipped("a", "b", "c", "d") == ["a", "b", "c"])
  }

  @Test func aRecordHoldsOnlyForTheSameJobAndFontsAndARunThatResumes() throws {
    try run("a")
    #expect(try skipped("a") == ["a"])
    #expect(try open().finished(fingerprint("a", keys: #""background": "red","#), in: []) == nil)
    #expect(try open().finished(fingerprint("a", fonts: "others"), in: []) == nil)
    #expect(
      try Ledger(in: folder["project"], reads: false, tidies: false, syncer: nil).finished(fingerprint("a"), in: [])
        == nil)
  }

  @Test func aFileThatIsCutShortGoneOrChangedUndoesItsRecord() throws {
    for name in ["a", "b", "c"] { try run(name) }
    try folder.write("project/a/1.png", "cut")
    try folder.remove("project/b/1.png")
    #expect(try skipped("a", "b", "c") == ["c"])
    try folder.write("project/in.png", "another picture")
    #expect(try skipped("c").isEmpty)
  }

  @Test func aJobWhoseFilesAreMissingLeavesNoRecord() throws {
    let ledger = open()
    try ledger.add(fingerprint("a"), in: [], status: job("a").status(from: Ledger.Finished(warnings: [])))
    ledger.close()
    #expect(try folder.names(in: "project") == ["in.png"])
  }

  @Test func recordsHoldAfterTheFolderHasMoved() throws {
    try run("a")
    try folder.move("project", to: "moved")
    #expect(try open("moved").finished(fingerprint("a", in: "moved"), in: []) != nil)
  }

  @Test func damagedAndNewerLinesAreSkippedAlone() throws {
    let ledger = open()
    for name in ["a", "b", "c"] { try draw(name, in: ledger) }
    try editRecords { text in
      let lines = text.split(separator: "\n").map(String.init)
      let newer = lines[0].replacing(#""version":1"#, with: #""version":2"#)
      return [newer, "\0\0", lines[1], String(lines[2].dropLast())].joined(separator: "\n")
    }
    #expect(try skipped("a", "b", "c") == ["b"])
  }

  @Test func afterARebootOnlySettledRecordsHold() throws {
    try run("settled")
    try run("killed", isKilled: true)
    #expect(try skipped("settled", "killed") == ["settled", "killed"])
    try reboot()
    #expect(try skipped("settled", "killed") == ["settled"])
  }

  @Test func aRecordOfAnEarlierReleaseHasNoBootAndHolds() throws {
    try folder.write("project/a/0.png")
    try folder.write("project/a/1.png")
    let seal = try #require(fingerprint("a").seal()).hex
    try folder.write(Self.records + "/old.jsonl", #"{"version":1,"output":"a/%d.png","seal":"\#(seal)","time":1}"#)
    #expect(try skipped("a") == ["a"])
  }

  @Test func aRunSettlesItsOwnRecordsAndThoseOfAKilledOneThatItUses() throws {
    for name in ["used", "unused"] { try run(name, isKilled: true) }
    let syncer = OutputSyncer()
    let ledger = open(syncer: syncer)
    // With no folders, the test does not wait for a whole file system to sync.
    _ = try ledger.finished(fingerprint("used"), in: [])
    for number in 0..<2 { try folder.write("project/own/\(number).png") }
    try ledger.add(fingerprint("own"), in: [], status: job("own").status(from: Ledger.Finished(warnings: [])))
    syncer.end()
    syncer.run()
    try reboot()
    #expect(try skipped("used", "unused", "own") == ["used", "own"])
  }

  @Test func mergingKeepsTheNewestRecordOfEachOutputAndLeavesOpenFilesAlone() throws {
    try run("killed", isKilled: true)
    let openFile = try folder.names(in: Self.records)[0]
    let syncing = open()
    try syncing.markSettled([#require(fingerprint("killed").seal())])
    syncing.close()
    let unsettled = open()
    try draw("unsettled", in: unsettled)
    unsettled.close()
    for length in 1...8 { try run("redrawn", frame: String(repeating: "x", count: length)) }

    _ = open(tidies: true)
    let names = try folder.names(in: Self.records)
    try #require(names.count == 2 && names.contains(openFile))
    let merged = try folder.read(Self.records + "/" + #require(names.first { $0 != openFile }))
    #expect(merged.ranges(of: "redrawn/%d.png").count == 1)
    #expect(try skipped("killed", "unsettled", "redrawn") == ["killed", "unsettled", "redrawn"])
    try reboot()
    #expect(try skipped("killed", "unsettled", "redrawn") == ["killed", "redrawn"])
  }
}
