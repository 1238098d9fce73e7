// A layer in the middle of a transition.
//
// The layer may turn over meanwhile, by its own animations or with its shared space. A transition runs on the side that
// the viewer sees, so what it shows changes as the layer passes edge-on. That must not show as a jump: whatever rises
// out of the layer's plane sinks back into it as the layer nears that angle.
extension LayerTimeline {
  /// The parts of a flip in which a side dissolves, if it has to change while the viewer sees it.
  private static let flipDissolve = (ofFirstSide: 0.35...0.65, ofOtherSide: 0.0...0.25)
  /// How soon after the layer has turned over that dissolve takes full effect. From 1 up, the flip ends as it should.
  private static let flipDissolveOnset = 2.0
  /// A cube's side that would pop up or vanish fades this fast, and so within a twentieth of the transition.
  private static let cubeFadeSpeed = 20.0
  /// A cube unfolds into the layer's plane once the layer's `facing` is below this. On a layer that turns over it starts
  /// early, so that it does not seem to collapse. On any other it stays a true box up to 75° from head-on.
  private static let cubeUnfolding = (whenTurningOver: 0.9, otherwise: 0.25)

  func pose(_ change: Change, progress: Double, _ moment: LayerMoment) -> PosedNode? {
    if case .flip(let edge) = change.transition { return flip(change, from: edge, progress: progress, moment) }
    var from = change.before.front
    var to = change.target.front
    var seen = moment
    let isReversed = moment.showsReverse
    if isReversed, let oldBack = change.before.back, let newBack = change.target.back {
      guard oldBack !== newBack else { return atRest(change.before, moment) }
      from = oldBack
      to = newBack
      seen.inner = moment.inner * moment.overturn(about: backAxis)
    } else if isReversed {
      guard isDoubleSided else { return nil }
      // The front shows mirrored, and what rises out of its plane still rises toward the viewer.
      seen.inner = moment.inner * .reversingDepth
    }
    if case .cube(let edge) = change.transition {
      return cube(change, from: edge, progress: progress, faces: [from, to], seen, isReversed: isReversed)
    }
    return .layer(plane(content(of: change, progress: progress, from: from, to: to, seen), seen.matrix, seen))
  }

  /// One side of a layer in a transition that stays in its plane.
  func content(of change: Change, progress: Double, from: FaceTimeline, to: FaceTimeline, _ moment: LayerMoment)
    -> PosedLayer.Content
  {
    var posed = PosedChange(
      transition: change.transition, progress: progress, seconds: change.clock.end - change.clock.start,
      from: moment.pose(from), to: moment.pose(to))
    if change.transition == .flap { posed.flap = PosedFlap(progress: progress, shade: change.turn.shade, moment) }
    return .change(posed)
  }

  /// A flip shows the old faces until the viewer sees the card's other side, and then the new ones. A layer that turns
  /// over meanwhile ends with the side in view that it started with, so that side has to change too.
  private func flip(_ change: Change, from edge: Transition.Edge, progress: Double, _ moment: LayerMoment) -> PosedNode?
  {
    let turn = Turn.flip(from: edge, progress: progress, size: moment.scaledSize, change.turn)
    let turned = moment.outer * turn.matrix
    let matrix = turned * moment.inner
    let showsFirstSide = moment.slab.showsReverse(matrix) == change.startsReversed
    var newShare = showsFirstSide ? 0.0 : 1.0
    let pastEdge = change.startsReversed ? moment.facing : -moment.facing
    if pastEdge > 0 {
      // At both ends of the flip the card faces the viewer as squarely as the layer does, so this is 1 there.
      let effect = min(Self.flipDissolveOnset * pastEdge / abs(moment.slab.facing(turned)), 1)
      let dissolve = showsFirstSide ? Self.flipDissolve.ofFirstSide : Self.flipDissolve.ofOtherSide
      newShare += (dissolve.share(upTo: progress) - newShare) * effect
    }
    func side(of faces: Faces, _ matrix: Matrix4) -> PosedLayer? {
      var side = visibleSide(of: faces, matrix, moment)
      side?.brightness *= turn.brightness
      return side
    }
    let old = newShare < 1 ? side(of: change.before, matrix) : nil
    let new = newShare > 0 ? side(of: change.target, matrix * moment.overturn(about: edge.axis)) : nil
    return PosedLayer(old, dissolvingInto: new, share: newShare).map(PosedNode.layer)
  }

