import FlipClient
import FlipJSON
import FlipProtocol
import FlipRemote
import FlipScene
import Posix

extension Option {
  fileprivate static let asJSON = Option("json", help: "Prints JSON.")
  fileprivate static let only = Option(
    "state", "STATE", choices: JobStatus.State.allCases.map(\.rawValue), help: "Lists only jobs in this state.")
  fileprivate static let all = Option("all", help: "Lists every job, and not only the newest 100.")
  fileprivate static let fetch = Option(
    "output", short: "o", "PATH",
    help: "Copies the job's files to this path. - is standard output. Repeat it for further outputs.")
}

extension Command {
  /// The most jobs that the daemon lists at once.
  private static let longestPage = 1000

  static let status = Command(
    name: "status", operands: "[ID]", operandCount: 0...1, summary: "Lists the daemon's jobs, or shows one.",
    options: [.socket, .only, .all, .asJSON], example: "flipd status --state running"
  ) { arguments in
    if let id = arguments.operands.first {
      return show(try arguments.client.status(of: id), asJSON: arguments.has(.asJSON))
    }
    let state = try arguments.value(
      .only, "one of " + Option.only.choices.joined(separator: ", "), read: JobStatus.State.init)
    var page = try arguments.client.jobs(state: state)
    var jobs = page.jobs
    while arguments.has(.all), let cursor = page.next {
      page = try arguments.client.jobs(state: state, limit: longestPage, cursor: cursor)
      jobs += page.jobs
    }
    if arguments.has(.asJSON) { return Terminal.print(JobPage(jobs: jobs, next: page.next).jsonText()) }
    defer { if page.next != nil { Terminal.say("there are older jobs; --all lists them") } }
    return Terminal.print(table(of: jobs))
  }

  static let wait = Command(
    name: "wait", operands: "ID", operandCount: 1...1, summary: "Waits for a job to end, and can fetch its files.",
    options: [.socket, .fetch, .json], example: "flipd wait \"$(flipd submit --detach job.json)\""
  ) { arguments in
    let courier = JobCourier(arguments.client)
    let isPiped =
      try arguments.jobFlags().overrides.writesToStandardOutput
      || arguments.all(.fetch).contains(where: Path.isStandardOutput)
    // A bad path is refused before the wait, and not after it.
    _ = try arguments.all(.fetch).map(fetchPattern)
    var status = try courier.watch(arguments.operands[0], isKnown: false)
    // A later -o replaces an earlier one, unless the job has an output for each.
    for (index, path) in arguments.all(.fetch).suffix(status.outputs.count).enumerated() where status.state == .done {
      let pattern = try fetchPattern(path)
      try check(pattern, suits: status.outputs[index])
      try courier.fetch(output: index, of: status, to: Path.isStandardOutput(path) ? nil : pattern)
      status.outputs[index].output = pattern.resolved(in: Path.current).text
    }
    return Terminal.conclude(status, asJSON: arguments.has(.json), isQuiet: isPiped)
  }

  static let cancel = Command(
    name: "cancel", operands: "ID", operandCount: 1...1, summary: "Cancels a job. The files that it has finished stay.",
    options: [.socket, .asJSON], example: "flipd cancel 3f9a1c0e5b7d2468"
  ) { arguments in show(try arguments.client.cancel(arguments.operands[0]), asJSON: arguments.has(.asJSON)) }

  private static func fetchPattern(_ path: String) throws -> PathPattern {
    guard let pattern = try? PathPattern(path) else {
      throw Problem(
        .badUsage, "--output should be a path, with %d or %04d for a frame's number, not \(Suggestion.quote(path))")
    }
    return pattern
  }

  private static func check(_ pattern: PathPattern, suits output: OutputStatus) throws {
    if output.fileCount > 1, !pattern.isNumbered, FileFormat(named: output.format)?.isRaw != true {
      throw Problem(.badUsage, "the job has \(output.fileCount) \(output.format) files", remedy: "put %04d in the path")
    }
    if let named = pattern.fileExtension.flatMap(FileFormat.init(named:)), named.nameInStatus != output.format {
      throw Problem(
        .badUsage,
        "the job's files are \(output.format), not \(named.name)",
        remedy: "change the path's extension, or give each output an -o in turn"
      )
    }
  }

  private static func show(_ status: JobStatus, asJSON: Bool) -> ExitStatus {
    let notes = status.warnings.map { "warning: \($0)" } + (status.error.map { ["error: \($0)"] } ?? [])
    return Terminal.print(asJSON ? status.jsonText() : ([table(of: [status])] + notes).joined(separator: "\n"))
  }

  private static func table(of jobs: [JobStatus]) -> String {
    let rows = jobs.map { job in
      let frames = "\(job.framesDone)/\(job.frameCount)"
      let outputs = job.outputs.map { $0.output ?? "(spool)" }.joined(separator: ", ")
      return [job.id, job.state.rawValue, frames, Terminal.fixed(job.seconds, digits: 2), outputs]
    }
    return Terminal.table([["ID", "STATE", "FRAMES", "SECONDS", "OUTPUT"]] + rows)
  }
}
