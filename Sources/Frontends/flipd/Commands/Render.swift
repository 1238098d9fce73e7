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
    let read = try arguments.readJob(limits: arguments.limits())
    try read.checkHasPaths(in: InputFile(arguments.operands[0]))
    let frames = read.plans.map(\.frames)
    let frameCount = frames.contains(where: \.awaitsLength) ? .max : frames.reduce(0) { $0 + $1.count }
    // The workers share the pages that they have drawn.
    let pages = read.job.mayShowDocuments ? Descriptor.scratchFile() : nil
    let engine = try arguments.startEngine(mostWorkers: frameCount, decodedPictures: pages)
    return try read.render(on: engine, asJSON: arguments.has(.json))
  }

  static let check = Command(
    name: "check", operands: "JOB", operandCount: 1...1,
    summary: "Validates a job and its files, and says what it would write.",
    options: Option.overrides + Option.filling + [.limit], example: "flipd check job.json"
  ) { arguments in
    let read = try arguments.readJob(limits: arguments.limits())
    let preparer = Preparer(engine: try arguments.startEngine(mostWorkers: 1, startsAtOnce: false))
    let job = try preparer.prepare(read, depth: .thorough)
    Terminal.warn(job.warnings)
    return Terminal.print(
      arguments.has(.json) ? job.forecast.compact : job.outputs.map(\.forecast).joined(separator: "\n"))
  }
}

extension PreparedOutput {
  /// A line that says what would be written.
  fileprivate var forecast: String {
    let frames = "\(Quantity.spell(plan.frames.count, "frame")) at \(JSON.format(plan.fps)) fps"
    let files = Quantity.spell(plan.fileCount, "\(plan.format.name) file")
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

extension ReadJob {
  var writesToStandardOutput: Bool { request.overrides.writesToStandardOutput }

  /// A job that is rendered here has no spool to write to.
  fileprivate func checkHasPaths(in file: InputFile) throws(Problem) {
    guard let pathless = plans.first(where: { $0.pattern == nil }), !writesToStandardOutput else { return }
    let remedy = "add \"output\": \"out/%04d.ppm\", or give -o PATH"
    throw Problem(.invalidJob, "the job has no output path", remedy: remedy, pointer: pathless.pointer).inFile(
      file.name)
  }

  /// Renders the job behind a progress bar, stops the engine, and reports the end.
  /// `reword` turns the job's own warnings into those that are reported.
  func render(on engine: Engine, asJSON: Bool, reword: ([Diagnostic]) -> [Diagnostic] = { $0 }) throws -> ExitStatus {
    let job = try Preparer(engine: engine).prepare(self)
    let bar = ProgressBar()
    let total = job.status(id: "").frameCount
    bar.show(0, of: total)
    let order = RenderOrder(id: Host.randomID(), job: job) { _ in
      writesToStandardOutput ? .pipe(.standardOutput) : .ownPath
    }
    var status = map.trace(engine.render(order) { bar.show($0, of: total) })
    status.diagnostics = reword(status.diagnostics)
    StopSignal.blockIfHandling()
    bar.finish()
    engine.stop()
    return Terminal.conclude(status, asJSON: asJSON, isQuiet: writesToStandardOutput)
  }
}
