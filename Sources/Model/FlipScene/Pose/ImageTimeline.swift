/// A face's image or clip over time: which part of it shows, and where.
struct ImageTimeline: Sendable {
  private static let cropKey = Face.key(\.crop)
  private static let focusKey = Face.key(\.focus)

  private let image: Timeline.Setting.Image
  private let fit: Face.Fit
  let crop: Track
  private let tightestCrop: SIMD2<Double>
  private let enlargement: Double
  let focus: Track

  /// Nil for a face that has neither.
  init?(_ face: Face, _ schedule: [ScheduledAnimation], _ setting: Timeline.Setting) {
    guard let image = setting.image(of: face) else { return nil }
    self.image = image
    fit = face.fit ?? .cover
    crop = Track(Self.cropKey, of: face, schedule)
    let crops = face.animations.flatMap(\.allValues).compactMap(\.crop?.size)
    tightestCrop = crops.reduce(face.crop?.size ?? .one, pointwiseMin)
    enlargement = setting.enlargement
    focus = Track(Self.focusKey, of: face, schedule)
  }

  /// In pixels.
  var size: SIMD2<Double> { image.size }
  var isClip: Bool { image.playhead != nil }
  var isCropAnimated: Bool { crop.isAnimated }

  /// The size that `fit` gives it in a face.
  func shownSize(at time: Double, in face: SIMD2<Double>) -> SIMD2<Double> {
    fit.shownSize(of: Rect(crop.value(at: time)).size * image.size, in: face)
  }

  func pose(at time: Double, in size: SIMD2<Double>) -> PosedImage {
    let part = Rect(crop.value(at: time))
    var source = Rect(origin: part.origin * image.size, size: part.size * image.size)
    var region = Rect(origin: .zero, size: image.size)
    if !crop.isAnimated {
      // A fixed crop is cut out at whole pixels, so that a sprite shows nothing of its neighbours.
      let start = pointwiseMin(source.origin.rounded(.toNearestOrEven), image.size - 1)
      let end = source.end.rounded(.toNearestOrEven)
      region = Rect(origin: start, size: pointwiseMax(end - start, .one))
      source.origin -= start
    }
    let shown = fit.shownSize(of: source.size, in: size)
    let destination = Rect(origin: (size - shown) * focus.value(at: time).lowHalf, size: shown)
    let moment = image.playhead.map { ClipMoment(playhead: $0, position: $0.position(at: time)) }
    let tightest = tightestCrop * image.size
    let peak = PeakSize(pointsPerPixel: fit.shownSize(of: tightest, in: size) / tightest, enlargement: enlargement)
    return PosedImage(
      asset: image.asset, region: region, source: source, destination: destination, moment: moment, peak: peak)
  }
}

extension Face.Fit {
  package func shownSize(of source: SIMD2<Double>, in face: SIMD2<Double>) -> SIMD2<Double> {
    switch self {
    case .fill: face
    case .cover: source * (face / source).max()
    case .contain: source * (face / source).min()
    }
  }
}
