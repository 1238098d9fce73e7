import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Posix

/// Reads the options that change a job, and the job that an operand names.
extension Arguments {
  private static let budgets = 1...1e9
  private static let frameCounts = 1...1_000_000_000

  /// The job of the first operand, with the flags in it. `-` is standard input.
  func readJob(limits: Limits) throws -> ReadJob { try jobRequest(limits: limits).read(limits: limits) }

  /// The same before it is read.
  func jobRequest(limits: Limits) throws -> JobRequest {
    let flags = try jobFlags()
    let file = InputFile(operands[0])
    let text: [UInt8]
    do {
      text = try file.read(limit: limits.count(.jobBytes))
    } catch {
      throw Problem(.badInput, "cannot read the job \(Suggestion.quote(operands[0])): \(error)")
    }
    return flags.request(.text(text), from: file)
  }

  func jobFlags() throws -> JobFlags {
    var flags = JobFlags()
    flags.values = try templateValues()
    flags.templateLimits = try limits()
    for (key, option, value) in try overriddenKeys() {
      guard let value, let typed = self[option] else { continue }
      flags.overrides.set(key, to: value, by: option.spelled(with: typed))
    }
    if has(.times), has(.frames) || has(.count) {
      throw Problem(.badUsage, "--times cannot be used with \(has(.frames) ? "--frames" : "--count")")
    }
    return flags
  }

  /// Each key that a flag can set, with that flag and its value if it is given.
  private func overriddenKeys() throws -> [(Overrides.Key, Option, JSON?)] {
    let formats = "one of " + Option.format.choices.joined(separator: ", ")
    let format = try value(.format, formats, read: FileFormat.init(named:))
    let effort = try value(.effort, "fast, balanced or small", read: Output.Effort.init)
    return try [
      (.size, .size, canvasSize().map { .numbers([$0.x, $0.y]) }),
      (.path, .output, outputPath()),
      (.format, .format, format.map { .string($0.name) }),
      (.effort, .effort, effort.map { .string($0.rawValue) }),
      (.maxBytes, .maxBytes, budget().map(JSON.number)),
      (.quality, .quality, integer(.quality, in: Output.qualities).map(JSON.integer)),
      (.columns, .columns, integer(.columns, in: Output.columnCounts).map(JSON.integer)),
      (.frames, .frames, frameRange().map { .array([$0.lowerBound, $0.upperBound].map(JSON.integer)) }),
      (.times, .times, times().map(JSON.numbers)),
      (.count, .count, integer(.count, in: Self.frameCounts).map(JSON.integer)),
      (.pixelRatio, .pixelRatio, number(.pixelRatio, in: Output.askedPixelRatios).map(JSON.number)),
      (.fps, .fps, number(.fps, in: Job.frameRates).map(JSON.number)),
    ]
  }

  /// The absolute path of `-o`, which is still a pattern. It is null for standard output.
  private func outputPath() throws -> JSON? {
    guard let path = self[.output] else { return nil }
    guard Path.isStandardOutput(path) else {
      // Nothing in the current folder's name is a `%d` or a placeholder.
      return .string(Path.resolve(path, in: Template.escape(PathPattern.escape(Path.current))))
    }
    if has(.json) {
      throw Problem(.badUsage, "-o - and --json would both write to standard output", remedy: "keep one")
    }
    if Descriptor.standardOutput.isTerminal {
      throw Problem(.badUsage, "-o - would write frames to the terminal", remedy: "pipe them to a program or a file")
    }
    return .some(.null)
  }

  private func budget() throws -> Double? {
    try value(.maxBytes, "a size from 1 byte to 1GB, such as 500kB or 8MB") { text in
      Quantity.read(text, units: Quantity.fileSize).flatMap { Self.budgets.contains($0) ? $0.rounded(.down) : nil }
    }
  }

  func frameRange() throws -> ClosedRange<Int>? { try value(.frames, FrameChoice.rangeHint, read: FrameChoice.range) }

  func times() throws -> [Double]? { try value(.times, FrameChoice.timesHint, read: FrameChoice.times) }
}
