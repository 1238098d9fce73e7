/// A book over time: how far its leaves are turned, and what each page shows. `BookScene` places them.
final class BookTimeline: Sendable {
  /// How far the gutter reaches, as a share of a page's length from the spine.
  private static let gutterReach = 0.2
  /// Turns a book that is exactly edge-on by too little to see, so that its plane can hold a leaf that stands up.
  private static let nudge = Matrix4.rotation(about: .x, degrees: 1e-4) * .rotation(about: .y, degrees: 1e-4 / .pi)
  /// A viewer who rises by less than this over the book's plane lies in it, but for rounding.
  private static let edgeOnSlope = 1e-8
  private static let paper = SIMD4<Double>.one

  let layout: BookLayout
  private let play: BookPlay
  /// When the play starts on the job's clock.
  private let playStart: Double
  /// Nil for a book that plays by itself.
  private let turned: Track?
  private let gutter: Double
  private let enlargement: Double
  /// The file of a book that is no list, and the size of each of its pages in the range.
  private let document: (asset: Int, pageSizes: [SIMD2<Double>])?
  /// For each page of a list: its face, and whether the book decides how its image fits.
  private let faces: [(timeline: FaceTimeline, isFitted: Bool)]

  /// Nil for a layer that is no book. `asParent` gives the layer as a sublayer would see it at a time.
  init?(_ layer: Layer, _ schedule: [ScheduledAnimation], _ setting: Timeline.Setting, asParent: (Double) -> Parent) {
    guard let book = layer.book else { return nil }
    let layout = setting.layout(of: book)
    self.layout = layout
    play = BookPlay(book, layout)
    playStart = setting.offset
    gutter = book.gutter
    enlargement = setting.enlargement
    let start = book.turned ?? Double(layout.turns.lowerBound - layout.turnedOffset)
    turned =
      layer.playsBook
      ? nil : Track(Track.Rule(), own: [start, 0, 0, 0], schedule) { $0.book?.turned.map { [$0, 0, 0, 0] } }
    document = book.document.flatMap { asset in
      guard let image = setting.image(asset), let found = setting.recordings[asset] else { return nil }
      return (image.asset, found.pageSizes)
    }
    faces = zip(book.shownFaces.indices, layout.pages).map { index, page in
      let written = book.shownFaces[index]
      var face = written
      face.fit = written.fit ?? .contain
      let timeline = FaceTimeline(face, setting.at("/book/pages/\(index)")) { asParent($0).holding(page, of: layout) }
      return (timeline, written.fit == nil && !written.hasView)
    }
  }

  /// Fills the book's own layer, whose face is empty, with the parts of the book.
  func pose(in empty: PosedLayer, _ moment: LayerMoment, isDoubleSided: Bool) -> PosedNode? {
    var whole = empty
    let viewer = whole.matrix.viewer
    if abs(viewer.z) <= Self.edgeOnSlope * (abs(viewer.x) + abs(viewer.y)) { whole.matrix = whole.matrix * Self.nudge }
    guard case .face(var face) = empty.content, isDoubleSided || !moment.showsReverse,
      var scene = BookScene(of: self, positions(at: moment.time), in: whole, moment)
    else { return nil }
    // A plain shadow of the layer's rectangle would also lie where no page is.
    if empty.shadow?.isTraced == false { scene.shadow = exchange(&whole.shadow, with: nil) }
    face.sublayers = scene.parts
    whole.content = .face(face)
    whole.holdsSolid = true
    whole.activity.include(face)
    return .layer(whole)
  }

  /// What `turned` has come to, or would have to be. A leaf in the air counts by its share of the way.
  func turnedLeaves(at time: Double) -> Double {
    let positions = positions(at: time)
    let inAir = (positions.turnedCount..<positions.firstUnturned).reduce(0) { $0 + positions.progress(ofLeaf: $1) }
    return Double(positions.turnedCount - layout.turnedOffset) + inAir
  }

