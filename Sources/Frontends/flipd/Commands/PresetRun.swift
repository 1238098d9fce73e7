import FlipEngine
import FlipJSON
import FlipPresets
import FlipPreview
import FlipProtocol
import FlipScene
import Posix

/// What `flip`, `pan` and `book` do with the job that they have written: they print it, preview it or render it.
struct PresetRun: Sendable {
  private let arguments: Arguments
  private let flags: JobFlags
  var request: ShowRequest

  /// Checks the flags, before any file is read.
  init(_ arguments: Arguments) throws {
    self.arguments = arguments
    flags = try arguments.removing([.showSize]).jobFlags()
    guard [.output, .printJob, .preview].contains(where: arguments.has) else {
      throw Problem(.badUsage, "say where the result goes, as in -o card.gif")
    }
    if arguments.has(.preview), arguments.has(.printJob) || arguments.has(.json) {
      throw Problem(.badUsage, "--preview cannot be used with --print-job or --json")
    }
    if !arguments.has(.preview), Option.page.contains(where: arguments.has) {
      throw Problem(.badUsage, "--port and --no-open are for --preview")
    }
    request = try ShowRequest(arguments)
  }

  var onlyPrints: Bool { arguments.has(.printJob) }

  var previews: Bool { arguments.has(.preview) }

  /// Shows what `make` gives, until the process ends. The page has the lines of the job that `--print-job` prints.
  func preview(called name: String, making make: @escaping @Sendable (Engine) throws -> Slideshow.PresetJob) throws
    -> ExitStatus
  {
    let paths = (arguments.operands + arguments.all(.captions) + request.audio).map { Path.resolve($0) }
    let source = PresetSource(name: name, paths: paths, hasViewsColumn: request.pans) { engine in
      let preset = try make(engine)
      return (try text(of: jobRequest(for: preset), limits: engine.limits), preset.warnings)
    }
    return try arguments.preview { PreviewInputs(source) }
  }

  /// Its workers share what they have decoded.
  func startEngine() throws -> Engine { try arguments.startEngine(decodedPictures: onlyPrints ? nil : .scratchFile()) }

  /// `reword` turns the engine's warnings about the job into those that the user is told.
  func finish(
    _ preset: Slideshow.PresetJob, on engine: Engine, reword: ([Diagnostic]) -> [Diagnostic] = { $0 }
  ) throws -> ExitStatus {
    // Warnings come before a long film is drawn, and not after it, unless the status has to list them.
    let isListed = arguments.has(.json) && !onlyPrints
    if !isListed { Terminal.warn(preset.warnings) }
    let job = jobRequest(for: preset)
    if onlyPrints { return Terminal.print(try text(of: job, limits: engine.limits)) }
    return try job.read(limits: engine.limits).render(on: engine, asJSON: arguments.has(.json)) { jobsOwn in
      (isListed ? preset.warnings : []) + reword(jobsOwn)
    }
  }

  private func jobRequest(for preset: Slideshow.PresetJob) -> JobRequest {
    var job = flags.applied(to: JobRequest(preset: preset.job, base: Path.current))
    job.paths.otherInputs = (arguments.all(.captions) + request.audio).map { Path.resolve($0) }
    return job
  }

  /// The job is not planned, so that one which is past a limit can still be printed and then cut down.
  private func text(of asked: JobRequest, limits: Limits) throws -> String {
    // The path stays as it was typed, so that the job and its images can move together.
    let path = (Path.isStandardOutput(arguments[.output]) ? nil : arguments[.output]) ?? request.standardPath
    var job = asked
    job.overrides.set(.path, to: .string(path), by: Option.output.spelled(with: path))
    let (filled, map) = try job.fill(limits: limits)
    do throws(Problem) {
      try Problem.check(filled.mistakes)
      return try Job(filled.document, limits: limits).fileJSON.pretty()
    } catch {
      throw map.trace(error)
    }
  }
}
