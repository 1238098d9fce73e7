import FlipJSON
import FlipPresets
import FlipProtocol
import FlipScene
import Posix

extension Option {
  static let showSize = Option("size", "WxH", help: "The frame's size. Default: one that suits the images.")
  static let thickness = Option("thickness", "POINTS", help: "Of the card, whose edge shows as it turns.")
  static let gloss = Option("gloss", "G", help: "From 0 to 1: a band of light that sweeps across the card.")
  static let foil = Option(
    "foil", "F", implied: Foil().amount, help: "From 0 to 1: bands of colour that move as the card turns.")
  static let reflection = Option(
    "reflection", "R", implied: Reflection().opacity, help: "From 0 to 1: the opacity of a mirror image under the card."
  )
  static let motionBlur = Option("motion-blur", "DEGREES", help: "The shutter's angle, from 0 to 360. Film uses 180.")
  static let printJob = Option("print-job", help: "Prints the job, and renders nothing.")
  static let captions = Option(
    "captions", "FILE",
    help: "A table with the column file, and any of caption, hold, views, transition, trim and rate.")
  static let skipBroken = Option(
    "skip-broken", help: "Leaves out a picture or a clip that cannot be read, and goes on.")
  fileprivate static let duration = Option("duration", "SECONDS", help: "Of one transition.")
  fileprivate static let hold = Option("hold", "SECONDS", help: "On each picture, between transitions.")
  static let length = Option(
    "length", "SECONDS", help: "Of the whole show, or audio for as long as the sound. It sets the hold.")
  fileprivate static let transition = Option(
    "transition", "NAME", choices: Transition.named.map(\.name),
    help: "flipFromLeft, pushFromTop, cubeFromRight and so on, crossDissolve, curlUp, curlDown, or a .glsl file. "
      + "A list with commas is gone through in turn.")
  static let background = Option("background", "COLOR", help: "Such as white, '#14532d' or transparent.")
  fileprivate static let sort = Option(
    "sort", "ORDER", choices: ShowRequest.Order.allCases.map(\.rawValue),
    help: "name, with 2 before 10, or date, by when each was taken. Default: folders by name, files as given.")
  fileprivate static let fit = Option(
    "fit", "FIT", choices: Slideshow.Fit.allCases.map(\.rawValue),
    help: "auto, the default, goes by each slide's shape and faces. Or cover, contain or blur.")
  fileprivate static let focus = Option(
    "focus", "FOCUS", choices: ShowRequest.Focus.allCases.map(\.rawValue),
    help: "auto, the default, keeps faces, or what draws the eye, in view. Or center.")
  static let audio = Option(
    "audio", "FILE", help: "Music for an mp4 or a webm: a song or a folder of them. May be repeated.")
  fileprivate static let bpm = Option(
    "bpm", "N", help: "The music's beats a minute. Each change moves to the nearest beat.")
  fileprivate static let beatOffset = Option("beat-offset", "SECONDS", help: "When the first beat falls. Default: 0.")
  fileprivate static let font = Option("font", "FONT", help: "Of captions and cards: a family's name or a font's file.")
  fileprivate static let textColor = Option("text-color", "COLOR", help: "Of captions and cards. Default: white.")
  fileprivate static let title = Option(
    "title", "TEXT", help: "A card at the start. A line break gives a smaller second line.")
  fileprivate static let end = Option("end", "TEXT", help: "A card at the end, likewise.")
  fileprivate static let logo = Option(
    "logo", "FILE", help: "A picture in a corner throughout, and large on the end card.")
  fileprivate static let loop = Option(
    "loop", help: "The last slide leads back to the first, also with --title, --end or --audio.")
  fileprivate static let noLoop = Option("no-loop", help: "The last slide fades to the background.")
  fileprivate static let zoom = Option("zoom", "N", help: "How far a move closes in. 1 is none. Default: about 1.1.")
  fileprivate static let noSweep = Option(
    "no-sweep", help: "Shows a slide of a very different shape whole, and does not sweep it.")

  /// The options that only `pan` has.
  static let direction: [Option] = [.title, .end, .logo, .loop, .noLoop, .zoom, .noSweep]

  /// The options of a slideshow, with those of its style.
  static func show(with own: [Option] = []) -> [Option] {
    let timing: [Option] = [.duration, .hold, .length, .transition, .bpm, .beatOffset]
    let slides: [Option] = [.sort, .skipBroken, .fit, .focus, .captions] + table + [.font, .textColor, .audio]
    return overrides + [.showSize] + timing + slides + [.background] + own + [.printJob, .preview] + page + engine
  }
}

