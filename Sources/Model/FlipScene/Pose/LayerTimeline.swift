/// One layer over time: where it is, and which of its faces shows. `TransitionPosing.swift` has the times between faces.
final class LayerTimeline: Sendable {
  typealias Faces = Sides<FaceTimeline>

  /// One of the layer's transitions.
  struct Change {
    let transition: Transition
    let clock: Clock
    let turn: Turn.Options
    let before: Faces
    /// The faces at progress 1, which a drag may fall back from.
    let target: Faces
    /// Whether the viewer sees the layer's reverse side as the transition starts.
    let startsReversed: Bool
    /// The same as it ends.
    let endsReversed: Bool
  }

  let motion: Motion
  /// The faces before any transition.
  private let first: Faces
  private let changes: [Change]
  let backAxis: Face.Axis
  private let clips: Bool
  let border: ObjectTimeline<Border>?
  let shadow: ObjectTimeline<Shadow>?
  let reflection: ObjectTimeline<Reflection>?
  let looks: LooksTimeline?
  let isDoubleSided: Bool
  let book: BookTimeline?
  private let bends: Bool
  let isSpace: Bool
  private let isAnimated: Bool
  /// Set for an `Inspector`.
  let facts: InspectedFacts?

  /// `parent` gives the layer's parent at a time.
  init(_ layer: Layer, in cell: GridCell?, _ around: Timeline.Setting, parent: (Double) -> Parent) {
    let setting = around.inside(layer)
    let schedule = setting.schedule(layer.front.animations)
    let motion = Motion(layer, in: cell, schedule, setting) { parent($0).size }
    func moment(at time: Double) -> LayerMoment { LayerMoment(of: motion, at: time, in: parent(time)) }
    func asParent(at time: Double) -> Parent { layer.preserve3D ? moment(at: time).asSpace : moment(at: time).asParent }
    func timeline(of face: Face, _ setting: Timeline.Setting) -> FaceTimeline {
      FaceTimeline(face, setting, asParent: asParent)
    }
    first = Faces(
      front: timeline(of: layer.front, setting), back: layer.back.map { timeline(of: $0, setting.at("/back")) })
    var faces = first
    var changes: [Change] = []
    for scheduled in schedule {
      guard let transition = scheduled.animation.transition else { continue }
      let clock = scheduled.clock
      let incoming = setting.inside(clock).at("/animations/\(scheduled.index)/face")
      let target = faces.changed(by: scheduled.animation.face.map { timeline(of: $0, incoming) })
      changes.append(
        Change(
          transition: transition, clock: clock, turn: Turn.Options(scheduled.animation), before: faces, target: target,
          startsReversed: moment(at: clock.start).showsReverse, endsReversed: moment(at: clock.end).showsReverse))
      if clock.completes { faces = target }
    }
    self.changes = changes
    self.motion = motion
    let hasClip = layer.front.video != nil || layer.back?.video != nil
    let revealsText = layer.front.text?.reveal != nil || layer.back?.text?.reveal != nil
    isAnimated =
      !schedule.isEmpty || revealsText || layer.back?.animations.isEmpty == false || hasClip || layer.playsBook
    backAxis = layer.back?.axis ?? .y
    clips = layer.clip
    border = ObjectTimeline(layer.border, schedule) { $0.border }
    shadow = ObjectTimeline(layer.shadow, schedule) { $0.shadow }
    reflection = ObjectTimeline(layer.reflection, schedule) { $0.reflection }
    looks = LooksTimeline(layer, motion, schedule, setting, asParent: asParent)
    isDoubleSided = layer.doubleSided
    isSpace = layer.preserve3D
    facts = setting.pointer.map { InspectedFacts(layer, at: $0) }
    bends = layer.bends
    book = BookTimeline(layer, schedule, setting, asParent: asParent)
  }

  var usesZIndex: Bool { motion.usesZIndex }

  func zIndex(at time: Double) -> Double { motion.value(of: .zIndex, at: time).x }

