import FlipPresets
import FlipProtocol

extension Command {
  static let flip = Command(
    name: "flip", operands: "IMAGE|CLIP|FOLDER…", operandCount: 1...Int.max,
    summary: "Makes a card that flips through the images and back to the first.",
    options: Option.show(with: [.thickness, .gloss, .foil, .reflection, .motionBlur]),
    example: "flipd flip front.jpg back.heic -o card.gif"
  ) { arguments in
    if arguments.operands.count == 1, !SlideListing.isFolder(arguments.operands[0]) {
      throw Problem(.badUsage, "something is missing", remedy: "a flip needs two images or more, or a folder of them")
    }
    return try present(PresetRun(arguments), as: { try $0.flip() }, leastSlides: 2)
  }

  static let pan = Command(
    name: "pan", operands: "IMAGE|CLIP|FOLDER…", operandCount: 1...Int.max,
    summary: "Makes a slow pan and zoom over each image, with a dissolve between them.",
    options: Option.show(with: Option.direction),
    example: "flipd pan holiday/ --captions captions.csv --audio song.mp3 -o holiday.mp4"
  ) { arguments in
    var run = try PresetRun(arguments)
    try run.request.readDirection(arguments)
    return try present(run, as: { try $0.pan() }, leastSlides: 1)
  }

  private static func present(
    _ run: PresetRun, as style: @escaping @Sendable (Slideshow) throws -> Slideshow.PresetJob, leastSlides: Int
  ) throws -> ExitStatus {
    var loader = try ShowLoader(run.request)
    if run.previews {
      return try run.preview(called: run.request.pans ? "pan" : "flip") { engine in
        var fresh = try ShowLoader(run.request)
        let draft = try style(fresh.load(on: engine, leastSlides: leastSlides))
        return (draft.job, fresh.warnings + draft.warnings)
      }
    }
    let engine = try run.startEngine()
    let show: Slideshow
    let draft: Slideshow.PresetJob
    do {
      show = try loader.load(on: engine, leastSlides: leastSlides)
      draft = try style(show)
    } catch {
      Terminal.warn(loader.warnings)
      throw error
    }
    let status = try run.finish((draft.job, loader.warnings + draft.warnings), on: engine) {
      show.reword($0, about: draft)
    }
    if status == .done, !run.onlyPrints { Terminal.warn(loader.noteOutput()) }
    return status
  }
}
