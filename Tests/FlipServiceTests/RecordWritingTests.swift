import FlipEngine
import FlipProtocol
import Testing

@testable import FlipService

@Suite struct RecordWritingTests {
  /// A record in which every optional field is set, apart from the error.
  private func fullRecord() -> JobRecord {
    var record = QueueBench.record("0123456789abcdef")
    record.status.outputs[0].bytes = 1 << 40
    record.status.outputs.append(record.status.outputs[0])
    record.status.fps = 29.97
    record.status.seconds = 0.001
    record.status.duration = 0.7
    record.status.createdAt = "2026-01-31T09:30:00.250Z"
    record.status.startedAt = "2026-01-31T09:30:01.250Z"
    record.status.endedAt = "2026-01-31T09:30:02.250Z"
    record.terms.template = TemplateScope(folder: "/srv/templates", chosenNames: ["é.png"])
    record.status.diagnostics = [Diagnostic(relayedWarning: "\"é\" \\ /\n")]
    record.terms.outputs.append(JobRecord.Files(firstNumber: 7, hasSeparateFiles: false))
    record.terms.toleratesMissingFonts = true
    record.progress = JobRecord.Progress(stamps: ["1:2"], runs: [0..<2, 5..<6])
    return record
  }

  @Test func theJSONIsThatOfCodable() {
    var bare = QueueBench.record("a", spooled: true)
    bare.terms = JobRecord.Terms(
      base: "/", outputs: [.init(firstNumber: 0, hasSeparateFiles: false)], textBytes: 0, work: 0)
    var failed = bare
    failed.status.error = .damagedRecord
    for record in [fullRecord(), bare, failed] {
      #expect(String(decoding: record.status.jsonLine, as: UTF8.self) == record.status.jsonText())
      #expect(record.terms.json.compact == record.terms.jsonText())
      #expect(record.progress.json.compact == record.progress.jsonText())
    }
  }

  /// A new optional field that is nil would pass the test above unwritten.
  @Test func theFullRecordLeavesNoFieldOut() {
    let record = fullRecord()
    let parts: [Any] = [record.status, record.status.outputs[0], record.terms, record.progress]
    let fields = parts.flatMap { Mirror(reflecting: $0).children }
    #expect(fields.filter { "\($0.value)" == "nil" }.map(\.label) == ["error"])
  }

  @Test func controlCharactersReadBack() throws {
    var status = fullRecord().status
    status.diagnostics = [Diagnostic(relayedWarning: String(decoding: 0...UInt8(127), as: UTF8.self))]
    #expect(try JobStatus(json: status.jsonLine) == status)
  }
}
