import FlipJSON
import FlipProtocol

/// How one job of a batch ended.
package struct JobResult: Sendable {
  /// A warning of the job's status.
  package struct Warning: Sendable {
    /// The columns that go into the place that it is about.
    package let columns: [String]
    fileprivate let remark: Remark

    /// In the API a warning is one string, which is `POINTER: TEXT` when it is about one place in the job.
    init(_ text: String, from source: any JobSource) {
      let pointer = text.hasPrefix("/") ? String(text.prefix { $0 != ":" }) : nil
      columns = pointer.map(source.columns) ?? []
      remark = Remark(text: text, startsWithPlace: pointer != nil).after(columns)
    }

    /// With its columns before it.
    package var description: String { remark.text }
  }

  /// A reason or a warning, as a part of a message. Commas join the parts of a place, and a colon ends it.
  fileprivate struct Remark {
    let text: String
    let startsWithPlace: Bool

    func after(_ place: String) -> Remark {
      Remark(text: place + (startsWithPlace ? ", " : ": ") + text, startsWithPlace: true)
    }

    func after(_ columns: [String]) -> Remark {
      guard !columns.isEmpty else { return self }
      let names = columns.map { Suggestion.quote($0) }.joined(separator: ", ")
      return after("\(columns.count > 1 ? "columns" : "column") \(names)")
    }
  }

  package let item: BatchItem
  /// Nil for a job that was refused before it ran.
  package var status: JobStatus?
  package var fault: BatchFault?
  /// Whether an earlier run had done it.
  package var isSkipped = false
  package var warnings: [Warning] = []
  var previews: [Preview] = []

  /// Each thing that is wrong: its columns and its place in the job, and then what to change.
  package var reasons: [String] { remarks.map(\.text) }

  /// The reasons, each after the file and line.
  package var messages: [String] { remarks.map { $0.after(item.place).text } }

  /// One of its warnings, after the file and line.
  package func message(for warning: Warning) -> String { warning.remark.after(item.place).text }

  private var remarks: [Remark] {
    (fault?.reasons ?? []).map { reason in
      let entry = reason.entry
      if let flags = reason.flags {
        // After columns, the flags stand in for the pointer.
        let continuesPlace = !reason.columns.isEmpty && entry.pointer != nil
        return Remark(text: "\(flags): \(entry.detail)", startsWithPlace: continuesPlace).after(reason.columns)
      }
      return Remark(text: entry.description, startsWithPlace: entry.hasPlace).after(reason.columns)
    }
  }

  /// A line of `--report`: where the job came from, and then its status as the socket API gives it.
  package var reportLine: [UInt8] {
    let origin = JSON.object([
      "row": .integer(item.row), "file": .string(item.file), "line": item.line.map(JSON.integer),
      "skipped": .bool(isSkipped),
    ])
    let outcome = status.map(JSON.init(encoding:)) ?? .object(["state": .string("failed")])
    var line = origin + outcome
    // Only a dry run leaves a job queued.
    if status?.state == .queued { line["state"] = .string("valid") }
    if let fault {
      line["error"] = JSON(encoding: fault.problem)
      line["columns"] = .array(Set(fault.columns.joined()).sorted().map(JSON.string))
    }
    return line.bytes + [.lineFeed]
  }
}

extension Problem.Entry {
  /// Whether its `description` names a place before the detail.
  fileprivate var hasPlace: Bool { line != nil || column != nil || pointer?.isEmpty == false }
}

extension JSON {
  init(encoding value: some Encodable) {
    var reader = JSONReader(value.jsonBytes())
    self = (try? reader.document()) ?? .null
  }
}
