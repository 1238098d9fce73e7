import Testing

@testable import FlipScene

private let upright = SIMD2<Double>(300, 400)
private let wide = SIMD2<Double>(600, 400)
private let square = SIMD2<Double>(400, 400)

/// A book of a document whose pages have been measured.
private struct Sample {
  var book = Book(.path("a.pdf"))
  let sizes: [SIMD2<Double>]

  init(_ sizes: [SIMD2<Double>], cover: Book.Cover = .hard, range: ClosedRange<Int>? = nil) {
    self.sizes = sizes
    book.cover = cover
    book.range = range
  }

  init(pages: Int, cover: Book.Cover = .hard, range: ClosedRange<Int>? = nil) {
    self.init(Array(repeating: upright, count: pages), cover: cover, range: range)
  }

  var recordings: Recordings {
    let shown = book.shownRange.clamped(to: 1...sizes.count).map { sizes[$0 - 1] }
    return book.document.map { [$0: Recording(pageSizes: shown, of: sizes.count)] } ?? [:]
  }

  var layout: BookLayout { BookLayout(book, recordings: recordings) }
  var play: BookPlay { BookPlay(book, layout) }
  var job: Job { Job(size: [800, 600]) { $0.layers = [Layer { $0.book = book }] } }

  /// The page numbers in view for each number of turned leaves, as in "-|1 2|3". A dash is no leaf, and 0 a blank page.
  var spreads: String {
    let layout = layout
    func name(ofSide side: Int) -> String {
      guard layout.sides.indices.contains(side) else { return "-" }
      return "\(layout.sides[side].map { $0.index + book.shownRange.lowerBound } ?? 0)"
    }
    return layout.turns.map { "\(name(ofSide: 2 * $0 - 1))|\(name(ofSide: 2 * $0))" }.joined(separator: " ")
  }

  /// The book's layer at each of some times.
  func poses(at times: [Double]) -> [PosedLayer] {
    let timeline = Timeline(job, imageSizes: [upright], recordings: recordings)
    return times.flatMap { timeline.pose(at: $0).nodes.flatMap(\.layers) }
  }

  /// Many times, from the start of the play to its end.
  var times: [Double] {
    let seconds = play.seconds
    return (0...400).map { seconds * Double($0) / 400 }
  }
}

