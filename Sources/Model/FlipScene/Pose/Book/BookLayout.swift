/// Which page lies on which side of which leaf. It follows from a book and the sizes of its pages.
///
/// The leaves are counted from the first that shows. A book that is open from the start gets a leaf before its first
/// spread, which is never turned back.
struct BookLayout: Sendable {
  struct Page: Sendable {
    /// Its place among the pages in the range, from 0.
    let index: Int
    /// Whether it lies across a whole spread, and so on two leaves.
    let spansSpread: Bool
  }

  /// Shapes whose proportions differ by less than this factor count as one.
  static let likeness = 1.04
  /// For a book none of whose pages has a picture: that of A4.
  private static let usualAspect = 0.5.squareRoot()
  /// A leaf that rises comes nearer, and so looks taller than the book.
  private static let sharesOfParent = (acrossSpine: 0.9, alongSpine: 0.82)

  let binding: Book.Binding
  /// Every page in the range.
  private(set) var pages: [Page] = []
  /// The front and then the back of each leaf. Nil is blank.
  private(set) var sides: [Page?] = []
  /// How many leaves can lie turned.
  let turns: ClosedRange<Int>
  /// With so many turned, the last page is in view.
  let lastSpread: Int
  /// Added to a job's `turned`, this gives a number of these leaves.
  let turnedOffset: Int
  private(set) var hardLeaves: Set<Int> = []
  /// A page's length from the spine to its outer edge, over its length along the spine.
  private let aspect: Double

  /// Pages that are not among the `recordings` yet count as having the usual shape, and a document as having one.
  init(_ book: Book, recordings: Recordings) {
    let (sizes, reachesEnd) = book.pageSizes(in: recordings)
    let aspects = sizes.map { $0.map { book.binding == .top ? $0.y / $0.x : $0.x / $0.y } }
    let firstPage = book.shownRange.lowerBound
    let hasCover = book.cover != .open
    let startsClosed = hasCover && firstPage == 1
    binding = book.binding
    aspect = Self.commonAspect(among: aspects.compactMap { $0 }, isTop: binding == .top)

    if !startsClosed { sides.append(nil) }
    // With a cover, an odd page is always on the front of its leaf.
    if hasCover, !startsClosed, !firstPage.isMultiple(of: 2) { sides.append(nil) }
    for (index, own) in aspects.enumerated() {
      let isFrontCover = sides.isEmpty
      let page = Page(index: index, spansSpread: !isFrontCover && Self.areAlike(own ?? aspect, 2 * aspect))
      if page.spansSpread, sides.count.isMultiple(of: 2) { sides.append(nil) }
      sides += page.spansSpread ? [page, page] : [page]
      pages.append(page)
    }
    lastSpread = sides.count / 2
    let leafCount = hasCover ? (sides.count + 1) / 2 : lastSpread + 1
    sides += Array(repeating: nil, count: 2 * leafCount - sides.count)

    turns = (startsClosed ? 0 : 1)...(hasCover ? leafCount : lastSpread)
    turnedOffset = turns.lowerBound - (hasCover ? firstPage / 2 : 0)
    if book.cover == .hard, startsClosed { hardLeaves.insert(0) }
    if book.cover == .hard, reachesEnd { hardLeaves.insert(leafCount - 1) }
  }

  var leafCount: Int { sides.count / 2 }

  /// Whether a side is the outside of the book, and so has no gutter.
  func isOutside(side: Int) -> Bool { side == 0 || side == sides.count - 1 }

  /// The proportions of the open spread.
  var spreadShape: SIMD2<Double> { oriented([2 * aspect, 1]) }

  /// What the spread fills of its parent when the layer has no `size`.
  var shareOfParent: SIMD2<Double> { oriented([Self.sharesOfParent.acrossSpine, Self.sharesOfParent.alongSpine]) }

  /// Turns lengths across the spine and along it into a width and a height, and the other way round.
  func oriented(_ lengths: SIMD2<Double>) -> SIMD2<Double> { binding == .top ? [lengths.y, lengths.x] : lengths }

  /// The size of a page's face.
  func size(of page: Page?, inSpread spread: SIMD2<Double>) -> SIMD2<Double> {
    page?.spansSpread == true ? spread : spread * oriented([0.5, 1])
  }

  /// The largest spread of a shape in some room. Its sides are multiples of four points, so that the pages of a book in
  /// the middle lie on whole pixels, whether it is open or closed.
  static func size(ofSpread shape: SIMD2<Double>, fitting room: SIMD2<Double>) -> SIMD2<Double> {
    let step = 4.0
    let exact = shape * (room / shape).min()
    let rounded = (exact / step).rounded(.toNearestOrEven) * step
    // A small book would lose its shape.
    let keepsShape = rounded.min() > 0 && areAlike(rounded.x / rounded.y, shape.x / shape.y)
    return keepsShape ? rounded : exact
  }

  private static func areAlike(_ first: Double, _ second: Double) -> Bool {
    max(first / second, second / first) < likeness
  }

  /// The shape that most pages have. Where those are spreads after a cover of half their width, it is the cover's.
  private static func commonAspect(among aspects: [Double], isTop: Bool) -> Double {
    guard let first = aspects.first else { return isTop ? 1 / usualAspect : usualAspect }
    let sorted = aspects.sorted()
    func votes(for aspect: Double) -> Int {
      sorted.prefixCount { $0 < aspect * likeness } - sorted.prefixCount { $0 <= aspect / likeness }
    }
    // Of shapes that are equally common, the earliest wins.
    let common = aspects.reduce(first) { votes(for: $1) > votes(for: $0) ? $1 : $0 }
    return areAlike(2 * first, common) ? first : common
  }
}

extension Book {
  /// The size of each page in the range, which is nil for one with no picture, and whether the last is the book's last.
  fileprivate func pageSizes(in recordings: Recordings) -> (sizes: [SIMD2<Double>?], reachesEnd: Bool) {
    guard case .faces(let all) = pages else {
      guard let found = document.flatMap({ recordings[$0] }) else { return ([nil], true) }
      return (found.pageSizes, found.pageCount <= shownRange.upperBound)
    }
    let sizes = shownFaces.map { face in
      face.imageAsset.flatMap { recordings[$0]?.pageSizes.first }.map { $0 * (face.crop?.size ?? .one) }
    }
    return (sizes.isEmpty ? [nil] : sizes, all.count <= shownRange.upperBound)
  }
}
