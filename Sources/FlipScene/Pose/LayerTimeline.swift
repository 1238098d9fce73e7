/// One layer over time: where it is, and which of its faces shows.
final class LayerTimeline: Sendable {
  private typealias Faces = Sides<FaceTimeline>

  /// One of the layer's transitions.
  private struct Change {
    let transition: Transition
    let clock: Clock
    let turn: Turn.Options
    let before: Faces
    /// The faces at progress 1, which a drag may fall back from.
    let target: Faces
  }

  /// A cube's side that would pop up or vanish fades this fast, and so within a twentieth of the transition.
  private static let cubeFadeSpeed = 20.0

  private let motion: Motion
  /// The faces before any transition.
  private let first: Faces
  private let changes: [Change]
  private let backAxis: Face.Axis
  private let clips: Bool
  private let border: ObjectTimeline<Border>?
  private let shadow: ObjectTimeline<Shadow>?
  private let looks: LooksTimeline?
  private let isDoubleSided: Bool
  private let isSpace: Bool
  private let isAnimated: Bool
  private let sublayerPerspective: Double?

  init(_ layer: Layer, in cell: GridCell?, _ setting: Timeline.Setting, parentSize: (Double) -> SIMD2<Double>) {
    let schedule = setting.schedule(layer.front.animations)
    let motion = Motion(layer, in: cell, schedule, setting, parentSize: parentSize)
    func size(at time: Double) -> SIMD2<Double> { motion.value(of: .size, at: time, in: parentSize(time)).lowHalf }
    func timeline(of face: Face, _ setting: Timeline.Setting) -> FaceTimeline {
      FaceTimeline(face, setting, size: size)
    }
    first = Faces(front: timeline(of: layer.front, setting), back: layer.back.map { timeline(of: $0, setting) })
    var faces = first
    var changes: [Change] = []
    for scheduled in schedule {
      guard let transition = scheduled.animation.transition else { continue }
      let clock = scheduled.clock
      let target = faces.changed(by: scheduled.animation.face.map { timeline(of: $0, setting.inside(clock)) })
      let turn = Turn.Options(scheduled.animation)
      changes.append(Change(transition: transition, clock: clock, turn: turn, before: faces, target: target))
      if clock.completes { faces = target }
    }
    self.changes = changes
    self.motion = motion
    let hasClip = layer.front.video != nil || layer.back?.video != nil
    isAnimated = !schedule.isEmpty || layer.back?.animations.isEmpty == false || hasClip
    backAxis = layer.back?.axis ?? .y
    clips = layer.clip
    border = ObjectTimeline(layer.border, schedule) { $0.border }
    shadow = ObjectTimeline(layer.shadow, schedule) { $0.shadow }
    looks = LooksTimeline(layer, motion, schedule, setting, size: size)
    isDoubleSided = layer.doubleSided
    isSpace = layer.preserve3D
    sublayerPerspective = layer.sublayerPerspective
  }

  var usesZIndex: Bool { motion.usesZIndex }

  func zIndex(at time: Double) -> Double { motion.value(of: .zIndex, at: time).x }

  func pose(at time: Double, in parent: Parent) -> PosedNode? {
    let moment = Moment(of: self, at: time, in: parent)
    guard moment.opacity > 0 else { return nil }
    if isSpace { return poseSpace(moment) }
    let started = changes.prefixCount { $0.clock.hasStarted(at: time) }
    guard started > 0 else { return pose(first, moment) }
    let change = changes[started - 1]
    let progress = change.clock.progress(at: time)
    if progress == 0 { return pose(change.before, moment) }
    if progress == 1 { return pose(change.target, moment) }
    guard case .flip(let edge) = change.transition else { return pose(change, progress: progress, moment) }
    let startsReversed = Moment(of: self, at: change.clock.start, in: parent).showsReverse
    return flip(change, from: edge, progress: progress, moment, startsReversed: startsReversed)
  }

  /// The values that all of the layer's faces share at one time.
  private struct Moment {
    let time: Double
    let opacity: Double
    let cornerRadius: Double
    let scaledSize: SIMD2<Double>
    /// The layer as its sublayers see it.
    let asParent: Parent
    /// The parts of the chain before and after a transition.
    let outer: Matrix4
    var inner: Matrix4
    /// What moves the face off the plane of a layer with no thickness.
    var slab: Slab
    /// The thickness that is drawn.
    var thickness: Double

    init(of layer: LayerTimeline, at time: Double, in parent: Parent) {
      func current(_ slot: Motion.Slot) -> Vector { layer.motion.value(of: slot, at: time, in: parent.size) }
      let size = current(.size).lowHalf
      let scale = current(.scale).lowHalf
      self.time = time
      opacity = current(.opacity).x * parent.opacity
      cornerRadius = min(current(.cornerRadius).x, size.min() / 2)
      scaledSize = size * scale
      asParent = Parent(size: size, viewerDistance: layer.sublayerPerspective, anchor: layer.motion.anchor)
      let chain = layer.motion.chain(at: time, in: parent, scaledSize: scaledSize)
      outer = chain.matrix
      // A card that shrinks gets thinner too, and one that is only stretched does not get thicker.
      thickness = (layer.looks?.thickness(at: time) ?? 0) * min(abs(scale.x), abs(scale.y))
      slab = Slab(thickness: thickness, depthAxis: chain.depthAxis)
      inner = .scale(scale) * .translation(-size / 2)
    }

    /// With no thickness.
    var matrix: Matrix4 { outer * inner }
    var showsReverse: Bool { slab.showsReverse(matrix) }

