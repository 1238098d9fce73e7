import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Turns the files that a command line names into a show's slides.
struct ShowLoader {
  /// So many of the files that are no slides are named, and of those that are broken.
  private static let mostOthersNamed = 3
  private static let mostBrokenNamed = 100
  private static let nanosecondsASecond = 1e9

  private let arguments: Arguments
  private let request: ShowRequest
  private let listing: SlideListing
  private let captions: CaptionTable?
  /// What to tell the user, also when loading has failed.
  private(set) var warnings: [String]

  /// Reads the folders and the captions, which needs no worker.
  init(_ request: ShowRequest, _ arguments: Arguments) throws {
    self.arguments = arguments
    self.request = request
    captions = try arguments[.captions].map { try CaptionTable(at: $0, encoding: request.encoding) }
    listing = try SlideListing(
      of: arguments.operands, ownInputs: [arguments[.captions], request.show.audio].compactMap { $0 },
      output: request.outputFile)
    warnings = listing.warnings
  }

  /// Notes the finished output, if it lies among the slides. Returns what to warn of.
  func noteOutput() -> [String] {
    guard let path = listing.outputToNote else { return [] }
    do {
      try OutputNote.add(path)
      return []
    } catch {
      return [
        "\(Problem.quote(path: path)) cannot be noted as an output, so the next run takes it for a slide: \(error)"
      ]
    }
  }

  /// Whether pictures are read to their end. A job of named files can be printed from their headers alone.
  var decodesPictures: Bool {
    listing.hasFolder || request.focus == .auto || arguments.has(.skipBroken) || !arguments.has(.printJob)
  }

  /// Throws for a file that cannot be read, and when there are fewer than `leastSlides`.
  mutating func load(on engine: Engine, leastSlides: Int) throws -> Slideshow {
    var show = request.show
    show.fit = request.fit ?? (listing.hasFolder ? .auto : .cover)
    var survey = SlideSurvey(engine: engine)
    survey.isThorough = decodesPictures
    survey.playsAnimations = listing.hasFolder
    survey.wantsSubjects = request.focus.map { $0 == .auto } ?? listing.hasFolder
    survey.wantsTimes = request.order == .date
    if let audio = show.audio {
      let seconds = try survey.length(ofSound: audio)
      if request.followsAudio { show.length = seconds }
    }
    let findings = try survey.examine(listing.entries)
    warn(ofOthers: (listing.others + findings.others).sortedNaturally { $0 })
    try settle(broken: findings.broken.map(\.problem))
    try checkCount(findings.slides.count, least: leastSlides)
    show.slides = sorted(findings.slides)
    warnings += captions?.apply(to: &show.slides, leftOut: findings.broken.map(\.path)) ?? []
    return show
  }

  private mutating func warn(ofOthers paths: [String]) {
    guard !paths.isEmpty else { return }
    let names = paths.prefix(Self.mostOthersNamed).map { Suggestion.quote(Path.split($0).name) }
    let list = (names + (paths.count > names.count ? ["…"] : [])).joined(separator: ", ")
    warnings.append("passed over \(Terminal.count(paths.count, "file")) that flipd cannot show as a slide: \(list)")
  }

  private mutating func settle(broken problems: [Problem]) throws {
    guard let first = problems.first else { return }
    guard arguments.has(.skipBroken) else {
      var details = problems.prefix(Self.mostBrokenNamed).map(\.detail)
      if listing.hasFolder { details.append("--skip-broken leaves out what cannot be read") }
      throw Problem(
        first.code, entries: details.map { Problem.Entry(detail: $0, pointer: nil, line: nil, column: nil) })
    }
    warnings += problems.map { "left out: \($0.detail)" }
  }

  private func checkCount(_ count: Int, least: Int) throws {
    guard count < least else { return }
    let places = arguments.operands.map(Problem.quote(path:)).joined(separator: ", ")
    if count > 0 { throw Problem(.badInput, "a flip needs two pictures or clips, and there is only one in \(places)") }
    let advice = listing.hasFolder ? "; subfolders are passed over, so name them too" : ""
    throw Problem(.badInput, "there are no pictures or clips to show in \(places)\(advice)")
  }

  private func sorted(_ slides: [Slideshow.Slide]) -> [Slideshow.Slide] {
    switch request.order {
    case nil: slides
    case .name: slides.sortedNaturally(by: \.path)
    case .date: slides.sortedByDate { Double((try? FileStatus(path: $0))?.modified ?? 0) / Self.nanosecondsASecond }
    }
  }
}
