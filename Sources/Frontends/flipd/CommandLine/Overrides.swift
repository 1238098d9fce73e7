import FlipJSON
import FlipScene
import Posix

/// The flags that change a job. `-o` keeps only the first of its outputs, and the others act on each.
struct Overrides: Sendable {
  private static let budgets = 1...1e9
  private static let frameCounts = 1...1_000_000_000
  private static let pixelRatios = 0.0001...10_000

  let writesToStandardOutput: Bool
  let arguments: Arguments
  let values: [String: Template.Value]
  let templateLimits: Limits
  /// Whether the jobs get a table's values, and so are templates whatever they hold.
  let hasRows: Bool
  /// As it was typed.
  private let path: String?
  private let size: SIMD2<Double>?
  private let frames: [Double]?
  private let times: [Double]?
  private let count: Int?
  /// Keys that the job has as well as its outputs.
  private let jobKeys: [JSON.Member]
  /// Keys that simply replace an output's own.
  private let outputKeys: [JSON.Member]

  init(_ arguments: Arguments, hasRows: Bool = false) throws {
    self.arguments = arguments
    self.hasRows = hasRows
    values = try arguments.templateValues()
    templateLimits = try arguments.limits()
    size = try arguments.canvasSize()
    writesToStandardOutput = Path.isStandardOutput(arguments[.output])
    if writesToStandardOutput, arguments.has(.json) {
      throw UsageError("-o - and --json would both write to standard output; keep one")
    }
    if writesToStandardOutput, Descriptor.standardOutput.isTerminal {
      throw UsageError("-o - would write frames to the terminal; pipe them to a program or a file")
    }
    path = writesToStandardOutput ? nil : arguments[.output]
    let format = try arguments.value(
      .format, "one of " + Option.format.choices.joined(separator: ", "), read: FileFormat.init(named:))
    let effort = try arguments.value(.effort, "fast, balanced or small", read: Output.Effort.init)
    let maxBytes = try arguments.value(.maxBytes, "a size from 1 byte to 1GB, such as 500kB or 8MB") { text in
      Quantity.read(text, units: Quantity.fileSize).flatMap { Self.budgets.contains($0) ? $0.rounded(.down) : nil }
    }
    outputKeys =
      try JSON.object([
        "format": format.map { .string($0.name) }, "effort": effort.map { .string($0.rawValue) },
        "maxBytes": maxBytes.map(JSON.number),
        "quality": arguments.integer(.quality, in: Output.qualities).map(JSON.integer),
        "columns": arguments.integer(.columns, in: Output.columnCounts).map(JSON.integer),
      ]).members ?? []
    frames = try arguments.value(.frames, "two frame numbers in order, such as 0-29") { text in
      let ends = text.split(separator: "-", omittingEmptySubsequences: false).map { UInt32($0).map(Double.init) }
      guard ends.count <= 2, let first = ends[0], let last = ends[ends.count - 1], first <= last else { return nil }
      return [first, last]
    }
    times = try arguments.value(.times, "seconds with commas between them, such as 0,0.5,1") { text in
      let times = text.split(separator: ",").map { Quantity.read(String($0), units: Quantity.time) }
      return times.isEmpty || times.contains(nil) ? nil : times.compactMap { $0 }
    }
    count = try arguments.integer(.count, in: Self.frameCounts)
    jobKeys =
      try JSON.object([
        "pixelRatio": arguments.number(.pixelRatio, in: Self.pixelRatios).map(JSON.number),
        "fps": arguments.number(.fps, in: Job.frameRates).map(JSON.number),
      ]).members ?? []
    if times != nil, frames != nil || count != nil {
      throw UsageError("--times cannot be used with --frames or --count")
    }
  }

  func apply(to document: JSON) -> JSON {
    let path = absolutePath(for: document)
    func apply(toOutput output: JSON) -> JSON { self.apply(toOutput: output, path: path) }
    var document = document
    if let size { document["size"] = .numbers([size.x, size.y]) }
    for member in jobKeys { document[member.key] = member.value }
    let single = document["output"].flatMap { $0.isNull ? nil : $0 }
    let list = document["outputs"].flatMap { $0.isNull ? nil : $0 }
    switch (single, list?.items) {
    case (let single?, _): document["output"] = apply(toOutput: single)
    case (nil, let outputs?) where !outputs.isEmpty && replacesPath:
      document["outputs"] = nil
      document["output"] = apply(toOutput: outputs[0])
    case (nil, let outputs?): document["outputs"]?.value = .array(outputs.map(apply(toOutput:)))
    case (nil, nil): if changesOutputs, list == nil { document["output"] = apply(toOutput: .object([:])) }
    }
    return document
  }

  /// The path of `-o`, which is still a pattern. Nothing in the current folder's name is a `%d` or a placeholder.
  private func absolutePath(for document: JSON) -> String? {
    guard let path else { return nil }
    let folder = PathPattern.escape(Path.current)
    let isTemplate = hasRows || !values.isEmpty || Template.isDeclared(in: document)
    return Path.resolve(path, in: isTemplate ? Template.escape(folder) : folder)
  }

  private var replacesPath: Bool { writesToStandardOutput || path != nil }

  /// Whether flags have made an output into something that can have no budget, such as one PNG to look at.
  private func outgrowsBudget(_ output: JSON) -> Bool {
    let given = Set(outputKeys.map(\.key))
    guard replacesPath || given.contains("format"), !given.contains("maxBytes") else { return false }
    let pattern = output.outputPath.flatMap { try? PathPattern($0) }
    let format = (output["format"]?.text ?? pattern?.fileExtension).flatMap(FileFormat.init(named:))
    return pattern?.isNumbered == true || format?.takesBudget == false
  }

  private var changesOutputs: Bool {
    replacesPath || !outputKeys.isEmpty || frames != nil || times != nil || count != nil
  }

  private func apply(toOutput original: JSON, path: String?) -> JSON {
    var output = original
    for member in jobKeys { output[member.key] = nil }
    guard changesOutputs else { return output }
    if output.text != nil { output = JSON(.object([JSON.Member("path", output)]), line: output.line) }
    for member in outputKeys { output[member.key] = member.value }
    if let path { output["path"] = .string(path) }
    // An output that is asked for by name is written whatever the values are.
    if replacesPath { for key in Keys.conditions { output[key] = nil } }
    if writesToStandardOutput {
      // With no extension of its own to go by, the format stays the job's.
      let ending = output.outputPath.flatMap { try? PathPattern($0).fileExtension }.flatMap(FileFormat.init(named:))
      output["format"] = output["format"] ?? ending.map { .string($0.name) }
      output["path"] = nil
    }
    if outgrowsBudget(output) { output["maxBytes"] = nil }
    // "times" cannot stand beside "frames" or "count", so a flag for one side clears the job's keys of the other.
    if times != nil || frames != nil || count != nil { output["times"] = times.map(JSON.numbers) }
    if times != nil || frames != nil { output["frames"] = frames.map(JSON.numbers) }
    if times != nil || count != nil { output["count"] = count.map(JSON.integer) }
    return output
  }
}
