// A layer that bends.
//
// A flat layer shows one side at a time, so posing can pick that side. Of a bent one the viewer may see parts of both.
// So both are posed, and the planner finds where each shows.
extension LayerTimeline {
  /// The parts of a flip in which a side changes to its new face. It is mostly turned away then, but a strong bend keeps
  /// some of it in view, so it dissolves.
  private static let bentFlipDissolve = (ofFirstSide: 0.75...1.0, ofOtherSide: 0.0...0.25)

  /// The layer's bend at one moment, in the space of its scaled rectangle with the origin at the centre.
  private struct Curve {
    let curvature: Double
    let fromSheet: Matrix4
    let toSheet: Matrix4

    init(of motion: Motion, _ moment: LayerMoment) {
      let axis = motion.number(.bendAxis, at: moment.time)
      let (sine, cosine) = sineAndCosine(degrees: axis)
      let length = abs(moment.scaledSize.x * cosine) + abs(moment.scaledSize.y * sine)
      let radians = motion.number(.bend, at: moment.time) * .pi / 180
      let anchor = (motion.anchor - 0.5) * moment.scaledSize
      curvature = length > 0 ? radians / length : 0
      fromSheet = .translation(anchor) * .rotationAboutZ(degrees: axis)
      toSheet = .rotationAboutZ(degrees: -axis) * .translation(-anchor)
    }
  }

  /// The layer while no transition runs.
  func poseBent(_ faces: Faces, _ moment: LayerMoment) -> PosedNode? {
    poseBent(contents(of: faces, moment), moment)
  }

  func poseBent(_ change: Change, progress: Double, _ moment: LayerMoment) -> PosedNode? {
    if case .flip(let edge) = change.transition { return flipBent(change, from: edge, progress: progress, moment) }
    func changing(from: FaceTimeline, to: FaceTimeline) -> PosedLayer.Content {
      content(of: change, progress: progress, from: from, to: to, moment)
    }
    var contents = Sides(front: changing(from: change.before.front, to: change.target.front))
    if let old = change.before.back, let new = change.target.back {
      contents.back = old === new ? .face(moment.pose(old)) : changing(from: old, to: new)
    }
    return poseBent(contents, moment)
  }

  private func contents(of faces: Faces, _ moment: LayerMoment) -> Sides<PosedLayer.Content> {
    Sides(front: .face(moment.pose(faces.front)), back: faces.back.map { .face(moment.pose($0)) })
  }

  private func poseBent(_ contents: Sides<PosedLayer.Content>, _ moment: LayerMoment) -> PosedNode? {
    let curve = Curve(of: motion, moment)
    let cylinder = Cylinder(matrix: moment.outer * curve.fromSheet, curvature: curve.curvature)
    let sides = sides(showing: contents, on: cylinder, toSheet: curve.toSheet * moment.inner, moment)
    return whole(of: [sides.front, sides.back], on: cylinder, moment)
  }

  /// The bend flattens as the card nears edge-on. Past that it is the new card's own, so that the flip ends in the
  /// layer's pose at rest whatever its axis and its anchor.
  private func flipBent(_ change: Change, from edge: Transition.Edge, progress: Double, _ moment: LayerMoment)
    -> PosedNode?
  {
    let turn = Turn.flip(from: edge, progress: progress, size: moment.scaledSize, change.turn)
    let curve = Curve(of: motion, moment)
    let cosine = sineAndCosine(degrees: 180 * progress).cosine
    let halfTurn = Matrix4.rotation(about: edge.axis, degrees: 180)
    let (ofOld, ofNew) = cosine >= 0 ? (Matrix4.identity, halfTurn) : (halfTurn, Matrix4.identity)
    let cylinder = Cylinder(
      matrix: moment.outer * turn.matrix * ofOld * curve.fromSheet, curvature: curve.curvature * abs(cosine))
    func card(_ faces: Faces, _ turned: Matrix4) -> Sides<PosedBend.Side> {
      self.sides(
        showing: contents(of: faces, moment), on: cylinder, toSheet: curve.toSheet * turned * moment.inner, moment)
    }
    func side(_ side: PosedBend.Side?, share: Double) -> PosedBend.Side? {
      var side = share > 0 ? side : nil
      side?.share = share
      side?.layer.brightness = turn.brightness
      return side
    }
    let old = card(change.before, ofOld)
    let new = card(change.target, ofNew)
    let ofFirst = Self.bentFlipDissolve.ofFirstSide.share(upTo: progress)
    let ofOther = Self.bentFlipDissolve.ofOtherSide.share(upTo: progress)
    // The new card's back takes the place of the old one's front.
    let (onFront, onBack) = change.startsReversed ? (ofOther, ofFirst) : (ofFirst, ofOther)
    let sides = [
      side(old.front, share: 1 - onFront), side(new.back, share: onFront),
      side(old.back, share: 1 - onBack), side(new.front, share: onBack),
    ]
    return whole(of: sides, on: cylinder, moment)
  }

  /// `toSheet` is that of the front. With no back, the reverse side has the front mirrored, or else nothing.
  private func sides(
    showing contents: Sides<PosedLayer.Content>, on cylinder: Cylinder, toSheet: Matrix4, _ moment: LayerMoment
  ) -> Sides<PosedBend.Side> {
    func side(_ content: PosedLayer.Content, _ toSheet: Matrix4) -> PosedBend.Side {
      PosedBend.Side(layer: plane(content, cylinder.matrix * toSheet, moment), toSheet: toSheet)
    }
    let back = contents.back.map { side($0, toSheet * moment.overturn(about: backAxis)) }
    return Sides(
      front: side(contents.front, toSheet),
      back: back ?? (isDoubleSided ? side(contents.front, toSheet * .reversingDepth) : nil))
  }

  /// The layer that holds the sides, and takes from them what acts on both as one.
  private func whole(of candidates: [PosedBend.Side?], on cylinder: Cylinder, _ moment: LayerMoment) -> PosedNode? {
    var sides = candidates.compactMap { $0 }
    guard var whole = sides.first?.layer else { return nil }
    whole.shadow?.plane = .parent
    for index in sides.indices {
      let activity = sides[index].layer.activity
      whole.activity.isChanging = whole.activity.isChanging || activity.isChanging
      whole.activity.isStill = whole.activity.isStill && activity.isStill
      sides[index].layer.opacity = 1
      sides[index].layer.shadow = nil
    }
    whole.bend = PosedBend(cylinder, shade: moment.shade, sides: sides)
    return .layer(whole)
  }
}
