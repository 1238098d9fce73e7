import FlipJSON
import FlipPresets
import FlipProtocol
import FlipScene
import Posix

extension Option {
  static let showSize = Option("size", "WxH", help: "The frame's size. Default: one that suits the images.")
  static let thickness = Option("thickness", "POINTS", help: "Of the card, whose edge shows as it turns.")
  static let gloss = Option("gloss", "G", help: "From 0 to 1: a band of light that sweeps across the card.")
  static let motionBlur = Option("motion-blur", "DEGREES", help: "The shutter's angle, from 0 to 360. Film uses 180.")
  static let printJob = Option("print-job", help: "Prints the job, and renders nothing.")
  static let captions = Option("captions", "FILE", help: "A table with the columns file and caption, and perhaps hold.")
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
    help: "auto, the default, is blur where cover would cut over a third. Or cover, contain or blur.")
  fileprivate static let focus = Option(
    "focus", "FOCUS", choices: ShowRequest.Focus.allCases.map(\.rawValue),
    help: "auto, the default, keeps what draws the eye in view. Or center.")
  static let audio = Option(
    "audio", "FILE", help: "Music for an mp4 or a webm. It repeats if it is short, and fades out at the end.")

  /// The options of a slideshow, with those of its style.
  static func show(with own: [Option] = []) -> [Option] {
    let timing: [Option] = [.duration, .hold, .length, .transition]
    let slides: [Option] = [.sort, .skipBroken, .fit, .focus, .captions] + table + [.audio]
    return overrides + [.showSize] + timing + slides + [.background] + own + [.printJob] + engine
  }
}

/// The flags of `flip`, `pan` and `book` are checked before any file is read.
extension ShowRequest {
  private static let frameRates = 0.01...1000
  private static let thicknesses = 0.0...1000
  private static let lengths = 0.001...1e9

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
    if arguments.all(.audio).count > 1 {
      throw Problem(
        .badUsage, "--audio takes one sound", remedy: "for more, use --print-job and add them to the job's \"audio\"")
    }
    if arguments.all(.captions).count > 1 {
      throw Problem(.badUsage, "--captions takes one table", remedy: "put all rows in it")
    }
    try readTiming(arguments)
    try readLooks(arguments)
  }

  private mutating func readTiming(_ arguments: Arguments) throws {
    show.fps = try arguments.number(.fps, in: Self.frameRates)
    show.duration = try arguments.seconds(.duration)
    show.hold = try arguments.seconds(.hold)
    show.audio = arguments[.audio].map(SlideListing.jobPath)
    guard !followsAudio else { return }
    show.length = try arguments.value(.length, "audio, or a time above 0, such as 45, 90s or 2.5m") { text in
      Quantity.read(text, units: Quantity.time).flatMap { Self.lengths.contains($0) ? $0 : nil }
    }
  }

  private mutating func readLooks(_ arguments: Arguments) throws {
    show.size = try arguments.canvasSize()
    show.background = try arguments.value(.background, "a colour, such as white or '#14532d'") {
      Color($0) ?? Color("#" + $0)
    }
    show.transitions = try arguments[.transition].map(Self.transitions) ?? []
    show.thickness = try arguments.number(.thickness, in: Self.thicknesses)
    show.gloss = try arguments.number(.gloss, in: 0...1)
    show.motionBlur = try arguments.number(.motionBlur, in: Job.shutterAngles)
    let ending = try? PathPattern(arguments[.output] ?? standardPath).fileExtension
    show.format = (arguments[.format] ?? ending).flatMap(FileFormat.init(named:))
  }

  private static func transitions(in list: String) throws -> [Transition] {
    // A shader's name may have a comma in it.
    guard list.contains(","), !Path.exists(list) else { return [try transition(named: list)] }
    let names = list.split(separator: ",").map { String($0).trimmed }.filter { !$0.isEmpty }
    return try (names.isEmpty ? [list] : names).map(transition)
  }

  private static func transition(named name: String) throws -> Transition {
    if let known = Transition.named.first(where: { $0.name.lowercased() == name.lowercased() }) {
      return known.value
    }
    if name.lowercased().hasSuffix(".glsl") || Path.exists(name) { return .shader(name) }
    let advice = Suggestion.advice(for: name, among: Option.transition.choices)
    throw Problem(.badUsage, "unknown transition \(Suggestion.quote(name))\(advice)")
  }
}