/// The flags of `flip`, `pan` and `book` are checked before any file is read.
extension ShowRequest {
  private static let frameRates = 0.01...1000
  private static let thicknesses = 0.0...1000
  private static let lengths = 0.001...1e9
  private static let tempos = 1.0...1000

  init(_ arguments: Arguments) throws {
    self.init(operands: arguments.operands)
    order = try arguments.value(.sort, "name or date") { Order(rawValue: $0.lowercased()) }
    let fit = try arguments.value(.fit, "auto, cover, contain or blur") { Slideshow.Fit(rawValue: $0.lowercased()) }
    let focus = try arguments.value(.focus, "auto or center") {
      $0 == "centre" ? .center : Focus(rawValue: $0.lowercased())
    }
    show.fit = fit ?? .auto
    self.focus = focus ?? .auto
    captionOptions = try arguments.tableOptions(for: .captions)
    followsAudio = arguments[.length]?.lowercased() == "audio"
    captions = arguments[.captions]
    skipsBroken = arguments.has(.skipBroken)
    let pattern = Path.isStandardOutput(arguments[.output]) ? nil : arguments[.output].flatMap { try? PathPattern($0) }
    outputFile = pattern?.isNumbered == false ? pattern?.path(number: 0) : nil
    if followsAudio, !arguments.has(.audio) {
      throw Problem(.badUsage, "--length audio needs a sound", remedy: "give one with --audio")
    }
    if arguments.has(.length), arguments.has(.hold) {
      throw Problem(.badUsage, "--length sets the hold", remedy: "keep it or --hold")
    }
    if arguments.all(.captions).count > 1 {
      throw Problem(.badUsage, "--captions takes one table", remedy: "put all rows in it")
    }
    try readTiming(arguments)
    try readLooks(arguments)
  }

  /// The flags that only `pan` has.
  mutating func readDirection(_ arguments: Arguments) throws {
    pans = true
    show.title = arguments[.title]
    show.ending = arguments[.end]
    show.logo = arguments[.logo].map(SlideListing.jobPath)
    show.loops = arguments.has(.loop) || ![.noLoop, .title, .end, .audio].contains(where: arguments.has)
    show.zoom = try arguments.number(.zoom, in: Face.View.zooms)
    show.sweeps = !arguments.has(.noSweep)
  }

  private mutating func readTiming(_ arguments: Arguments) throws {
    show.fps = try arguments.number(.fps, in: Self.frameRates)
    show.duration = try arguments.seconds(.duration)
    show.hold = try arguments.seconds(.hold)
    audio = arguments.all(.audio)
    let offset = try arguments.seconds(.beatOffset)
    show.beat = try arguments.number(.bpm, in: Self.tempos).map { Beat(perMinute: $0, offset: offset ?? 0) }
    if offset != nil, show.beat == nil {
      throw Problem(.badUsage, "--beat-offset needs a beat", remedy: "give the music's tempo with --bpm")
    }
    guard !followsAudio else { return }
    show.length = try arguments.value(.length, "audio, or a time above 0, such as 45, 90s or 2.5m") { text in
      Quantity.read(text, units: Quantity.time).flatMap { Self.lengths.contains($0) ? $0 : nil }
    }
  }

  private mutating func readLooks(_ arguments: Arguments) throws {
    show.size = try arguments.canvasSize()
    func color(_ option: Option) throws -> Color? {
      try arguments.value(option, "a colour, such as white or '#14532d'") { Color($0) ?? Color("#" + $0) }
    }
    show.background = try color(.background)
    show.lettering.color = try color(.textColor) ?? show.lettering.color
    show.lettering.font = arguments[.font]
    show.transitions = try arguments[.transition].map(Self.transitions) ?? []
    show.thickness = try arguments.number(.thickness, in: Self.thicknesses)
    show.gloss = try arguments.number(.gloss, in: 0...1)
    show.foil = try arguments.number(.foil, in: 0...1).map { Foil(amount: $0) }
    show.reflection = try arguments.number(.reflection, in: 0...1).map { Reflection(opacity: $0) }
    show.motionBlur = try arguments.number(.motionBlur, in: Job.shutterAngles)
    let ending = try? PathPattern(arguments[.output] ?? standardPath).fileExtension
    show.format = (arguments[.format] ?? ending).flatMap(FileFormat.init(named:))
  }

  private static func transitions(in list: String) throws -> [Transition] {
    // A shader's name may have a comma in it.
    guard list.contains(","), !Path.exists(list) else { return [try Transition(typed: list)] }
    let names = list.split(separator: ",").map { String($0).trimmed }.filter { !$0.isEmpty }
    return try (names.isEmpty ? [list] : names).map(Transition.init(typed:))
  }
}
