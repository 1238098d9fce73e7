/// A face's `view` over time, and what it does to the face's content.
final class ViewTimeline: Sendable {
  private static let key = Face.key(\.view)

  /// The closest that any of its views comes.
  let greatestZoom: Double
  private let image: ImageTimeline?
  private let track: Track
  private let moves: BusyTimes

  /// Nil for a face that never has a view. `faceSize` gives the face's size at a time.
  init?(_ face: Face, _ schedule: [ScheduledAnimation], image: ImageTimeline?, faceSize: (Double) -> SIMD2<Double>) {
    guard face.hasView else { return nil }
    let moving = schedule.filter { $0.animation.sets { $0.view != nil } }
    let views = [face.view] + moving.flatMap(\.animation.allValues).map(\.view)
    self.image = image
    greatestZoom = views.compactMap { $0?.zoom }.max() ?? 1
    moves = BusyTimes(moving)
    track = Track(Self.key.own.rule, own: face.view?.vector, moving, given: \.view?.vector) { time in
      Track.Surroundings(parentSize: faceSize(time), imageSize: image.contentSize(at: time, in: faceSize(time)))
    }
  }

  /// The content at a zoom of 1, as the face's sublayers see it. `layer` is how they would see a face with no view.
  func content(at time: Double, of layer: Parent) -> Parent {
    var content = layer.resized(to: image.contentSize(at: time, in: layer.size))
    let isRecropped = image?.isCropAnimated == true
    content.activity.movingSeconds = max(content.activity.movingSeconds, moves.seconds(around: time))
    content.activity.isAnimating = content.activity.isAnimating || isRecropped || moves.seconds(around: time) > 0
    content.activity.isStill = content.activity.isStill && !isRecropped && !track.isAnimated
    content.activity.hasStillStyle = content.activity.hasStillStyle && !isRecropped
    return content
  }

  /// The view as it shows on a face of this size.
  func settled(at time: Double, in face: SIMD2<Double>) -> Face.View {
    let content = image.contentSize(at: time, in: face)
    let wanted = track.value(at: time, in: Track.Surroundings(parentSize: face, imageSize: content))
    return ViewGeometry(face: face, content: content).settled(Face.View(wanted))
  }

  /// Poses a face's sublayers, and moves them with its image and its text. Any that it has already stand for that text.
  func apply(to face: inout PosedFace, sublayers: [LayerTimeline], at time: Double, as layer: Parent) {
    var content = content(at: time, of: layer)
    let geometry = ViewGeometry(face: layer.size, content: content.size)
    let view = settled(at: time, in: layer.size)
    let placement = geometry.placement(under: view)
    // Depth grows with the zoom too, so that a turned sublayer keeps its angle.
    let zooming = Matrix4(x: [view.zoom, 0, 0, 0], y: [0, view.zoom, 0, 0], z: [0, 0, view.zoom, 0])
    let toFace = Matrix4.translation(placement.origin) * zooming
    content.matrix = toFace * content.matrix
    face.image?.destination = placement
    face.image?.peak?.pointsPerPixel *= greatestZoom
    var carried = PosedFace(background: .zero, sublayers: face.sublayers)
    face.sublayers = sublayers.pose(at: time, in: content)
    face.clips = true

    // Text keeps the place that it has with no view, so it goes onto a layer of the face's size. A gradient joins it
    // unless it lies under an image.
    swap(&carried.text, &face.text)
    if image == nil { swap(&carried.gradient, &face.gradient) }
    guard carried.text != nil || carried.gradient != nil || !carried.sublayers.isEmpty else { return }
    carried.hasStillGround = face.hasStillGround
    carried.isGroundChanging = face.isGroundChanging
    var carrier = PosedLayer(
      plain: carried, size: layer.size, matrix: toFace * .translation((content.size - layer.size) / 2))
    carrier.clips = false
    carrier.activity = content.activity
    carrier.activity.isChanging = content.activity.isAnimating
    carrier.activity.hasStillOutline = layer.activity.hasStillStyle
    carrier.activity.include(carried)
    face.sublayers.insert(.layer(carrier), at: 0)
  }
}

extension ImageTimeline? {
  /// What a view moves over: the image at a zoom of 1, or else the face.
  func contentSize(at time: Double, in face: SIMD2<Double>) -> SIMD2<Double> {
    self?.shownSize(at: time, in: face) ?? face
  }
}
