import FlipEngine
import FlipJSON
import FlipPresets
import FlipProtocol
import FlipScene
import Posix

extension Command {
  static let flip = Command(
    name: "flip", operands: "IMAGE|CLIP|FOLDER…", operandCount: 1...Int.max,
    summary: "Makes a card that flips through the images and back to the first.",
    options: Option.show(with: [.thickness, .gloss, .motionBlur]), example: "flipd flip front.jpg back.heic -o card.gif"
  ) { arguments in
    if arguments.operands.count == 1, !SlideListing.isFolder(arguments.operands[0]) {
      throw Problem(.badUsage, "something is missing", remedy: "a flip needs two images or more, or a folder of them")
    }
    return try present(arguments, as: Slideshow.flip, leastSlides: 2)
  }

  static let pan = Command(
    name: "pan", operands: "IMAGE|CLIP|FOLDER…", operandCount: 1...Int.max,
    summary: "Makes a slow pan and zoom over each image, with a dissolve between them.", options: Option.show(),
    example: "flipd pan holiday/ --captions captions.csv --audio song.mp3 -o holiday.mp4"
  ) { try present($0, as: Slideshow.pan, leastSlides: 1) }

  private static func present(
    _ arguments: Arguments, as style: (Slideshow) -> () throws -> Slideshow.PresetJob, leastSlides: Int
  ) throws -> ExitStatus {
    let flags = try arguments.removing([.showSize]).jobFlags()
    guard arguments.has(.output) || arguments.has(.printJob) else {
      throw Problem(.badUsage, "say where the result goes, as in -o card.gif")
    }
    let request = try ShowRequest(arguments)
    var loader = try ShowLoader(request)
    let engine = try arguments.startEngine(decodedPictures: arguments.has(.printJob) ? nil : .scratchFile())
    let show: Slideshow
    let draft: Slideshow.PresetJob
    do {
      show = try loader.load(on: engine, leastSlides: leastSlides)
      draft = try style(show)()
    } catch {
      Terminal.warn(loader.warnings)
      throw error
    }
    // They come before a long film is drawn, and not after it, unless the status has to list them.
    let isListed = arguments.has(.json) && !arguments.has(.printJob)
    let warnings = loader.warnings + draft.warnings
    if !isListed { Terminal.warn(warnings) }
    var job = flags.applied(to: JobRequest(preset: draft.job, base: Path.current))
    job.paths.otherInputs = arguments.all(.captions).map { Path.resolve($0) }
    if arguments.has(.printJob) {
      let typedPath = Path.isStandardOutput(arguments[.output]) ? nil : arguments[.output]
      return try printJob(job, writingTo: typedPath ?? request.standardPath, limits: engine.limits)
    }
    let status = try job.read(limits: engine.limits).render(on: engine, asJSON: arguments.has(.json)) { jobsOwn in
      (isListed ? warnings : []) + show.reword(jobsOwn, about: draft)
    }
    if status == .done { Terminal.warn(loader.noteOutput()) }
    return status
  }

  /// The job is not planned, so that one which is past a limit can still be printed and then cut down.
  private static func printJob(_ asked: JobRequest, writingTo path: String, limits: Limits) throws -> ExitStatus {
    var request = asked
    // The path stays as it was typed, so that the job and its images can move together.
    request.overrides.set(.path, to: .string(path), by: Option.output.spelled(with: path))
    let (filled, map) = try request.fill(limits: limits)
    do throws(Problem) {
      try Problem.check(filled.mistakes)
      return Terminal.print(try Job(filled.document, limits: limits).fileJSON.pretty())
    } catch {
      throw map.trace(error)
    }
  }
}
