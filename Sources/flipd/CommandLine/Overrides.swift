import FlipJSON
import FlipScene
import Posix

/// The flags that change a job's output.
struct Overrides: Sendable {
  let writesToStandardOutput: Bool
  /// Absolute, and still a pattern.
  private let path: String?
  private let format: Output.Format?
  private let frames: [Double]?
  private let times: [Double]?
  private let count: Int?
  private let pixelRatio: Double?

  init(_ arguments: Arguments) throws {
    writesToStandardOutput = ["-", "/dev/stdout"].contains(arguments[.output])
    if writesToStandardOutput, arguments.has(.json) {
      throw UsageError("-o - and --json would both write to standard output; keep one")
    }
    if writesToStandardOutput, Descriptor.standardOutput.isTerminal {
      throw UsageError("-o - would write frames to the terminal; pipe them to a program or a file")
    }
    path =
      writesToStandardOutput ? nil : arguments[.output].map { Path.resolve($0, in: PathPattern.escape(Path.current)) }
    format = try arguments.value(
      .format, "one of " + Option.format.choices.joined(separator: ", "), read: Output.Format.init(named:))
    frames = try arguments.value(.frames, "two frame numbers in order, such as 0-29") { text in
      let ends = text.split(separator: "-", omittingEmptySubsequences: false).map { UInt32($0).map(Double.init) }
      guard ends.count <= 2, let first = ends[0], let last = ends[ends.count - 1], first <= last else { return nil }
      return [first, last]
    }
    times = try arguments.value(.times, "seconds with commas between them, such as 0,0.5,1") { text in
      let times = text.split(separator: ",").map { Quantity.read(String($0), units: Quantity.time) }
      return times.isEmpty || times.contains(nil) ? nil : times.compactMap { $0 }
    }
    count = try arguments.integer(.count, in: 1...1_000_000_000)
    pixelRatio = try arguments.number(.pixelRatio, in: 0.0001...10_000)
    if times != nil, frames != nil || count != nil {
      throw UsageError("--times cannot be used with --frames or --count")
    }
  }

  func apply(to document: JSON) -> JSON {
    var document = document
    if let pixelRatio { document["pixelRatio"] = .number(pixelRatio) }
    guard writesToStandardOutput || path != nil || format != nil || frames != nil || times != nil || count != nil else {
      return document
    }
    var output = document["output"].flatMap { $0.isNull ? nil : $0 } ?? .object([:])
    if output.text != nil { output = JSON(.object([JSON.Member("path", output)]), line: output.line) }
    if let format { output["format"] = .string(format.rawValue) }
    if let path { output["path"] = .string(path) }
    if writesToStandardOutput {
      // With no extension of its own to go by, the format stays the job's.
      let ending = output["path"]?.text.flatMap { try? PathPattern($0).fileExtension }.flatMap(
        Output.Format.init(named:))
      output["format"] = output["format"] ?? ending.map { .string($0.rawValue) }
      output["path"] = nil
    }
    if let times { (output["times"], output["frames"], output["count"]) = (.numbers(times), nil, nil) }
    if let frames { (output["frames"], output["times"]) = (.numbers(frames), nil) }
    if let count { (output["count"], output["times"]) = (.integer(count), nil) }
    document["output"] = output
    return document
  }
}
