import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Posix

extension Command {
  static let render = Command(
    name: "render", operands: "JOB", operandCount: 1...1,
    summary: "Renders a job file, or - for standard input, with no daemon.",
    options: Option.overrides + Option.filling + Option.engine, example: "flipd render job.json -o 'out/%04d.png'"
  ) { arguments in
    let file = try JobFile(arguments.operands[0], Overrides(arguments), limits: arguments.limits())
    let plans = try file.plans()
    let frameCount = plans.contains(where: \.frames.awaitsClips) ? .max : plans.reduce(0) { $0 + $1.frames.count }
    return try file.render(on: arguments.startEngine(mostWorkers: frameCount), asJSON: arguments.has(.json))
  }

  static let check = Command(
    name: "check", operands: "JOB", operandCount: 1...1,
    summary: "Validates a job and its files, and says what it would write.",
    options: Option.overrides + Option.filling + [.limit], example: "flipd check job.json"
  ) { arguments in
    let file = try JobFile(arguments.operands[0], Overrides(arguments), limits: arguments.limits())
    _ = try file.read()
    let preparer = Preparer(engine: try arguments.startEngine(mostWorkers: 1, startsAtOnce: false))
    let job = try file.prepare(with: preparer, depth: .thorough)
    for warning in job.warnings { Terminal.say("warning: \(warning)") }
    return Terminal.print(
      arguments.has(.json) ? job.forecast.compact : job.outputs.map(\.forecast).joined(separator: "\n"))
  }
}

extension PreparedOutput {
  /// A line that says what would be written.
  fileprivate var forecast: String {
    let frames = "\(Terminal.count(plan.frames.count, "frame")) at \(JSON.format(plan.fps)) fps"
    let files = Terminal.count(plan.fileCount, "\(plan.format.name) file")
    let bytes =
      if let exact = plan.rawBytes {
        "\(exact) bytes"
      } else if let budget = plan.maxBytes {
        "at most \(budget) bytes"
      } else {
        "\(plan.frameBytes * plan.frames.count) bytes before compression"
      }
    let place = pattern?.text ?? "no path, so it needs -o or a daemon's spool"
    return "\(plan.imageSize.x)×\(plan.imageSize.y), \(frames), \(files), \(bytes): \(place)"
  }
}

extension JobFile {
  /// The plans of a job that is to be rendered here, where there is no spool.
  func plans() throws -> [RenderPlan] {
    let plans = try read().plans
    guard let pathless = plans.first(where: { $0.pattern == nil }), !writesToStandardOutput else { return plans }
    let problem = Problem(
      .invalidJob, "the job has no output path; add \"output\": \"out/%04d.ppm\", or give -o PATH",
      pointer: pathless.pointer)
    throw JobFailure(source: name, problem: problem)
  }

  /// Renders the job behind a progress bar, stops the engine, and reports the end.
  /// `warnings` turns the job's own into those that are reported.
  func render(on engine: Engine, asJSON: Bool, warnings: ([String]) -> [String] = { $0 }) throws -> ExitStatus {
    var job = try prepare(with: Preparer(engine: engine))
    job.warnings = warnings(job.warnings)
    let bar = ProgressBar()
    let total = job.status(id: "").frameCount
    bar.show(0, of: total)
    let order = RenderOrder(id: Host.randomID(), job: job) { _ in
      writesToStandardOutput ? .pipe(.standardOutput) : .ownPath
    }
    let status = engine.render(order) { bar.show($0, of: total) }
    Interruption.yield()
    bar.finish()
    engine.stop()
    return Terminal.conclude(status, of: self, asJSON: asJSON, isQuiet: writesToStandardOutput)
  }
}
