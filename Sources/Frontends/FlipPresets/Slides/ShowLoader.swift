import FlipEngine
import FlipJSON
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// Turns the files that a command line names into a show's slides.
package struct ShowLoader {
  /// A warning that counts files names so many of them, and an error so many of those that are broken.
  private static let mostCountedNamed = 3
  private static let mostBrokenNamed = 100
  private static let nanosecondsASecond = 1e9
  private static let repeats = "that would repeat a photo, as its moving part or its unedited original"

  private let request: ShowRequest
  private let listing: SlideListing
  private let captions: CaptionTable?
  private let songs: [String]
  private let sidecars = SidecarCache()
  /// What to tell the user, also when loading has failed.
  package private(set) var warnings: [Diagnostic]

  /// Reads the folders and the captions, which needs no worker.
  package init(_ request: ShowRequest) throws {
    self.request = request
    captions = try request.captions.map { try CaptionTable(at: $0, options: request.captionOptions) }
    songs = try Music.paths(of: request.audio)
    let ownInputs = songs + [request.captions, request.show.logo, request.show.lettering.font].compactMap { $0 }
    listing = try SlideListing(of: request.operands, ownInputs: ownInputs, output: request.outputFile)
    warnings = listing.warnings
  }

  /// Notes the finished output, if it lies among the slides. Returns what to warn of.
  package func noteOutput() -> [Diagnostic] { listing.outputToNote.map(OutputNote.add) ?? [] }

  /// Throws for a file that cannot be read, and when there are fewer than `leastSlides`.
  package mutating func load(on engine: Engine, leastSlides: Int) throws -> Slideshow {
    var show = request.show
    let survey = SlideSurvey(engine: engine, wantsSubjects: request.focus == .auto, searched: searchedForFaces)
    show.music = try survey.music(of: songs)
    if request.followsAudio { show.length = show.music.seconds }
    if let logo = show.logo { _ = try survey.info(of: logo, as: .image) }
    let findings = try survey.examine(listing.entries)
    warn(of: (listing.others + findings.others).sortedNaturally { $0 }) {
      "passed over \($0) that flipd cannot show as a slide"
    }
    try settle(broken: findings.broken.map(\.problem))
    // A file that is passed over below may still be the one that has a caption, or that knows the time zone.
    var slides = findings.slides
    let captionWarnings = captions?.apply(to: &slides, leftOut: findings.broken.map(\.path)) ?? []
    if request.order == .date { date(&slides) }
    slides = withoutDuplicates(slides)
    try checkCount(slides.count, least: leastSlides)
    show.slides = sorted(slides)
    warnings += captionWarnings
    warnings += try show.slides.flatMap { try $0.checkDirection(pans: request.pans) }
    if let first = show.slides.first?.direction, first.transition != nil, !show.loops, show.title == nil {
      let message = "no transition leads to the first slide, so this one is passed over"
      warnings.append(Diagnostic(.inputNotFullyUsed, message, origin: first.origin ?? .init()).asWarning)
    }
    return show
  }

  /// The detector takes time, so it is not run where no face could be cut.
  private var searchedForFaces: Set<String> {
    guard request.pans else { return [] }
    let paths = listing.entries.map(\.path)
    let mayCut = request.focus == .auto && [.auto, .cover].contains(request.show.fit)
    let asked = captions?.mentionsFaces == true
    return mayCut || asked ? Set(paths) : []
  }

  /// `words` gets the count, as in "2 files". The first few names follow them.
  private mutating func warn(of paths: [String], words: (String) -> String) {
    guard !paths.isEmpty else { return }
    let names = paths.prefix(Self.mostCountedNamed).map { Suggestion.quote(Path.split($0).name) }
    let list = (names + (paths.count > names.count ? ["…"] : [])).joined(separator: ", ")
    warnings.append(.warning(.inputNotFullyUsed, "\(words(Quantity.spell(paths.count, "file"))): \(list)"))
  }

  private func date(_ slides: inout [Slideshow.Slide]) {
    for (index, slide) in slides.enumerated() {
      slides[index].taken = TimeTaken(of: slide, sidecar: sidecars.instant(of: slide.path))
    }
    slides.fillInZones()
  }

  /// A file that is named always shows.
  private mutating func withoutDuplicates(_ slides: [Slideshow.Slide]) -> [Slideshow.Slide] {
    let namedIndices = slides.indices.filter { slides[$0].isNamed }
    let hasSidecar = { [sidecars] in sidecars.instant(of: $0) != nil }
    let named = DuplicateSlides(among: slides, at: namedIndices, hasSidecar: hasSidecar).indices
    // The versions of one photo alone, such as before and after, were named on purpose and not by a wildcard.
    if namedIndices.count - named.count > 1 {
      warn(of: named.map { slides[$0].path }) {
        "name the folder in place of its files to pass over \($0) \(Self.repeats)"
      }
    }
    let found = DuplicateSlides(
      among: slides, at: slides.indices.filter { !slides[$0].isNamed }, hasSidecar: hasSidecar)
    warn(of: found.indices.map { slides[$0].path }) { "passed over \($0) \(Self.repeats)" }
    return found.removed(from: slides)
  }

  private mutating func settle(broken problems: [Problem]) throws {
    guard let first = problems.first else { return }
    if request.skipsBroken {
      warnings += problems.map { .warning($0.code, "left out: \($0.detail)") }
      return
    }
    let hint = Diagnostic(first.code, "--skip-broken leaves out what cannot be read")
    try Problem.check(problems.prefix(Self.mostBrokenNamed).map(\.first) + (listing.entries.count > 1 ? [hint] : []))
  }

  private func checkCount(_ count: Int, least: Int) throws {
    guard count < least else { return }
    let places = request.operands.map(Problem.quote(path:)).joined(separator: ", ")
    if count > 0 { throw Problem(.badInput, "a flip needs two pictures or clips, and there is only one in \(places)") }
    let advice = listing.hasFolder ? "; subfolders are passed over, so name them too" : ""
    throw Problem(.badInput, "there are no pictures or clips to show in \(places)\(advice)")
  }

  private mutating func sorted(_ slides: [Slideshow.Slide]) -> [Slideshow.Slide] {
    switch request.order {
    case nil: return slides
    case .name: return slides.sortedByName()
    case .date:
      warn(of: slides.filter { $0.taken == nil }.map(\.path)) {
        "found no date for \($0), and went by the time of the last change"
      }
      return slides.sortedByDate { Double((try? FileStatus(path: $0))?.modified ?? 0) / Self.nanosecondsASecond }
    }
  }
}
