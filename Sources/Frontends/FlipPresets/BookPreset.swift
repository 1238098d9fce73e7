import FlipEngine
import FlipProtocol
import FlipScene
import FlipWire
import Posix

/// What `flipd book` is asked for. It turns that into a job whose last frame leads back into its first.
package struct BookPreset: Sendable {
  /// So many pages show unless `--pages` says.
  private static let usualPages = 1...12
  /// The frame's longer side, in points. Small print needs more than a photo does, so even a GIF is not small.
  private static let longSide = (usually: 1280.0, compact: 960.0)
  private static let tableColor = Color("#e9e4da")
  /// In hundredths of the frame's shorter side.
  private static let shadow = (drop: 0.8, radius: 1.6)
  private static let shadowColor = Color(red: 0, green: 0, blue: 0, alpha: 90.0 / 255)

  package var book: Book
  /// The size, the times, the background, the sound and the format. It has no slides.
  private let request: ShowRequest

  package init(_ request: ShowRequest) {
    self.request = request
    let paths = request.operands.map(SlideListing.jobPath)
    book = Book(paths.count == 1 ? .path(paths[0]) : .faces(paths.map { path in Face { $0.image = path } }))
  }

  /// Has a worker measure the pages, which decide the frame's shape and the job's length.
  package func job(on engine: Engine) throws -> Slideshow.PresetJob {
    var book = book
    var show = request.show
    if case .faces(let files) = book.pages { book.pages = .faces(try pages(of: files, on: engine)) }
    book.range = book.range ?? Self.usualPages
    if case .faces(let pages) = book.pages, book.shownRange.lowerBound > pages.count {
      throw Problem(.badUsage, "--pages starts past the end, since there are \(pages.count) pages")
    }
    book.hold = show.hold ?? book.hold
    book.duration = show.duration ?? book.duration
    let (listed, recordings) = try measure(book, on: engine)
    let facts = BookFacts(of: listed, recordings: recordings)
    show.music = try SlideSurvey(engine: engine).music(of: Music.paths(of: request.audio))
    if let length = request.followsAudio ? show.music.seconds : show.length { try facts.fit(&book, to: length) }

    book.range = book.range?.clamped(to: 1...max(facts.pageCount, Self.usualPages.upperBound))
    let canvas = show.size ?? Self.canvas(shaped: facts.roomNeeded, isCompact: show.isCompact)
    func points(_ hundredths: Double) -> Double { (hundredths * canvas.min() / 100).rounded() }
    let layer = Layer { layer in
      layer.book = book
      // A GIF's one bit of transparency cannot hold a soft shadow.
      guard show.background?.alpha != 0 || show.format?.codec != .gif else { return }
      layer.shadow = Shadow(
        color: Self.shadowColor, offset: [0, points(Self.shadow.drop)], radius: points(Self.shadow.radius))
    }
    let job = show.job(size: canvas, seconds: facts.seconds(of: book), background: Self.tableColor, layer: layer)
    return (job, warnings(ofPageCount: facts.pageCount))
  }

  /// Several PDFs follow one another with all their pages.
  private func pages(of files: [Face], on engine: Engine) throws -> [Face] {
    if let folder = files.compactMap(\.image).first(where: SlideListing.isFolder) {
      throw Problem(
        .badUsage, "\(Problem.quote(path: folder)) is a folder", remedy: "give it alone, or name its pictures")
    }
    let recordings = try measure(Book(.faces(files)), on: engine).recordings
    return files.flatMap { file in
      let count = file.image.flatMap { recordings[Asset(.image, $0)]?.pageCount } ?? 1
      guard count > 1 else { return [file] }
      return (1...count).map { number in
        var page = file
        page.page = number
        return page
      }
    }
  }

  /// The book comes back with its folder listed.
  private func measure(_ book: Book, on engine: Engine) throws -> (book: Book, recordings: Recordings) {
    let draft = Job(size: .one) { $0.layers = [Layer { $0.book = book }] }
    let (listed, recordings) = try Preparer(engine: engine).measure(JobRequest(preset: draft, base: Path.current))
    return (listed.layers.first?.book ?? book, recordings)
  }

  /// Notes a finished output that lies among the pages, so that it is no page next time. Returns what to warn of.
  package func note(output path: String) -> [Diagnostic] {
    guard case .path(let pages) = book.pages, Path.canonical(pages) == Path.canonical(Path.split(path).folder) else {
      return []
    }
    return OutputNote.add(path)
  }

  /// Both sides are even, as a video needs.
  private static func canvas(shaped room: SIMD2<Double>, isCompact: Bool) -> SIMD2<Double> {
    let side = isCompact ? longSide.compact : longSide.usually
    return pointwiseMax(2 * (room / room.max() * side / 2).rounded(.toNearestOrAwayFromZero), [2, 2])
  }

  private func warnings(ofPageCount count: Int) -> [Diagnostic] {
    let shown = Self.usualPages.count
    guard book.range == nil, count > shown else { return [] }
    let message = "the book shows the first \(shown) of \(count) pages"
    return [.warning(.inputNotFullyUsed, message, remedy: "--pages 1-\(count) shows all")]
  }
}

extension BookFacts {
  /// Sets the hold so that the book plays for so many seconds. As in a slideshow, the turns get shorter before a hold gets
  /// shorter than they are.
  fileprivate func fit(_ book: inout Book, to length: Double) throws(Problem) {
    func seconds(hold: Double, duration: Double) -> Double {
      var timed = book
      timed.hold = hold
      timed.duration = duration
      return self.seconds(of: timed)
    }
    let holds = seconds(hold: 1, duration: 0)
    let turns = seconds(hold: 0, duration: 1)
    let duration = min(book.duration, length / (holds + turns))
    guard duration >= Book.shortestTurn else {
      throw Problem(
        .badUsage, "--length is too short for the book's pages", remedy: "give a longer one, or fewer --pages")
    }
    book.duration = Slideshow.tidy(duration)
    book.hold = Slideshow.tidy((length - turns * duration) / holds)
  }
}