  /// `faces` are the outgoing one and then the incoming one.
  private func cube(
    _ change: Change, from edge: Transition.Edge, progress: Double, faces: [FaceTimeline], _ moment: LayerMoment,
    isReversed: Bool
  ) -> PosedNode {
    let turnsOver = change.startsReversed != change.endsReversed
    let unfolding = turnsOver ? Self.cubeUnfolding.whenTurningOver : Self.cubeUnfolding.otherwise
    let fold = min(abs(moment.facing) / unfolding, 1)
    // The sides of a box are thin, so a slab flattens as the transition starts, and grows back as it ends. Edge-on it
    // keeps its thickness, which is then all that shows of it.
    let nearnessToRest = 1 - Self.cubeFadeSpeed * min(abs(progress), abs(1 - progress))
    var moment = moment
    moment.slab.thickness *= max(nearnessToRest, 1 - fold)
    // The box lies behind the side that the viewer sees.
    let depth = Matrix4(z: [0, 0, isReversed ? -1 : 1, 0])
    func box(at progress: Double) -> (sides: [Turn], ridge: Matrix4) {
      Turn.cube(from: edge, progress: progress, fold: fold, size: moment.scaledSize, change.turn)
    }
    func sides(at progress: Double) -> [Turn] {
      box(at: progress).sides.map { turn in
        Turn(matrix: moment.outer * depth * turn.matrix * depth * moment.inner, brightness: turn.brightness)
      }
    }
    // Thick sides change places as the viewer passes their shared edge, where the walls that they hide are edge-on.
    let viewer = (moment.outer * depth * box(at: progress).ridge).viewer
    let isIncomingNearer = (viewer.lowHalf * edge.direction).sum() > 0
    // On a turned layer the box's other side is in view from the start. It fades in, so that it does not pop up. A
    // slab's side shows its edge even when it faces away.
    func presence(ofResting side: Turn, distance: Double) -> Double {
      let wouldShow = side.matrix.viewer.z > 0 || moment.slab.thickness > 0 || fold < 1
      return wouldShow ? min(abs(distance) * Self.cubeFadeSpeed, 1) : 1
    }
    let presences = [
      presence(ofResting: sides(at: 1)[0], distance: 1 - progress),
      presence(ofResting: sides(at: 0)[1], distance: progress),
    ]
    let inView = sides(at: progress).enumerated().filter {
      moment.slab.thickness > 0 || !$0.element.matrix.showsReverse
    }
    return .space(
      inView.map { index, turn in
        var posed = plane(.face(moment.pose(faces[index])), turn.matrix, moment)
        // The inside of the box has no face.
        posed.matrix = moment.slab.front(turn.matrix)
        posed.brightness *= turn.brightness
        posed.opacity *= presences[index]
        let isOutgoing = index == 0
        let side = BoxSide(isOutgoing: isOutgoing, presence: presences[index], isNearer: isOutgoing != isIncomingNearer)
        if inView.count > 1 { posed.boxSide = side }
        return posed
      })
  }
}

extension PosedLayer {
  /// One layer that turns into another in the same plane, of which `share` shows. Either may show nothing.
  fileprivate init?(_ old: PosedLayer?, dissolvingInto new: PosedLayer?, share: Double) {
    if let old {
      self = old
      if let new { successor = PosedSuccessor(layer: new, share: share) } else { opacity *= 1 - share }
    } else if let new {
      self = new
      opacity *= share
    } else {
      return nil
    }
  }
}

extension ClosedRange<Double> {
  /// The share of the range that lies below a value.
  func share(upTo value: Double) -> Double {
    Swift.min(Swift.max((value - lowerBound) / (upperBound - lowerBound), 0), 1)
  }
}
