import FlipJSON
import FlipProtocol
import FlipScene

/// Values that take the place of a job's own, each with the flag that gave it.
///
/// A new path keeps only the first of the job's outputs. The others act on each output.
package struct Overrides: Sendable {
  /// The keys that can be overridden. Flags are named in this order.
  package enum Key: String, CaseIterable, Sendable {
    case path, format, frames, times, count, pixelRatio, fps, columns, quality, effort, maxBytes, size

    /// Whether it is set at the top of the job, and not in its outputs.
    var isOfJob: Bool { self == .pixelRatio || self == .fps || self == .size }
  }

  /// A value, and the flag as it was typed.
  struct Entry {
    let value: JSON
    let flag: String
  }

  private(set) var entries: [Key: Entry] = [:]

  package init() {}

  /// A null path sends the frames to standard output.
  package mutating func set(_ key: Key, to value: JSON, by flag: String) {
    entries[key] = Entry(value: value, flag: flag)
  }

  package var writesToStandardOutput: Bool { entries[.path]?.value.isNull == true }

  var isEmpty: Bool { entries.isEmpty }

  private func has(_ keys: Key...) -> Bool { keys.contains { entries[$0] != nil } }

  private var changesOutputs: Bool { entries.keys.contains { !$0.isOfJob } }

  func applied(to written: JSON) -> JSON {
    guard !isEmpty else { return written }
    var document = written
    for key in Key.allCases where key.isOfJob && has(key) { document[key.rawValue] = entries[key]?.value }
    let single = document["output"].flatMap { $0.isNull ? nil : $0 }
    let list = document["outputs"].flatMap { $0.isNull ? nil : $0 }
    switch (single, list?.items) {
    case (let single?, _):
      document["output"] = applied(toOutput: single)
    case (nil, let outputs?) where !outputs.isEmpty && has(.path):
      document["outputs"] = nil
      document["output"] = applied(toOutput: outputs[0])
    case (nil, let outputs?):
      document["outputs"]?.value = .array(outputs.map(applied(toOutput:)))
    case (nil, nil):
      if changesOutputs, list == nil { document["output"] = applied(toOutput: .object([:])) }
    }
    return document
  }

  private func applied(toOutput written: JSON) -> JSON {
    var output = written
    // An output's own would win over the job's.
    for key in [Key.pixelRatio, .fps] where has(key) { output[key.rawValue] = nil }
    guard changesOutputs else { return output }
    if output.text != nil { output = JSON(.object([JSON.Member("path", output)]), line: output.line) }
    // "times" cannot stand beside "frames" or "count", so a flag for one side clears the job's keys of the other.
    if has(.frames, .count) { output["times"] = nil }
    if has(.times) { for key in ["frames", "count"] { output[key] = nil } }
    // With no extension of its own to go by, the format stays the job's.
    if writesToStandardOutput { output = output.withoutPath }
    for key in Key.allCases where !key.isOfJob {
      if let value = entries[key]?.value, !value.isNull { output[key.rawValue] = value }
    }
    // An output that is asked for by name is written whatever the values are.
    if has(.path) { for key in Keys.conditions { output[key] = nil } }
    if outgrowsBudget(output) { output["maxBytes"] = nil }
    return output
  }

  /// Whether flags have made an output into something that can have no budget, such as one PNG to look at.
  private func outgrowsBudget(_ output: JSON) -> Bool {
    guard has(.path, .format), !has(.maxBytes) else { return false }
    let pattern = output.outputPath.flatMap { try? PathPattern($0) }
    let format = (output["format"]?.text ?? pattern?.fileExtension).flatMap(FileFormat.init(named:))
    return pattern?.isNumbered == true || format?.takesBudget == false
  }
}
