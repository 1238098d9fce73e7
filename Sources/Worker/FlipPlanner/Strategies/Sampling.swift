import FlipPixels

/// What a fill samples, and where.
struct Sampling {
  enum Source {
    case nothing
    case picture(any Picture)
    case painting(Painting)
  }

  var source = Source.nothing
  var map = ScreenToSource()
  var window = SourceWindow(start: .origin, end: .origin)
  /// Whether the source is in the screen's own pixels, and is to be taken as it lies.
  var isScreen = false

  /// Whether it has the screen's columns as its rows.
  var isTransposed: Bool { isScreen && map == .transposition }
  var picture: (any Picture)? { if case .picture(let picture) = source { picture } else { nil } }

  /// Whether pixels are taken as they are, so that it does not matter how the fill is cut. A vector picture never is:
  /// it is sampled from a finer level.
  var isCopy: Bool { isScreen || (map.isWholeShift && picture?.isVector != true) }

  /// Nil for a source that is not a picture, and so has no prefiltered levels.
  var filterRules: FootprintFilter.Rules? {
    picture.map { FootprintFilter.Rules(extent: window.size, isVector: $0.isVector, hasPerspective: !map.isAffine) }
  }
}

extension Sampling {
  /// A group has nothing to sample until it has been painted.
  init(_ source: Fill.Source, in shape: Shape) {
    switch source {
    case .none, .group: self.init()
    case .picture(let reference, let toPicture): self.init(.picture(reference.picture), toSource: toPicture, in: shape)
    case .painting(let painting, let toPainting): self.init(.painting(painting), toSource: toPainting, in: shape)
    case .backdrop(let painting, _): self.init(screen: painting)
    }
  }

  /// For a painting in the screen's own pixels, perhaps with columns for rows.
  init(screen painting: Painting, isTransposed: Bool = false) {
    let everything = SourceWindow(start: .origin, end: Point(SIMD2(repeating: Double(Int.farAway))))
    self.init(
      source: .painting(painting), map: isTransposed ? .transposition : Homography(), window: everything,
      isScreen: true)
  }

  private init(_ source: Source, toSource: LayerToSource, in shape: Shape) {
    let window = SourceWindow(start: toSource.apply(to: .origin), end: toSource.apply(to: Point(shape.size)))
    self.init(source: source, map: toSource * shape.toLocal, window: window)
  }
}

/// The part of a source that shows.
struct SourceWindow {
  var start: Point<SourceSpace>
  var end: Point<SourceSpace>

  var size: SIMD2<Double> { end - start }

  func transposed(if isTransposed: Bool) -> SourceWindow {
    SourceWindow(start: Point(start.xy.transposed(if: isTransposed)), end: Point(end.xy.transposed(if: isTransposed)))
  }
}
