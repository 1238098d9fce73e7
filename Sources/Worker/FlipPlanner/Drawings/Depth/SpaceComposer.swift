import FlipScene

/// The layers of a shared space cross so often that sorting them would pass the limit `spaceCuts`.
package struct TooManyCuts: Error, CustomStringConvertible {
  let layerCount: Int

  package var description: String { "\(layerCount) sublayers cross so often that they need too many cuts" }
}

/// Draws layers that share a 3D space from far to near, and cuts those that pass through each other.
///
/// There is no depth buffer, which would give jagged crossings and wrong translucency. Each layer is composed by
/// itself, `DepthSorter` orders and cuts the results, and `SeamFinder` closes the hairlines between faces that meet. A
/// space that is too costly to sort whole is sorted one `ScreenCell` at a time. The composer is a value that lives for
/// one frame, on the worker's drawing thread.
struct SpaceComposer {
  private struct Plane {
    /// The layer as it was posed. The composer's may lack the shadow.
    let layer: PosedLayer
    var composer: LayerComposer
    var drawings: [Drawing]
    /// For a side of a cube transition: the shadow that it shares, and the number of the first plane that does.
    var box: (shadow: [Drawing], owner: Int)?

    var bounds: PixelRect { drawings.bounds.union(box?.shadow.bounds ?? .empty) }
  }

  /// A plane whose edges have been moved under the faces that it meets.
  private struct JoinedPlane {
    let drawings: [Drawing]
    let seams: [Stage.Seam]
    /// The point near which two lines are compared, since nearly parallel ones differ more the farther away.
    let centre: ScreenPoint

    /// Nil for a piece that sticks out past a seam. It lies over the other face, so it must not have a moved edge.
    func drawings(of piece: DepthSorter.Piece) -> [Drawing]? {
      let sticksOut = piece.cuts.contains { cut in seams.contains { $0.carries(-cut.line, near: centre) } }
      return sticksOut ? nil : drawings
    }
  }

  private var planes: [Plane] = []
  private var pieces: [DepthSorter.Piece] = []
  private let parent: Stage

  init(_ layers: [PosedLayer], on parent: Stage) throws {
    self.parent = parent
    var remaining = layers.map { LayerComposer($0, on: parent) }[...]
    while !remaining.isEmpty {
      guard let composer = remaining.removeFirst() else { continue }
      let startsBox = composer.hasSharableShadow && composer.layer.boxSide?.isOutgoing == true
      // The next layer has no composer when it is seen edge-on.
      if startsBox, let next = remaining.first.flatMap({ $0 }), next.layer.boxSide?.isOutgoing == false {
        remaining.removeFirst()
        try addBox(outgoing: composer, incoming: next)
      } else {
        add(Plane(layer: composer.layer, composer: composer, drawings: try composer.unblendedDrawings()))
      }
    }
  }

  /// Adds the two sides of a cube transition. They are sorted as if they had no shadow, so that neither cuts the other.
  private mutating func addBox(outgoing: LayerComposer, incoming: LayerComposer) throws {
    func withoutShadow(_ side: LayerComposer) throws -> Plane {
      let composer = side.withoutShadow
      return Plane(layer: side.layer, composer: composer, drawings: try composer.unblendedDrawings())
    }
    let first = try withoutShadow(outgoing)
    let second = try withoutShadow(incoming)
    let shadow = try BoxShadow.drawings((outgoing, first.drawings), (incoming, second.drawings))
    let box = (shadow: shadow, owner: planes.count)
    for var side in [first, second] {
      side.box = box
      add(side)
    }
  }

  private mutating func add(_ plane: Plane) {
    guard !plane.drawings.isEmpty || plane.box?.shadow.isEmpty == false else { return }
    let layer = plane.composer.layer
    let toLocal = plane.composer.stage.toLocal
    let polygon =
      if !plane.composer.spillsOver {
        Shape(toLocal: toLocal, size: layer.size).polygon(within: parent.clip)
      } else {
        plane.drawings.bounds.polygon.clipped(by: toLocal.w)
      }
    let depth = toLocal.pullBack(Line(layer.matrix.x.z, layer.matrix.y.z, layer.matrix.w.z))
    pieces.append(DepthSorter.Piece(plane: planes.count, depth: depth, polygon: polygon))
    planes.append(plane)
  }

