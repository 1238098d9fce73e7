/// One face over time.
final class FaceTimeline: Sendable {
  private let image: (asset: Int, size: SIMD2<Double>)?
  private let fit: Face.Fit
  private let text: Text?
  private let background: (track: Track, rest: Track.Rest)
  private let crop: (track: Track, rest: Track.Rest)
  private let focus: (track: Track, rest: Track.Rest)
  let sublayers: [LayerTimeline]

  /// `size` gives the layer's size at a time.
  init(_ face: Face, _ setting: Timeline.Setting, size: (Double) -> SIMD2<Double>) {
    let schedule = setting.schedule(face.animations)
    func animated(_ property: Property, _ own: Property.Value) -> (Track, Track.Rest) {
      let rest = Track.Rest(value: own)
      return (Track(property, schedule, anchor: .zero) { _ in rest }, rest)
    }
    image = face.image.flatMap { setting.images[Asset(.image, $0)] }
    (fit, text) = (face.fit ?? .cover, face.text)
    background = animated(.background, face.background?.premultiplied ?? .zero)
    crop = animated(.crop, (face.crop ?? .unit).vector)
    focus = animated(.focus, SIMD4(lowHalf: face.focus ?? [0.5, 0.5], highHalf: .zero))
    sublayers = face.layers.map { LayerTimeline($0, setting, parentSize: size) }
  }

  func pose(at time: Double, as parent: Parent) -> PosedFace {
    PosedFace(
      background: background.track.value(at: time, background.rest), image: poseImage(at: time, in: parent.size),
      text: text, sublayers: sublayers.pose(at: time, in: parent))
  }

  private func poseImage(at time: Double, in size: SIMD2<Double>) -> PosedImage? {
    guard let image else { return nil }
    let part = Rect(crop.track.value(at: time, crop.rest))
    var source = Rect(origin: part.origin * image.size, size: part.size * image.size)
    var region = Rect(origin: .zero, size: image.size)
    if !crop.track.isAnimated {
      let start = pointwiseMin(source.origin.rounded(.toNearestOrEven), image.size - 1)
      region = Rect(origin: start, size: pointwiseMax(source.end.rounded(.toNearestOrEven) - start, .one))
      source.origin -= start
    }
    let stretch = size / source.size
    let shown = fit == .fill ? size : source.size * (fit == .cover ? stretch.max() : stretch.min())
    let destination = Rect(origin: (size - shown) * focus.track.value(at: time, focus.rest).lowHalf, size: shown)
    return PosedImage(asset: image.asset, region: region, source: source, destination: destination)
  }
}
