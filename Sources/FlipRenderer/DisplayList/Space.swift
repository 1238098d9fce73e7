import FlipScene

/// Orders layers that share a 3D space from far to near, and cuts those that pass through each other.
///
/// A plane's depth is a linear function of the pixel, so two planes change places along a straight line on the screen.
/// Cutting there keeps edges smooth and translucency exact, which a depth buffer would not.
struct Space {
  private struct Plane {
    var composer: LayerComposer
    var drawings: [Drawing]
    /// Larger is nearer. All planes' depths carry the same positive factor.
    var depth: Line
  }

  private struct Piece {
    var plane: Int
    var polygon: [SIMD2<Double>]
    var cuts: [(line: Line, isFarPart: Bool)] = []
  }

  private enum Side {
    case level, nearer, farther
    case both(Line)
  }

  private var planes: [Plane] = []
  private var pieces: [Piece] = []
  private let parent: Stage

  init(_ layers: [PosedLayer], on parent: Stage) throws {
    self.parent = parent
    for layer in layers {
      guard let composer = LayerComposer(layer, on: parent) else { continue }
      let drawings = try composer.drawings()
      guard !drawings.isEmpty else { continue }
      let toLocal = composer.stage.toLocal
      let polygon =
        composer.staysInside && layer.shadow == nil
        ? Shape(toLocal: toLocal, size: layer.size).polygon(within: parent.clip)
        : drawings.bounds.polygon.clipped(by: toLocal.w)
      pieces.append(Piece(plane: planes.count, polygon: polygon))
      let depth = toLocal.pullBack([layer.matrix.x.z, layer.matrix.y.z, layer.matrix.w.z])
      planes.append(Plane(composer: composer, drawings: drawings, depth: depth))
    }
  }

  func drawings() throws -> [Drawing] {
    let ordered = sorted(pieces)
    let joined = try closingSeams(order: ordered.map(\.plane))
    return ordered.flatMap { piece in
      piece.cuts.reduce(joined[piece.plane]) { $0.cut(by: $1.line, isFarPart: $1.isFarPart) }
    }
  }

  private func side(of piece: Piece, against plane: Int) -> Side {
    let (own, other) = (planes[piece.plane].depth, planes[plane].depth)
    let isLevel = piece.polygon.allSatisfy { point in
      abs((own - other).value(at: point)) <= 1e-7 * (abs(own.value(at: point)) + abs(parent.toLocal.w.value(at: point)))
    }
    if isLevel { return .level }
    let line = (own - other).normalized
    let distances = piece.polygon.map(line.value)
    let (least, most) = (distances.min() ?? 0, distances.max() ?? 0)
    // Faces that only touch are not cut for a rounding error.
    if least < -0.05, most > 0.05 { return .both(line) }
    return least + most > 0 ? .nearer : .farther
  }

  /// Binary space partitioning, with a list of work in place of recursion, since the tree can be deep.
  private func sorted(_ pieces: [Piece]) -> [Piece] {
    var ordered: [Piece] = []
    var work = [(pieces: pieces, isSorted: false)]
    while let (pieces, isSorted) = work.popLast() {
      guard !isSorted, pieces.count > 1 else {
        ordered += pieces
        continue
      }
      let divider = leastCutting(pieces)
      var (farther, level, nearer) = ([Piece](), [Piece](), [Piece]())
      for piece in pieces {
        switch piece.plane == divider ? .level : side(of: piece, against: divider) {
        case .level: level.append(piece)
        case .nearer: nearer.append(piece)
        case .farther: farther.append(piece)
        case .both(let line):
          nearer.append(
            Piece(plane: piece.plane, polygon: piece.polygon.clipped(by: line), cuts: piece.cuts + [(line, false)]))
          farther.append(
            Piece(plane: piece.plane, polygon: piece.polygon.clipped(by: -line), cuts: piece.cuts + [(-line, true)]))
        }
      }
      work += [(nearer, false), (level, true), (farther, false)]
    }
    return ordered
  }

  private func leastCutting(_ pieces: [Piece]) -> Int {
    let candidates = [3, 2, 4, 1, 5, 0].map { pieces[$0 * pieces.count / 6].plane }
    let cuts = candidates.map { plane in
      pieces.count { if case .both = side(of: $0, against: plane) { true } else { false } }
    }
    return zip(candidates, cuts).min { $0.1 < $1.1 }?.0 ?? pieces[0].plane
  }

  /// Where two opaque faces share an edge, moves the farther one's edge under the nearer face.
  private func closingSeams(order: [Int]) throws -> [[Drawing]] {
    var drawings = planes.map(\.drawings)
    var nearerEdges: [SIMD4<Int>: (line: Line, thickness: Double)] = [:]
    var seen: Set<Int> = []
    for index in order.reversed() where seen.insert(index).inserted {
      var composer = planes[index].composer
      let outline = composer.outline
      guard let corners = outline.corners else { continue }
      let hides = drawings[index].contains { $0.isOpaque && $0.shape.size == outline.size }
      let before = composer.stage.seams.count
      for (side, line) in outline.sides().enumerated() {
        let ends = [corners[(side + 3) % 4], corners[side]]
          .map { SIMD2(PixelRect.floor($0.x * 16 + 0.37), PixelRect.floor($0.y * 16 + 0.37)) }
          .sorted { ($0.x, $0.y) < ($1.x, $1.y) }
        let key = SIMD4(lowHalf: ends[0], highHalf: ends[1])
        if let nearer = nearerEdges[key] {
          let liesBeside = line.x * nearer.line.x + line.y * nearer.line.y < 0
          composer.stage.seams.append((line, min(nearer.thickness, 1) * (liesBeside ? 1 : -1)))
        } else if hides {
          nearerEdges[key] = (line, outline.thickness)
        }
      }
      if composer.stage.seams.count > before { drawings[index] = try composer.drawings() }
    }
    return drawings
  }
}