    /// Makes a face read correctly from the reverse side.
    func overturn(about axis: Face.Axis) -> Matrix4 { .rotation(about: axis, degrees: 180).about(asParent.size / 2) }
    func pose(_ face: FaceTimeline) -> PosedFace { face.pose(at: time, as: asParent) }
  }

  private func plane(_ content: PosedLayer.Content, _ matrix: Matrix4, _ moment: Moment, brightness: Double = 1)
    -> PosedLayer
  {
    PosedLayer(
      matrix: moment.slab.face(matrix), size: moment.asParent.size, opacity: moment.opacity, brightness: brightness,
      cornerRadius: moment.cornerRadius, clips: clips, border: border?.value(at: moment.time),
      shadow: shadow?.value(at: moment.time),
      looks: looks?.pose(at: moment.time, as: moment.asParent, thickness: moment.thickness),
      content: content, isAnimated: isAnimated)
  }

  /// The layer while no transition runs.
  private func pose(_ sides: Faces, _ moment: Moment) -> PosedNode? {
    let matrix = moment.matrix
    if moment.slab.showsReverse(matrix) {
      if let back = sides.back {
        return .layer(plane(.face(moment.pose(back)), matrix * moment.overturn(about: backAxis), moment))
      }
      guard isDoubleSided else { return nil }
    }
    return .layer(plane(.face(moment.pose(sides.front)), matrix, moment))
  }

  /// A flip shows one face at a time: the old one until the viewer sees the other side, and then the new one.
  private func flip(
    _ change: Change, from edge: Transition.Edge, progress: Double, _ moment: Moment, startsReversed: Bool
  ) -> PosedNode? {
    let turn = Turn.flip(from: edge, progress: progress, size: moment.scaledSize, change.turn)
    var matrix = moment.outer * turn.matrix * moment.inner
    let hasTurned = moment.slab.showsReverse(matrix) != startsReversed
    if hasTurned { matrix = matrix * moment.overturn(about: edge.axis) }
    let sides = hasTurned ? change.target : change.before
    let back = startsReversed ? sides.back : nil
    if back != nil { matrix = matrix * moment.overturn(about: backAxis) }
    if startsReversed, back == nil, !isDoubleSided { return nil }
    return .layer(plane(.face(moment.pose(back ?? sides.front)), matrix, moment, brightness: turn.brightness))
  }

  /// Any other transition shows two faces at once.
  private func pose(_ change: Change, progress: Double, _ moment: Moment) -> PosedNode? {
    var from = change.before.front
    var to = change.target.front
    var moment = moment
    let isReversed = moment.showsReverse
    if isReversed, let oldBack = change.before.back, let newBack = change.target.back {
      guard oldBack !== newBack else { return pose(change.before, moment) }
      from = oldBack
      to = newBack
      moment.inner = moment.inner * moment.overturn(about: backAxis)
    } else if isReversed {
      guard isDoubleSided else { return nil }
      // The front shows mirrored, and what rises out of its plane still rises toward the viewer.
      moment.inner = moment.inner * Matrix4(z: [0, 0, -1, 0])
    }
    if case .cube(let edge) = change.transition {
      return cube(change, from: edge, progress: progress, faces: [from, to], moment, isReversed: isReversed)
    }
    let posed = PosedChange(
      transition: change.transition, progress: progress, from: moment.pose(from), to: moment.pose(to))
    return .layer(plane(.change(posed), moment.matrix, moment))
  }

  /// `faces` are the outgoing one and then the incoming one.
  private func cube(
    _ change: Change, from edge: Transition.Edge, progress: Double, faces: [FaceTimeline], _ moment: Moment,
    isReversed: Bool
  ) -> PosedNode {
    // The sides of a box are thin, so a slab flattens as the transition starts, and grows back as it ends.
    var moment = moment
    moment.thickness *= max(0, 1 - Self.cubeFadeSpeed * min(abs(progress), abs(1 - progress)))
    moment.slab.thickness = moment.thickness
    // The box lies behind the side that the viewer sees.
    let depth = Matrix4(z: [0, 0, isReversed ? -1 : 1, 0])
    func sides(at progress: Double) -> [Turn] {
      Turn.cube(from: edge, progress: progress, size: moment.scaledSize, change.turn).map { turn in
        Turn(matrix: moment.outer * depth * turn.matrix * depth * moment.inner, brightness: turn.brightness)
      }
    }
    // On a turned layer the box's other side is in view from the start. It fades in, so that it does not pop up.
    func presence(ofResting side: Turn, distance: Double) -> Double {
      side.matrix.viewer.z > 0 ? min(abs(distance) * Self.cubeFadeSpeed, 1) : 1
    }
    let presences = [
      presence(ofResting: sides(at: 1)[0], distance: 1 - progress),
      presence(ofResting: sides(at: 0)[1], distance: progress),
    ]
    let inView = sides(at: progress).enumerated().filter { !$0.element.matrix.showsReverse }
    return .space(
      inView.map { index, side in
        var posed = plane(.face(moment.pose(faces[index])), side.matrix, moment, brightness: side.brightness)
        posed.opacity *= presences[index]
        if inView.count > 1 { posed.boxSide = BoxSide(isOutgoing: index == 0, presence: presences[index]) }
        return posed
      })
  }

  /// A `preserve3D` layer is no plane itself. Its sublayers, and those of spaces inside it, make one space.
  private func poseSpace(_ moment: Moment) -> PosedNode {
    var space = moment.asParent
    space.matrix = moment.matrix * space.matrix
    space.hasViewer = true
    space.opacity = moment.opacity
    var layers = first.front.sublayers.pose(at: moment.time, in: space).flatMap(\.layers)
    for index in layers.indices { layers[index].isInSharedSpace = true }
    return .space(layers)
  }
}