  private func positions(at time: Double) -> LeafPositions {
    guard let turned else { return play.positions(at: time - playStart) }
    let count = turned.value(at: time).x + Double(layout.turnedOffset)
    return LeafPositions(turned: min(max(Double(layout.turns.lowerBound), count), Double(layout.turns.upperBound)))
  }

  /// What one side of a leaf shows. `origin` is where that side lies in the spread while the book is open at it.
  func face(ofSide side: Int, at origin: SIMD2<Double>, _ moment: LayerMoment) -> PosedFace {
    let spread = moment.asParent.size
    var face = PosedFace(background: Self.paper, sublayers: [])
    if let page = layout.sides[side] {
      face = self.face(of: page, moment)
      if page.spansSpread { face = face.part(from: origin, of: spread) }
    }
    guard gutter > 0, !layout.isOutside(side: side) else { return face }
    let outward = layout.oriented([origin == .zero ? -1 : 1, 0])
    let spine = pointwiseMax(-outward, .zero)
    face.gutter = PosedGutter(start: spine, end: spine + outward * Self.gutterReach, darkness: gutter)
    return face
  }

  private func face(of page: BookLayout.Page, _ moment: LayerMoment) -> PosedFace {
    let parent = moment.asParent.holding(page, of: layout)
    var face = PosedFace(background: .zero, sublayers: [])
    if let document {
      let whole = Rect(origin: .zero, size: document.pageSizes[page.index])
      face.image = PosedImage(asset: document.asset, region: whole, source: whole, destination: whole)
      face.image?.pageIndex = page.index
      if parent.activity.hasStillStyle { face.image?.peak = PeakSize(pointsPerPixel: .one, enlargement: enlargement) }
      face.image?.fit(toPage: parent.size)
    } else if faces.indices.contains(page.index) {
      face = faces[page.index].timeline.pose(at: moment.time, as: parent)
      if faces[page.index].isFitted { face.image?.fit(toPage: parent.size) }
    }
    face.background += Self.paper * (1 - face.background.w)
    return face
  }
}

extension Parent {
  /// One of a book's pages, as its sublayers see it. This is the book's layer.
  fileprivate func holding(_ page: BookLayout.Page, of layout: BookLayout) -> Parent {
    var holder = Parent(size: layout.size(of: page, inSpread: size))
    holder.activity = activity
    return holder
  }
}

extension PosedImage {
  /// Shows all of the image in the middle of a page. One of nearly the page's shape is stretched to fill it.
  fileprivate mutating func fit(toPage size: SIMD2<Double>) {
    let whole = source.size * (size / source.size).min()
    let stretch = (size / whole).max()
    // The stretch fades out, so that it does not jump on a book whose size is animated.
    let leeway = BookLayout.likeness - 1
    let allowed = stretch <= BookLayout.likeness ? stretch : max(1, BookLayout.likeness - (stretch - 1 - leeway))
    let shown = allowed == stretch ? size : pointwiseMin(whole * allowed, size)
    peak?.pointsPerPixel *= shown / destination.size
    destination = Rect(origin: (size - shown) / 2, size: shown)
  }
}

extension PosedFace {
  /// The half of a face that spans a spread, as the face of the page that starts at `origin`.
  fileprivate func part(from origin: SIMD2<Double>, of spread: SIMD2<Double>) -> PosedFace {
    var half = self
    if gradient == nil, text == nil, sublayers.isEmpty {
      half.image?.destination.origin -= origin
      return half
    }
    var whole = PosedLayer(plain: self, size: spread, matrix: .translation(-origin))
    whole.activity.include(self)
    return PosedFace(background: background, sublayers: [.layer(whole)])
  }
}

extension PosedLayer {
  /// A layer that shows a face inside its rectangle, and has no other key.
  init(plain face: PosedFace, size: SIMD2<Double>, matrix: Matrix4) {
    self.init(
      matrix: matrix, size: size, opacity: 1, cornerRadius: 0, clips: !face.sublayers.isEmpty, content: .face(face),
      isAnimated: false)
  }
}
