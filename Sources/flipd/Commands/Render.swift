import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Posix

extension Command {
  static let render = Command(
    name: "render", operands: "JOB", operandCount: 1...1,
    summary: "Renders a job file, or - for standard input, with no daemon.",
    options: Option.overrides + Option.engine, example: "flipd render job.json -o 'out/%04d.png'"
  ) { arguments in
    let file = try JobFile(arguments.operands[0], Overrides(arguments), limits: arguments.limits())
    let plan = try file.plan(limits: arguments.limits())
    return try file.render(on: arguments.startEngine(mostWorkers: plan.frames.count), asJSON: arguments.has(.json))
  }

  static let check = Command(
    name: "check", operands: "JOB", operandCount: 1...1,
    summary: "Validates a job and its files, and says what it would write.",
    options: Option.overrides + [.limit], example: "flipd check job.json"
  ) { arguments in
    let file = try JobFile(arguments.operands[0], Overrides(arguments), limits: arguments.limits())
    _ = try file.read(limits: arguments.limits())
    let preparer = Preparer(engine: try arguments.startEngine(mostWorkers: 1, startsAtOnce: false))
    let job = try file.explaining { try preparer.prepare(file.submission, depth: .thorough) }
    let (plan, status) = (job.plan, job.status(id: ""))
    for warning in job.warnings { Terminal.say("warning: \(warning)") }
    if arguments.has(.json) {
      let facts = JSON.object([
        "width": .integer(plan.width), "height": .integer(plan.height), "fps": .number(status.fps),
        "format": .string(status.format),
        "frameCount": .integer(status.frameCount), "fileCount": .integer(plan.fileCount),
        "bytes": plan.rawBytes.map(JSON.integer),
        "output": status.output.map(JSON.string), "warnings": .array(job.warnings.map(JSON.string)),
      ])
      return Terminal.print(facts.compact)
    }
    let bytes = plan.rawBytes.map { "\($0) bytes" } ?? "\(plan.frameBytes * plan.frames.count) bytes before compression"
    let files =
      "\(Terminal.count(plan.fileCount, "\(plan.format) file")), \(bytes): \(status.output ?? "no path, so it needs -o or a daemon's spool")"
    return Terminal.print(
      "\(plan.width)×\(plan.height), \(Terminal.count(status.frameCount, "frame")) at \(JSON.format(status.fps)) fps, \(files)"
    )
  }
}

extension JobFile {
  /// The plan of a job that is to be rendered here, where there is no spool.
  func plan(limits: Limits) throws -> RenderPlan {
    let plan = try read(limits: limits).plan
    guard plan.pattern == nil, !writesToStandardOutput else { return plan }
    let problem = Problem(
      .invalidJob, "the job has no output path; add \"output\": \"out/%04d.ppm\", or give -o PATH", pointer: "/output")
    throw JobFailure(source: name, problem: problem)
  }

  func render(on engine: Engine, asJSON: Bool) throws -> ExitStatus {
    let job = try explaining { try Preparer(engine: engine).prepare(submission) }
    let (bar, total) = (ProgressBar(), job.plan.frames.count)
    bar.show(0, of: total)
    let order = RenderOrder(
      id: Host.randomID(), job: job, to: writesToStandardOutput ? .pipe(.standardOutput) : .ownPath)
    var status = engine.render(order) { bar.show($0, of: total) }
    Interruption.yield()
    bar.finish()
    engine.stop()
    status.error = status.error.map(locate)
    return Terminal.conclude(status, source: name, asJSON: asJSON, isQuiet: writesToStandardOutput)
  }
}