@Suite struct BookLayoutTests {
  @Test(arguments: [
    (1, "-|1 0|-"), (2, "-|1 2|-"), (3, "-|1 2|3 0|-"), (4, "-|1 2|3 4|-"), (5, "-|1 2|3 4|5 0|-"),
  ])
  func aCoverLiesAlone(pages: Int, spreads: String) {
    for cover in [Book.Cover.hard, .soft] { #expect(Sample(pages: pages, cover: cover).spreads == spreads) }
  }

  @Test(arguments: [(1, "1|0"), (2, "1|2"), (5, "1|2 3|4 5|0")])
  func withNoCoverTheBookIsAlwaysOpen(pages: Int, spreads: String) {
    #expect(Sample(pages: pages, cover: .open).spreads == spreads)
  }

  @Test(arguments: [
    (1...4, "-|1 2|3 4|-"), (2...5, "2|3 4|5 0|-"), (3...6, "0|3 4|5 6|-"), (4...4, "4|-"), (7...99, "0|7 8|-"),
  ])
  func oddPagesKeepTheirSideInARange(range: ClosedRange<Int>, spreads: String) {
    #expect(Sample(pages: 8, range: range).spreads == spreads)
  }

  @Test func withNoCoverARangeStartsOnTheFirstSide() {
    #expect(Sample(pages: 8, cover: .open, range: 4...7).spreads == "4|5 6|7")
  }

  @Test(arguments: [1, 2, 3, 4, 5])
  func turnedCountsTheDocumentsLeavesInAnyRange(first: Int) {
    let layout = Sample(pages: 12, range: first...12).layout
    let page = layout.sides[2 * (3 + layout.turnedOffset)]
    #expect(page?.index == 7 - first)
  }

  @Test func aWidePageSpansASpread() {
    #expect(Sample([upright, wide, upright, upright]).spreads == "-|1 2|2 3|4 0|-")
    #expect(Sample([upright, upright, wide, upright]).spreads == "-|1 2|0 3|3 4|-")
    #expect(Sample([wide, upright, upright], cover: .open).spreads == "1|1 2|3")
  }

  @Test func aFrontCoverNeverSpans() { #expect(Sample([wide, upright, upright]).spreads == "-|1 2|3 0|-") }

  @Test func spreadsAfterACoverHaveTheCoversShape() {
    let sample = Sample([upright, wide, wide, wide, upright])
    #expect(sample.spreads == "-|1 2|2 3|3 4|4 5|-" && sample.layout.spreadShape ~= [1.5, 1])
  }

  @Test func theCommonestShapeWinsAndThenTheEarliest() {
    #expect(Sample([square, upright, upright]).layout.spreadShape ~= [1.5, 1])
    #expect(Sample([square, upright]).layout.spreadShape ~= [2, 1])
    #expect(Sample([square, upright, [301, 400]]).layout.spreadShape ~= [1.5, 1])
  }

  @Test func underATopBindingATallPageSpans() {
    var calendar = Sample([[400, 300], [400, 600], [400, 300]])
    calendar.book.binding = .top
    #expect(calendar.spreads == "-|1 2|2 3|-" && calendar.layout.spreadShape ~= [1, 1.5])
  }

  @Test func onlyTheDocumentsOwnEndsAreHard() {
    #expect(Sample(pages: 8).layout.hardLeaves == [0, 3])
    #expect(Sample(pages: 8, range: 1...6).layout.hardLeaves == [0])
    #expect(Sample(pages: 8, range: 4...99).layout.hardLeaves == [2])
    for cover in [Book.Cover.soft, .open] { #expect(Sample(pages: 8, cover: cover).layout.hardLeaves.isEmpty) }
  }

  @Test func aListOfPlainFacesHasTheShapeOfA4() {
    let layout = BookLayout(Book(.faces([Face(), Face(), Face()])), recordings: [:])
    #expect(layout.leafCount == 2 && layout.spreadShape ~= [Double(2).squareRoot(), 1])
  }

  @Test func aSpreadLiesOnWholePixelsUnlessItWouldLoseItsShape() {
    #expect(BookLayout.size(ofSpread: [1.5, 1], fitting: [1000, 401]) == [600, 400])
    #expect(BookLayout.size(ofSpread: [1.5, 1], fitting: [100, 6]) == [9, 6])
  }
}

@Suite struct BookPlayTests {
  @Test func itRestsAndTurnsToItsLastSpread() {
    var sample = Sample(pages: 5)
    (sample.book.hold, sample.book.duration, sample.book.close) = (2, 1, false)
    let play = sample.play
    #expect(play.seconds == 8)
    for (time, turned) in [(-1.0, 0), (0, 0), (2, 0), (3, 1), (5, 1), (6, 2), (8, 2), (1e9, 2)] {
      let positions = play.positions(at: time)
      #expect(positions.turnedCount == turned && positions.flights.isEmpty, "at \(time)")
    }
    #expect(play.positions(at: 5.5).flights.map(\.leaves) == [1..<2])
    #expect(play.positions(at: 5.5).progress(ofLeaf: 1) ~= 0.5)
  }

  @Test func oneSpreadOnlyRests() { #expect(Sample(pages: 1).play.seconds == 1.2) }

  @Test(arguments: [1, 2, 5, 12, 200], Book.Cover.allCases)
  func itEndsAsItStarts(pages: Int, cover: Book.Cover) {
    let sample = Sample(pages: pages, cover: cover)
    let last = sample.play.positions(at: sample.play.seconds)
    #expect(last.turnedCount == sample.layout.turns.lowerBound && last.flights.isEmpty)
  }

  @Test func aLongBookClosesAsFastAsAShortOne() {
    let riffles = [12, 200].map { pages in
      var open = Sample(pages: pages)
      open.book.close = false
      return Sample(pages: pages).play.seconds - open.play.seconds
    }
    #expect(riffles[0] ~= riffles[1])
  }

  @Test(arguments: [2, 5, 12, 40], [0, 1.2])
  func leavesKeepTheirOrderAndNeverJump(pages: Int, hold: Double) {
    var sample = Sample(pages: pages)
    sample.book.hold = hold
    let (play, leaves) = (sample.play, 0..<sample.layout.leafCount)
    let states = stride(from: 0, through: play.seconds + 0.1, by: 0.02).map { time in
      leaves.map(play.positions(at: time).progress)
    }
    #expect(states.allSatisfy { $0 == $0.sorted(by: >) })
    #expect(zip(states, states.dropFirst()).allSatisfy { zip($0, $1).allSatisfy { abs($0 - $1) < 0.05 } })
  }

  @Test func onlyABookThatPlaysMakesTheJobLonger() {
    var sample = Sample(pages: 6)
    #expect(sample.job.lastAnimationEnd(with: sample.recordings) == Seconds(sample.play.seconds))
    sample.book.turned = 1
    #expect(sample.job.lastAnimationEnd(with: sample.recordings) == Seconds(0))
  }
}

@Suite struct BookSceneTests {
  @Test(arguments: Book.Binding.allCases, Book.Cover.allCases)
  func aLeafNeverDipsBelowTheStacks(binding: Book.Binding, cover: Book.Cover) {
    for shape in [upright, wide, [100, 400]] {
      var sample = Sample(Array(repeating: shape, count: 12), cover: cover)
      (sample.book.binding, sample.book.hold) = (binding, 0)
      let parts = sample.poses(at: sample.times).flatMap { $0.face?.sublayers.flatMap(\.layers) ?? [] }
      let heights = parts.compactMap(\.bend).flatMap(Self.heights)
      #expect(heights.allSatisfy { $0 > -1e-6 }, "pages of \(shape) reach \(heights.min() ?? 0)")
      #expect(heights.contains { $0 > 10 })
    }
  }

  @Test(arguments: [0.0, 1, 3, 99])
  func nothingBendsAtAWholeTurn(turned: Double) throws {
    var sample = Sample(pages: 8, cover: .soft)
    sample.book.turned = turned
    let parts = try #require(sample.poses(at: [0]).first?.face).sublayers.flatMap(\.layers)
    #expect(!parts.isEmpty && parts.allSatisfy { $0.bend == nil })
  }

  /// Over the top pages, for a grid of points on a leaf.
  private static func heights(of bend: PosedBend) -> [Double] {
    let side = bend.sides[0]
    let shares = [0, 0.25, 0.5, 0.75, 1]
    return shares.flatMap { x in
      shares.map { y in
        let onSheet = side.toSheet * SIMD4(lowHalf: side.layer.size * SIMD2(x, y), highHalf: [0, 1])
        return bend.cylinder.place(of: onSheet.lowHalf).z
      }
    }
  }
}