  func pose(at time: Double, in parent: Parent) -> PosedNode? {
    let moment = LayerMoment(of: motion, at: time, in: parent)
    guard moment.opacity > 0 else { return nil }
    return facts == nil ? pose(moment) : pose(moment)?.noting(PosedSource(self, in: parent, moment))
  }

  private func pose(_ moment: LayerMoment) -> PosedNode? {
    let time = moment.time
    if isSpace { return poseSpace(moment) }
    if let book {
      return book.pose(
        in: plane(.face(moment.pose(first.front)), moment.matrix, moment), moment, isDoubleSided: isDoubleSided)
    }
    let started = changes.prefixCount { $0.clock.hasStarted(at: time) }
    guard started > 0 else { return atRest(first, moment) }
    let change = changes[started - 1]
    let progress = change.clock.progress(at: time)
    if progress == 0 { return atRest(change.before, moment) }
    if progress == 1 { return atRest(change.target, moment) }
    return bends ? poseBent(change, progress: progress, moment) : pose(change, progress: progress, moment)
  }

  /// The axis about which the layer has turned over, so that its `back` is in view. Nil if that has come with no turn.
  func axis(thatBrought back: FaceTimeline?, _ moment: LayerMoment) -> Face.Axis? {
    if moment.showsReverse { return backAxis }
    let swap = changes.last {
      $0.clock.hasStarted(at: moment.time) && $0.before.back === back && $0.target.front === back
    }
    guard case .flip(let edge) = swap?.transition else { return nil }
    return edge.axis
  }

  /// The layer while no transition runs.
  func atRest(_ sides: Faces, _ moment: LayerMoment) -> PosedNode? {
    bends ? poseBent(sides, moment) : visibleSide(of: sides, moment.matrix, moment).map(PosedNode.layer)
  }

  /// The one of two faces that the viewer sees under `matrix`. Nil for the reverse of a layer that has one side.
  func visibleSide(of sides: Faces, _ matrix: Matrix4, _ moment: LayerMoment) -> PosedLayer? {
    if moment.slab.showsReverse(matrix) {
      if let back = sides.back {
        return plane(.face(moment.pose(back)), matrix * moment.overturn(about: backAxis), moment)
      }
      guard isDoubleSided else { return nil }
    }
    return plane(.face(moment.pose(sides.front)), matrix, moment)
  }

  /// The layer with this content. `matrix` is that of a layer with no thickness.
  func plane(_ content: PosedLayer.Content, _ matrix: Matrix4, _ moment: LayerMoment) -> PosedLayer {
    var posed = PosedLayer(
      matrix: moment.slab.face(matrix), size: moment.asParent.size, opacity: moment.opacity,
      cornerRadius: moment.cornerRadius, clips: clips, border: border?.value(at: moment.time),
      shadow: shadow?.value(at: moment.time), reflection: reflection?.value(at: moment.time),
      looks: looks?.pose(at: moment.time, as: moment.asParent, thickness: moment.slab.thickness),
      content: content, isAnimated: isAnimated, activity: moment.activity)
    // A bent layer is shaded point by point.
    if !bends { posed.brightness = moment.brightness(under: matrix) }
    if case .face(let face) = content {
      posed.activity.include(face)
      posed.clips = clips || face.clips
    }
    // Gloss and foil follow the angles of all the planes that hold the layer.
    if let looks = posed.looks, looks.gloss > 0 || looks.foil != nil { posed.activity.isStill = false }
    if let mask = posed.looks?.mask { posed.activity.include(mask: mask) }
    return posed
  }

  /// A `preserve3D` layer is no plane itself. Its sublayers, and those of spaces inside it, make one space.
  private func poseSpace(_ moment: LayerMoment) -> PosedNode {
    var layers = first.front.sublayers.pose(at: moment.time, in: moment.asSpace).flatMap(\.layers)
    for index in layers.indices { layers[index].isInSharedSpace = true }
    return .space(layers)
  }
}
