import FlipEngine
import FlipJSON
import FlipScene
import Posix

extension Command {
  static let flip = Command(
    name: "flip", operands: "IMAGE|CLIP|FOLDER…", operandCount: 1...Int.max,
    summary: "Makes a card that flips through the images and back to the first.",
    options: Option.show(with: [.thickness, .gloss, .motionBlur]), example: "flipd flip front.jpg back.heic -o card.gif"
  ) { arguments in
    if arguments.operands.count == 1, !SlideListing.isFolder(arguments.operands[0]) {
      throw UsageError("something is missing; a flip needs two images or more, or a folder of them")
    }
    return try present(arguments, as: Slideshow.flip, leastSlides: 2)
  }

  static let pan = Command(
    name: "pan", operands: "IMAGE|CLIP|FOLDER…", operandCount: 1...Int.max,
    summary: "Makes a slow pan and zoom over each image, with a dissolve between them.", options: Option.show(),
    example: "flipd pan holiday/ --captions captions.csv --audio song.mp3 -o holiday.mp4"
  ) { try present($0, as: Slideshow.pan, leastSlides: 1) }

  private static func present(
    _ arguments: Arguments, as style: (Slideshow) -> () throws -> Slideshow.Draft, leastSlides: Int
  ) throws -> ExitStatus {
    let overrides = try Overrides(arguments.removing([.showSize]))
    guard arguments.has(.output) || arguments.has(.printJob) else {
      throw UsageError("say where the result goes, as in -o card.gif")
    }
    let request = try ShowRequest(arguments)
    var loader = try ShowLoader(request, arguments)
    let engine = try arguments.startEngine(decodedPictures: arguments.has(.printJob) ? nil : .scratchFile())
    let show: Slideshow
    let draft: Slideshow.Draft
    do {
      show = try loader.load(on: engine, leastSlides: leastSlides)
      draft = try style(show)()
    } catch {
      warn(loader.warnings)
      throw error
    }
    // They come before a long film is drawn, and not after it, unless the status has to list them.
    let isListed = arguments.has(.json) && !arguments.has(.printJob)
    let warnings = loader.warnings + draft.warnings
    if !isListed { warn(warnings) }
    let file = try JobFile(draft.job, overrides, limits: engine.limits)
    if arguments.has(.printJob) {
      return try printJob(file, path: arguments[.output], standardPath: request.standardPath, limits: engine.limits)
    }
    let status = try file.render(on: engine, asJSON: arguments.has(.json)) { jobsOwn in
      (isListed ? warnings : []) + show.reword(jobsOwn, about: draft)
    }
    if status == .done { warn(loader.noteOutput()) }
    return status
  }

  private static func warn(_ warnings: [String]) {
    for warning in warnings { Terminal.say("warning: \(warning)") }
  }

  private static func printJob(_ file: JobFile, path: String?, standardPath: String, limits: Limits) throws
    -> ExitStatus
  {
    var document = file.document
    // The path stays as it was typed, so that the job and its images can move together.
    if let path, path != "-" { document["output"]?["path"] = .string(path) }
    if document["output"]?["path"] == nil {
      document["output"] = .object(["path": .string(standardPath)]) + (document["output"] ?? .null)
    }
    let job = try file.explaining { try Job(document, limits: limits) }
    return Terminal.print(job.json.pretty())
  }
}
