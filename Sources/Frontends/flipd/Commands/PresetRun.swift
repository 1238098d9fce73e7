import FlipEngine
import FlipJSON
import FlipPresets
import FlipProtocol
import FlipScene
import Posix

/// What `flip`, `pan` and `book` do with the job that they have written: they print it, or render it.
struct PresetRun {
  private let arguments: Arguments
  private let flags: JobFlags
  var request: ShowRequest

  /// Checks the flags, before any file is read.
  init(_ arguments: Arguments) throws {
    self.arguments = arguments
    flags = try arguments.removing([.showSize]).jobFlags()
    guard arguments.has(.output) || arguments.has(.printJob) else {
      throw Problem(.badUsage, "say where the result goes, as in -o card.gif")
    }
    request = try ShowRequest(arguments)
  }

  var onlyPrints: Bool { arguments.has(.printJob) }

  /// Its workers share what they have decoded.
  func startEngine() throws -> Engine { try arguments.startEngine(decodedPictures: onlyPrints ? nil : .scratchFile()) }

  /// `reword` turns the engine's warnings about the job into those that the user is told.
  func finish(
    _ preset: Slideshow.PresetJob, on engine: Engine, reword: ([Diagnostic]) -> [Diagnostic] = { $0 }
  ) throws -> ExitStatus {
    // Warnings come before a long film is drawn, and not after it, unless the status has to list them.
    let isListed = arguments.has(.json) && !onlyPrints
    if !isListed { Terminal.warn(preset.warnings) }
    var job = flags.applied(to: JobRequest(preset: preset.job, base: Path.current))
    job.paths.otherInputs = (arguments.all(.captions) + request.audio).map { Path.resolve($0) }
    if onlyPrints { return try print(job, limits: engine.limits) }
    return try job.read(limits: engine.limits).render(on: engine, asJSON: arguments.has(.json)) { jobsOwn in
      (isListed ? preset.warnings : []) + reword(jobsOwn)
    }
  }

  /// The job is not planned, so that one which is past a limit can still be printed and then cut down.
  private func print(_ asked: JobRequest, limits: Limits) throws -> ExitStatus {
    // The path stays as it was typed, so that the job and its images can move together.
    let path = (Path.isStandardOutput(arguments[.output]) ? nil : arguments[.output]) ?? request.standardPath
    var job = asked
    job.overrides.set(.path, to: .string(path), by: Option.output.spelled(with: path))
    let (filled, map) = try job.fill(limits: limits)
    do throws(Problem) {
      try Problem.check(filled.mistakes)
      return Terminal.print(try Job(filled.document, limits: limits).fileJSON.pretty())
    } catch {
      throw map.trace(error)
    }
  }
}
