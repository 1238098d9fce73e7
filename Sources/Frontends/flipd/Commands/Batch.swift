import FlipBatch
import FlipClient
import FlipJSON
import FlipProtocol
import FlipScene
import FlipTables
import Posix

extension Option {
  fileprivate static let data = Option(
    "data", "FILE", help: "An .xlsx, CSV, TSV, JSON or JSON Lines table. Each row fills the template's placeholders."
  )
  fileprivate static let resume = Option("resume", help: "Skips jobs whose output is whole and up to date.")
  fileprivate static let shard = Option("shard", "K/N", help: "Does only the Kth of N shares, K from 0.")
  fileprivate static let report = Option(
    "report", "FILE", help: "Writes a JSON line for each job. - is standard output.")
  fileprivate static let gallery = Option("gallery", "FILE", help: "Writes an HTML page of all previews and failures.")
  fileprivate static let dryRun = Option("dry-run", help: "Validates every job and its files, and renders nothing.")
  fileprivate static let batchOutput = Option(
    "output", short: "o", "PATH", help: "Where the frames go, in place of the job's path. It may hold placeholders.")
  fileprivate static let batchSocket = Option("socket", "PATH", help: "Has the daemon at this socket do the jobs.")
}

extension Limits {
  fileprivate var changesMoreThanTemplates: Bool {
    Name.allCases.contains { self[$0] != $0.standard && !Template.limitNames.contains($0) }
  }
}

extension Command {
  static let batch = Command(
    name: "batch", operands: "JOB…", operandCount: 1...Int.max,
    summary: "Renders a template for each row of a table, or many job files.",
    options: [.data] + Option.table + [.resume, .shard, .report, .gallery, .dryRun, .batchOutput]
      + Option.filling + Option.overrides.dropFirst()
      + [.batchSocket] + Option.engine,
    example: "flipd batch template.json --data cards.csv -o 'out/{{name}}.gif' --resume --gallery out/index.html"
  ) { arguments in
    let began = Host.now
    let limits = arguments.has(.socket) ? .widest : try arguments.limits()
    var options = Batch.Options()
    options.resumes = arguments.has(.resume)
    options.shard = try arguments.value(.shard, "K/N with K from 0 to N-1, such as 0/4", read: Shard.init) ?? .whole
    try arguments.checkBatchFlags()
    let source = try arguments.batchSource(limits: limits)
    let claims = FileClaims(of: source, limits: limits)
    try arguments.checkResultFiles(against: claims)
    let title = Path.split(Path.canonical(arguments[.data] ?? arguments.operands[0])).name
    let report = try arguments[.report].map(ResultFile.init)
    let gallery = try arguments[.gallery].map { try Gallery(path: $0, title: title) }
    options.galleryFolder = gallery?.folder

    let (backend, stop) = try arguments.startBackend()
    let batch = Batch(source, claims: claims, on: backend, options: options)
    let bar = ProgressBar(unit: "jobs")
    var tally = BatchTally(isDryRun: backend.isDryRun)
    let ending = Result {
      try batch.run(onProgress: { bar.show($0, of: batch.count) }) { result in
        tally.add(result)
        try report?.write(result.reportLine)
        try gallery?.add(result)
      }
    }
    StopSignal.blockIfHandling()
    bar.finish()
    stop()
    try ending.get()
    try report?.finish()
    try gallery?.finish()
    return tally.conclude(
      seconds: Host.now - began, asJSON: arguments.has(.json), isQuiet: arguments.reportsToStandardOutput)
  }
}

extension Arguments {
  fileprivate var reportsToStandardOutput: Bool { Path.isStandardOutput(self[.report]) }

  fileprivate func checkBatchFlags() throws {
    if Path.isStandardOutput(self[.output]) {
      throw Problem(
        .badUsage, "the jobs of a batch cannot share standard output",
        remedy: "give -o a path, such as 'out/{{_row}}.gif'")
    }
    if reportsToStandardOutput, has(.json) {
      throw Problem(.badUsage, "--report - and --json would both write to standard output", remedy: "keep one")
    }
    if Path.isStandardOutput(self[.gallery]) {
      throw Problem(.badUsage, "--gallery needs a file, since the page's links start from its folder")
    }
    // A template is filled in here, so the limits on that are this command's to change.
    if has(.socket), try has(.workers) || limits().changesMoreThanTemplates {
      throw Problem(
        .badUsage, "with --socket, the workers and limits are the daemon's", remedy: "give them to flipd serve")
    }
    _ = try tableOptions(for: .data)
    if has(.data), operands.count > 1 { throw Problem(.badUsage, "--data takes one template, not \(operands.count)") }
    if self[.data] == "-", operands == ["-"] {
      throw Problem(.badUsage, "the template and the table cannot both come from standard input")
    }
  }

  /// Refuses a report or a gallery that would replace an input, or each other.
  fileprivate func checkResultFiles(against claims: FileClaims) throws {
    var taken = (operands + all(.data)).filter { $0 != "-" }.map(Path.canonical)
    for option in [Option.report, .gallery] {
      guard let path = self[option] else { continue }
      guard !taken.contains(Path.canonical(path)), !claims.isInput(path) else {
        throw Problem(
          .badUsage, "--\(option.name) would replace \(Suggestion.quote(path)), which the batch uses",
          remedy: "write elsewhere")
      }
      taken.append(Path.canonical(path))
    }
  }

  fileprivate func batchSource(limits: Limits) throws -> any JobSource {
    if let table = self[.data] {
      return try TableJobs(
        template: operands[0], table: table, options: tableOptions(for: .data), limits: limits, flags: jobFlags(),
        warn: { Terminal.warn([$0]) })
    }
    let jobs = try FileJobs(operands, limits: limits, flags: jobFlags())
    if has(.output), jobs.count > 1 {
      throw Problem(.badUsage, "-o would give all \(jobs.count) jobs one path", remedy: "its placeholders need --data")
    }
    return jobs
  }

  fileprivate func startBackend() throws -> (any Backend, stop: () -> Void) {
    Host.raiseDescriptorLimit()
    if has(.socket), !has(.dryRun) {
      let daemon = try DaemonBackend(client)
      StopSignal.handle { _ in daemon.cancel() }
      return (daemon, {})
    }
    // A resume with nothing to do needs no workers.
    let engine = try startEngine(startsAtOnce: false)
    return (LocalBackend(engine, isDryRun: has(.dryRun)), engine.stop)
  }
}
