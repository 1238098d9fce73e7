import FlipJSON
import FlipProtocol

/// How one job of a batch ended.
package struct JobResult: Sendable {
  package let item: BatchItem
  /// Nil for a job that was refused before it ran.
  package var status: JobStatus?
  /// Why the job failed.
  package var problem: Problem?
  /// Whether an earlier run had done it.
  package var isSkipped = false
  var previews: [GalleryPreview] = []

  package var mistakes: [Diagnostic] { problem?.diagnostics ?? [] }
  package var warnings: [Diagnostic] { status?.diagnostics ?? [] }

  /// Each thing that is wrong: its columns and its place in the job, and then what to change.
  var reasons: [String] { mistakes.map { $0.text(after: []) } }

  /// One of its mistakes or warnings, after the job's file and line.
  package func message(for diagnostic: Diagnostic) -> String { diagnostic.text(after: [item.place]) }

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
    if let problem {
      line["error"] = JSON(encoding: problem)
      line["columns"] = .array(Set(mistakes.flatMap(\.origin.inputs)).sorted().map(JSON.string))
    }
    return line.bytes + [.lineFeed]
  }
}

extension Diagnostic {
  /// As a batch shows it. Commas join the parts of its place, and a colon ends that.
  fileprivate func text(after start: [String]) -> String {
    var place = start
    var rest = detail
    if !origin.inputs.isEmpty {
      let names = origin.inputs.map { Suggestion.quote($0) }.joined(separator: ", ")
      place.append("\(origin.inputs.count > 1 ? "columns" : "column") \(names)")
    }
    switch origin.flags {
    case let flags? where origin.inputs.isEmpty: rest = "\(flags): \(detail)"
    case let flags?: place.append(flags)
    case nil: place += severity == .warning ? Origin(pointer: origin.pointer).steps : origin.steps
    }
    return place.isEmpty ? rest : place.joined(separator: ", ") + ": " + rest
  }
}

extension JSON {
  init(encoding value: some Encodable) {
    var reader = JSONReader(value.jsonBytes())
    self = (try? reader.document()) ?? .null
  }
}