  /// Throws `TooManyCuts`.
  func drawings() throws -> [Drawing] {
    let allowedCuts = parent.mostCuts + Tuning.freeCutsPerLayer * planes.count
    let effort = Tuning.wholeSpaceEffort
    var sorter = DepthSorter(
      scale: parent.toLocal.w, choice: .fewestCuts, cutsLeft: min(allowedCuts, effort.cuts),
      comparisonsLeft: effort.comparisons + effort.comparisonsPerLayer * planes.count)
    if let ordered = sorter.sorted(pieces) { return try drawings(of: ordered) }

    // Sorting compares and cuts even layers that are far apart on the screen. In a crowd, that is most of its work.
    sorter = DepthSorter(scale: parent.toLocal.w, choice: .evenSides, cutsLeft: allowedCuts, comparisonsLeft: .max)
    return try ScreenCell.all(in: parent.clip, around: planes.map(\.bounds)).flatMap { cell in
      var stage = parent
      stage.clip = cell.area
      let part = try SpaceComposer(cell.members.map { planes[$0].layer }, on: stage)
      guard let ordered = sorter.sorted(part.pieces) else { throw TooManyCuts(layerCount: planes.count) }
      return try part.drawings(of: ordered)
    }
  }

  private func drawings(of sorted: [DepthSorter.Piece]) throws -> [Drawing] {
    let ordered = withThickSidesInOrder(sorted)
    let joined = try closingSeams(order: ordered.map(\.plane))
    var shadowed: Set<Int> = []
    return ordered.flatMap { piece in
      let whole = joined[piece.plane]?.drawings(of: piece) ?? planes[piece.plane].drawings
      let part = piece.cuts.reduce(whole) { $0.cut(by: $1.line, isFarPart: $1.isFarPart) }
      // A cut makes a group, inside which there would be nothing to blend with.
      let body = part.blended(planes[piece.plane].layer.looks?.blend ?? .normal)
      // A box's shadow is painted before any of the box.
      guard let box = planes[piece.plane].box, shadowed.insert(box.owner).inserted else { return body }
      return box.shadow + body
    }
  }

  /// Puts the nearer side of a thick cube transition last. Sorting sees only faces, and these sides overlap only with
  /// their edges, so it may leave them in either order.
  private func withThickSidesInOrder(_ sorted: [DepthSorter.Piece]) -> [DepthSorter.Piece] {
    var placesByBox: [Int: [Int]] = [:]
    for (place, piece) in sorted.enumerated() {
      let layer = planes[piece.plane].layer
      guard let side = layer.boxSide, (layer.looks?.thickness ?? 0) > 0 else { continue }
      placesByBox[side.isOutgoing ? piece.plane : piece.plane - 1, default: []].append(place)
    }
    func isNearer(_ piece: DepthSorter.Piece) -> Bool { planes[piece.plane].layer.boxSide?.isNearer == true }
    var ordered = sorted
    for places in placesByBox.values {
      let pieces = places.map { sorted[$0] }
      for (place, piece) in zip(places, pieces.filter { !isNearer($0) } + pieces.filter(isNearer)) {
        ordered[place] = piece
      }
    }
    return ordered
  }

  /// The planes that share an edge with a nearer opaque face, by their numbers. A plane that is cut takes its turn
  /// where its farthest piece lies in the order.
  private func closingSeams(order: [Int]) throws -> [Int: JoinedPlane] {
    var joined: [Int: JoinedPlane] = [:]
    var finder = SeamFinder()
    var seen: Set<Int> = []
    let farToNear = order.filter { seen.insert($0).inserted }
    for index in farToNear.reversed() {
      var composer = planes[index].composer
      let seams = finder.seams(of: composer, drawn: planes[index].drawings)
      guard !seams.isEmpty else { continue }
      composer.stage.seams += seams
      joined[index] = JoinedPlane(drawings: try composer.unblendedDrawings(), seams: seams, centre: parent.clip.centre)
    }
    return joined
  }
}

extension Stage {
  /// The drawings of a shared space, or of the sides of a cube transition.
  func drawings(ofSpace layers: [PosedLayer]) throws -> [Drawing] {
    guard let first = layers.first, !first.isInSharedSpace else {
      return try SpaceComposer(layers, on: self).drawings().isolated()
    }
    // A cube is one layer, which blends with that layer's parent. A layer fades together with its content's shadow, so
    // that this does not show through it.
    let opacity = layers.map(\.opacity).max() ?? 1
    let castsOwnShadow = first.shadow?.shape == .content && first.shadow?.plane != .parent
    let fadesAsOne = castsOwnShadow && opacity > 0 && (first.looks?.blend ?? .normal) == .normal
    guard fadesAsOne else { return try SpaceComposer(layers, on: self).drawings() }
    var sides = layers
    for index in sides.indices { sides[index].opacity /= opacity }
    return try SpaceComposer(sides, on: self).drawings().faded(to: opacity)
  }
}
