/// One face over time.
final class FaceTimeline: Sendable {
  private static let backgroundKey = Face.key(\.background)

  let background: Track
  let gradient: GradientTimeline?
  let image: ImageTimeline?
  let text: TextTimeline?
  let view: ViewTimeline?
  private let repaints: BusyTimes
  private let hasStillGround: Bool
  let sublayers: [LayerTimeline]
  /// Set for an `Inspector`.
  let facts: InspectedFacts?

  /// `asParent` gives the layer as its sublayers see it at a time.
  init(_ face: Face, _ setting: Timeline.Setting, asParent: (Double) -> Parent) {
    let schedule = setting.schedule(face.animations)
    facts = setting.pointer.map { InspectedFacts(face, at: $0) }
    background = Track(Self.backgroundKey, of: face, schedule)
    gradient = GradientTimeline(face.gradient, schedule)
    image = ImageTimeline(face, schedule, setting)
    let text = TextTimeline(face, schedule, setting)
    self.text = text
    let view = ViewTimeline(face, schedule, image: image) { asParent($0).size }
    self.view = view
    let repainting = schedule.filter(\.animation.repaintsFace)
    repaints = BusyTimes(repainting)
    hasStillGround = repainting.isEmpty && face.video == nil && text?.isRevealed != true
    sublayers = [LayerTimeline](face.layers, in: face.grid, setting.enlarged(by: view?.greatestZoom ?? 1)) { time in
      view?.content(at: time, of: asParent(time)) ?? asParent(time)
    }
  }

  /// `parent` is the face's layer, as its sublayers see it.
  func pose(at time: Double, as parent: Parent) -> PosedFace {
    var face = PosedFace(background: background.value(at: time), sublayers: [])
    if facts != nil { face.source = self }
    face.gradient = gradient?.pose(at: time)
    face.image = image?.pose(at: time, in: parent.size)
    if !parent.activity.hasStillStyle { face.image?.peak = nil }
    text?.pose(on: &face, at: time, in: parent.size)
    face.hasStillGround = hasStillGround
    face.isGroundChanging = image?.isClip == true || repaints.seconds(around: time) > 0
    if let view {
      view.apply(to: &face, sublayers: sublayers, at: time, as: parent)
    } else {
      face.sublayers += sublayers.pose(at: time, in: parent)
    }
    return face
  }
}

extension Track {
  init(_ key: FaceKey, of face: Face, _ schedule: [ScheduledAnimation]) {
    self.init(key.own.rule, own: key.own.vector(face), schedule, given: { key.animated?.vector($0) })
  }
}

extension Face {
  static func key(_ path: PartialKeyPath<Face>) -> FaceKey {
    guard let key = keys.first(where: { $0.own.path == path }) else {
      preconditionFailure("a property of Face has no row in Face.keys")
    }
    return key
  }
}
