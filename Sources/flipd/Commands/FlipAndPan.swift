import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import Posix

extension Option {
  fileprivate static let showSize = Option(
    "size", "WxH", help: "The frame's size. Default: one that suits the images.")
  fileprivate static let duration = Option("duration", "SECONDS", help: "Of one transition.")
  fileprivate static let hold = Option("hold", "SECONDS", help: "On each image, between transitions.")
  fileprivate static let transition = Option(
    "transition", "NAME", choices: Transition.named.map(\.name),
    help: "flipFromLeft, pushFromTop, cubeFromRight and so on, crossDissolve, curlUp, curlDown, or a .glsl file.")
  fileprivate static let background = Option("background", "COLOR", help: "Such as white, '#14532d' or transparent.")
  fileprivate static let thickness = Option("thickness", "POINTS", help: "Of the card, whose edge shows as it turns.")
  fileprivate static let gloss = Option("gloss", "G", help: "From 0 to 1: a band of light that sweeps across the card.")
  fileprivate static let motionBlur = Option(
    "motion-blur", "DEGREES", help: "The shutter's angle, from 0 to 360. Film uses 180.")
  fileprivate static let printJob = Option("print-job", help: "Prints the job, and renders nothing.")

  /// The options of a slideshow, with those of its style.
  fileprivate static func show(with own: [Option] = []) -> [Option] {
    overrides + [.showSize, .duration, .hold, .transition, .background] + own + [.printJob] + engine
  }
}

extension Command {
  private static let slideshowRates = 0.01...1000
  private static let thicknesses = 0.0...1000

  static let flip = Command(
    name: "flip", operands: "IMAGE IMAGE…", operandCount: 2...Int.max,
    summary: "Makes a card that flips through the images and back to the first.",
    options: Option.show(with: [.thickness, .gloss, .motionBlur]), example: "flipd flip front.jpg back.heic -o card.gif"
  ) { try present($0, as: Slideshow.flip) }

  static let pan = Command(
    name: "pan", operands: "IMAGE…", operandCount: 1...Int.max,
    summary: "Makes a slow pan and zoom over each image, with a dissolve between them.",
    options: Option.show(), example: "flipd pan *.jpg -o tour.mp4"
  ) { try present($0, as: Slideshow.pan) }

  private static func present(_ arguments: Arguments, as style: (Slideshow) -> () -> Job) throws -> ExitStatus {
    let overrides = try Overrides(arguments.removing([.showSize]))
    guard arguments.has(.output) || arguments.has(.printJob) else {
      throw UsageError("say where the result goes, as in -o card.gif")
    }
    var show = try slideshow(arguments)
    let engine = try arguments.startEngine(mostWorkers: arguments.has(.printJob) ? 1 : .max)
    // A name that looks like a URI is still a file here.
    let names = arguments.operands.map { Path.isAbsolute($0) || !$0.contains(":") ? $0 : "./" + $0 }
    show.slides = zip(names, try sizes(of: names, on: engine)).map(Slideshow.Slide.init)
    let file = try JobFile(style(show)(), overrides, limits: engine.limits)
    if arguments.has(.printJob) { return try printJob(file, path: arguments[.output], limits: engine.limits) }
    return try file.render(on: engine, asJSON: arguments.has(.json))
  }

  private static func printJob(_ file: JobFile, path: String?, limits: Limits) throws -> ExitStatus {
    var document = file.document
    // The path stays as it was typed, so that the job and its images can move together.
    if let path, path != "-" { document["output"]?["path"] = .string(path) }
    if document["output"]?["path"] == nil {
      document["output"] = .object(["path": .string("out.gif")]) + (document["output"] ?? .null)
    }
    let job = try file.explaining { try Job(document, limits: limits) }
    return Terminal.print(job.json.pretty())
  }

  /// Has a worker read each image's size, by preparing a job that shows them all.
  private static func sizes(of names: [String], on engine: Engine) throws -> [SIMD2<Double>] {
    let job = Job(size: .one) { $0.layers = names.map { name in Layer { $0.image = name } } }
    let file = try JobFile(job, nil, limits: engine.limits)
    let found = try file.prepare(with: Preparer(engine: engine)).imageSizes
    let byName = Dictionary(uniqueKeysWithValues: zip(job.assets.map(\.asset), found))
    return names.compactMap { byName[Asset(.image, $0)] }
  }

  static func slideshow(_ arguments: Arguments) throws -> Slideshow {
    var show = Slideshow()
    show.size = try arguments.canvasSize()
    show.fps = try arguments.number(.fps, in: slideshowRates)
    show.duration = try arguments.seconds(.duration)
    show.hold = try arguments.seconds(.hold)
    show.background = try arguments.value(.background, "a colour, such as white or '#14532d'") {
      Color($0) ?? Color("#" + $0)
    }
    show.transition = try arguments[.transition].map(transition)
    show.thickness = try arguments.number(.thickness, in: thicknesses)
    show.gloss = try arguments.number(.gloss, in: 0...1)
    show.motionBlur = try arguments.number(.motionBlur, in: Job.shutterAngles)
    // With no -o, the job is only printed, and then writes a GIF.
    var ending: String? = "gif"
    if let path = arguments[.output] { ending = try? PathPattern(path).fileExtension }
    show.format = (arguments[.format] ?? ending).flatMap(FileFormat.init(named:))
    return show
  }

  private static func transition(named name: String) throws -> Transition {
    if let known = Transition.named.first(where: { $0.name.lowercased() == name.lowercased() }) {
      return known.value
    }
    if name.lowercased().hasSuffix(".glsl") || Path.exists(name) { return .shader(name) }
    let advice = Suggestion.advice(for: name, among: Option.transition.choices)
    throw UsageError("unknown transition \(Suggestion.quote(name))\(advice)")
  }
}
