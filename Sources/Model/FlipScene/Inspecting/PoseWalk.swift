/// What a posed layer comes from. Only an inspected timeline notes it.
final class PosedSource: Sendable {
  let timeline: LayerTimeline
  let parent: Parent
  let moment: LayerMoment

  init(_ timeline: LayerTimeline, in parent: Parent, _ moment: LayerMoment) {
    self.timeline = timeline
    self.parent = parent
    self.moment = moment
  }
}

extension PosedNode {
  /// The node with the source of its own planes. Those of a shared space have theirs, and the space gets a bare plane.
  func noting(_ source: PosedSource) -> PosedNode {
    var planes = layers
    if source.timeline.isSpace {
      let moment = source.moment
      planes.insert(
        PosedLayer(
          plain: PosedFace(background: .zero, sublayers: []), size: moment.asParent.size, matrix: moment.matrix), at: 0)
      planes[0].opacity = moment.opacity
    }
    for index in planes.indices where planes[index].source == nil { planes[index].source = source }
    if case .layer = self { return .layer(planes[0]) }
    return .space(planes)
  }
}

/// The way from a plane's points to the frame's pixels.
struct PlaneToFrame {
  /// To the frame, or else to the sheet of the innermost bend.
  var matrix: Matrix4
  /// The bends on the way, the innermost last. Each leads into a plane, whose matrix goes on from there.
  var bends: [(cylinder: Cylinder, matrix: Matrix4)] = []

  /// A plane that is flattened into this one.
  func entering(_ inner: Matrix4) -> PlaneToFrame {
    PlaneToFrame(matrix: matrix * Matrix4(z: .zero) * inner, bends: bends)
  }

  func entering(_ side: PosedBend.Side, of bend: PosedBend) -> PlaneToFrame {
    PlaneToFrame(matrix: side.toSheet, bends: bends + [(bend.cylinder, matrix * Matrix4(z: .zero))])
  }

  /// Nil behind the viewer.
  func place(of point: SIMD2<Double>) -> SIMD2<Double>? {
    var place = matrix * SIMD4(lowHalf: point, highHalf: [0, 1])
    for bend in bends.reversed() where place.w > 0 {
      place = bend.matrix * bend.cylinder.place(of: place.lowHalf / place.w)
    }
    let seen = place.lowHalf / place.w
    return place.w > 0 && seen.sum().isFinite ? seen : nil
  }

  /// Nil where no matrix can say it.
  var flat: PlaneMatrix? {
    let rows = [0, 1, 3].map { SIMD3(matrix.x[$0], matrix.y[$0], matrix.w[$0]) }
    return bends.isEmpty && rows.allSatisfy { $0.sum().isFinite } ? PlaneMatrix(rows: rows) : nil
  }
}

/// Goes through a posed frame as the planner does, and lists its layers.
struct PoseWalk {
  /// A face that shows, where it lies on its layer, and how much of it there is.
  private typealias Shown = (face: PosedFace, plane: PlaneToFrame, share: Double)

  let time: Double
  let places: [String: WrittenPlace]
  let isWanted: (WrittenPlace) -> Bool
  var found: [InspectedLayer] = []

  mutating func visit(_ nodes: [PosedNode], on parent: PlaneToFrame, opacity: Double) {
    for node in nodes {
      for layer in node.layers.fromFarToNear() {
        let share = layer.successor?.share ?? 0
        visit(layer, from: layer.source, on: parent, opacity: opacity * (1 - share))
        if let next = layer.successor { visit(next.layer, from: layer.source, on: parent, opacity: opacity * share) }
      }
    }
  }

  /// `source` is nil for a plane that is no layer of the job, such as a book's page.
  private mutating func visit(
    _ whole: PosedLayer, from source: PosedSource?, on parent: PlaneToFrame, opacity outer: Double
  ) {
    let opacity = outer * whole.opacity
    guard opacity > 0 else { return }
    var layer = whole
    var plane = parent.entering(whole.matrix)
    if let bend = whole.bend {
      let facing = bend.sides.filter { !$0.layer.matrix.showsReverse }
      guard let side = facing.max(by: { $0.share < $1.share }) ?? bend.sides.first else { return }
      layer = side.layer
      plane = parent.entering(side, of: bend)
    }
    let faces = Self.faces(of: layer, on: plane)
    if let source, let place = places[source.timeline.facts?.pointer ?? ""], isWanted(place) {
      let isSecond = if case .change(let change) = layer.content { change.progress >= 0.5 } else { false }
      let shown = faces[isSecond ? 1 : 0]
      found.append(describe(source, at: place, on: plane, in: parent, showing: shown, opacity: opacity))
    }
    for shown in faces { visit(shown.face.sublayers, on: shown.plane, opacity: opacity * shown.share) }
    visit(layer.looks?.mask ?? [], on: plane, opacity: 1)
  }

  /// The faces of a curl, a flap or a shader count as lying still.
  private static func faces(of layer: PosedLayer, on plane: PlaneToFrame) -> [Shown] {
    switch layer.content {
    case .face(let face): return [(face, plane, 1)]
    case .change(let change):
      let progress = min(max(change.progress, 0), 1)
      if case .push(let edge) = change.transition {
        func slid(by share: Double) -> PlaneToFrame {
          plane.entering(.translation(edge.direction * layer.size * share))
        }
        return [(change.from, slid(by: -progress), 1), (change.to, slid(by: 1 - progress), 1)]
      }
      let dissolves = change.transition == .crossDissolve
      return [(change.from, plane, dissolves ? 1 - progress : 1), (change.to, plane, dissolves ? progress : 1)]
    }
  }

  private func describe(
    _ source: PosedSource, at place: WrittenPlace, on plane: PlaneToFrame, in parent: PlaneToFrame,
    showing shown: Shown, opacity: Double
  ) -> InspectedLayer {
    let (timeline, moment) = (source.timeline, source.moment)
    let size = moment.asParent.size
    let face = shown.face.source
    let facePointer = face?.facts?.pointer ?? ""
    let facePlace = places[facePointer] ?? place
    let showsBack = facePointer == (timeline.facts?.pointer ?? "") + "/back"
    let isMirrored = timeline.facts?.hasBack == false && moment.showsReverse
    let turnedAbout = showsBack ? timeline.axis(thatBrought: face, moment) : nil
    let front = turnedAbout.map { plane.entering(moment.overturn(about: $0)) } ?? plane
    let corners = Rect.unitCorners.compactMap { front.place(of: $0 * size)?.tidied }
    let image = face?.imageToFace(shown.face.image).map(shown.plane.entering)
    return InspectedLayer(
      face: facePlace.pointer, faceLine: facePlace.line, side: showsBack || isMirrored ? .back : .front,
      corners: corners.count == Rect.unitCorners.count ? corners : nil, opacity: opacity.tidied,
      matrix: shown.plane.flat,
      imageMatrix: image?.flat, parentMatrix: parent.entering(source.parent.matrix).flat, place: place,
      writtenValues: timeline.values(at: time, in: source.parent, showing: face, size: size))
  }
}
