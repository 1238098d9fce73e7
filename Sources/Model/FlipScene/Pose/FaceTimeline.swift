/// One face over time.
final class FaceTimeline: Sendable {
  private static let backgroundKey = Face.key(\.background)
  private static let cropKey = Face.key(\.crop)
  private static let focusKey = Face.key(\.focus)

  private let image: Timeline.Setting.Image?
  private let fit: Face.Fit
  private let text: Text?
  private let background: Track
  private let gradient: GradientTimeline?
  private let crop: Track
  private let tightestCrop: SIMD2<Double>
  private let enlargement: Double
  private let focus: Track
  private let repaints: BusyTimes
  private let hasStillGround: Bool
  let sublayers: [LayerTimeline]

  /// `asParent` gives the layer as its sublayers see it at a time.
  init(_ face: Face, _ setting: Timeline.Setting, asParent: (Double) -> Parent) {
    let schedule = setting.schedule(face.animations)
    func track(of key: FaceKey) -> Track {
      Track(key.own.rule, own: key.own.vector(face), schedule, given: { key.animated?.vector($0) })
    }
    image = setting.image(of: face)
    fit = face.fit ?? .cover
    text = face.text
    background = track(of: Self.backgroundKey)
    gradient = GradientTimeline(face.gradient, schedule)
    crop = track(of: Self.cropKey)
    let crops = face.animations.flatMap(\.allValues).compactMap(\.crop?.size)
    tightestCrop = crops.reduce(face.crop?.size ?? .one, pointwiseMin)
    enlargement = setting.enlargement
    focus = track(of: Self.focusKey)
    let repainting = schedule.filter(\.animation.repaintsFace)
    repaints = BusyTimes(repainting)
    hasStillGround = repainting.isEmpty && face.video == nil
    sublayers = [LayerTimeline](face.layers, in: face.grid, setting, parent: asParent)
  }

  /// `parent` is the face's layer, as its sublayers see it.
  func pose(at time: Double, as parent: Parent) -> PosedFace {
    var face = PosedFace(background: background.value(at: time), sublayers: sublayers.pose(at: time, in: parent))
    face.gradient = gradient?.pose(at: time)
    face.image = poseImage(at: time, in: parent.size)
    if !parent.activity.hasStillStyle { face.image?.peak = nil }
    face.text = text
    face.hasStillGround = hasStillGround
    face.isGroundChanging = image?.playhead != nil || repaints.seconds(around: time) > 0
    return face
  }

  private func poseImage(at time: Double, in size: SIMD2<Double>) -> PosedImage? {
    guard let image else { return nil }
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
  fileprivate func shownSize(of source: SIMD2<Double>, in face: SIMD2<Double>) -> SIMD2<Double> {
    switch self {
    case .fill: face
    case .cover: source * (face / source).max()
    case .contain: source * (face / source).min()
    }
  }
}

extension Face {
  fileprivate static func key(_ path: PartialKeyPath<Face>) -> FaceKey {
    guard let key = keys.first(where: { $0.own.path == path }) else {
      preconditionFailure("a property of Face has no row in Face.keys")
    }
    return key
  }
}
