/// Orders flat pieces from far to near by binary space partitioning, within a budget that all its calls share.
///
/// A plane's depth is a linear function of the pixel, so two planes change places along a straight line on the screen.
/// Cutting there keeps edges smooth and translucency exact, which a depth buffer would not.
struct DepthSorter {
  /// A layer, or a part that has been cut from one.
  struct Piece {
    /// The number of its layer.
    var plane: Int
    /// Larger is nearer.
    var depth: ScreenLine
    var polygon: Polygon
    var cuts: [(line: ScreenLine, isFarPart: Bool)] = []

    fileprivate func part(within line: ScreenLine, isFar: Bool) -> Piece {
      Piece(plane: plane, depth: depth, polygon: polygon.clipped(by: line), cuts: cuts + [(line, isFar)])
    }
  }

  /// How to pick the plane that divides some pieces.
  enum Choice {
    case fewestCuts
    /// Also avoids a plane that has nearly all pieces on one side, which would make sorting quadratic.
    case evenSides
  }

  private enum Side {
    case level, nearer, farther
    case both(ScreenLine)
  }

  /// The pieces that are tried as a divider, in sixths of their list.
  private static let candidates = [3, 2, 4, 1, 5, 0]
  /// Depths that differ by no more than this share of their size are level.
  private static let levelShare = 1e-7
  /// Faces that only touch are not cut for a rounding error of up to this many pixels.
  private static let touchingDistance = 0.05

  /// A positive factor by which all depths are multiplied, which makes them linear in screen pixels.
  let scale: ScreenLine
  let choice: Choice
  var cutsLeft: Int
  var comparisonsLeft: Int

  /// Nil when the budget runs out. It keeps a list of work in place of recursion, since the tree can be deep.
  mutating func sorted(_ pieces: [Piece]) -> [Piece]? {
    var ordered: [Piece] = []
    var work = [(pieces: pieces, isSorted: false)]
    while let (pieces, isSorted) = work.popLast() {
      guard !isSorted, pieces.count > 1 else {
        ordered += pieces
        continue
      }
      let divider = divider(of: pieces)
      var farther: [Piece] = []
      var level: [Piece] = []
      var nearer: [Piece] = []
      for piece in pieces {
        switch side(of: piece, against: divider) {
        case .level: level.append(piece)
        case .nearer: nearer.append(piece)
        case .farther: farther.append(piece)
        case .both(let line):
          nearer.append(piece.part(within: line, isFar: false))
          farther.append(piece.part(within: -line, isFar: true))
          cutsLeft -= 1
        }
      }
      comparisonsLeft -= (Self.candidates.count + 1) * pieces.count
      guard cutsLeft >= 0, comparisonsLeft >= 0 else { return nil }
      work += [(nearer, false), (level, true), (farther, false)]
    }
    return ordered
  }

  private func side(of piece: Piece, against divider: Piece) -> Side {
    guard piece.plane != divider.plane else { return .level }
    let gap = piece.depth - divider.depth
    let isLevel = piece.polygon.allSatisfy { point in
      let size = abs(piece.depth.value(at: point)) + abs(scale.value(at: point))
      return abs(gap.value(at: point)) <= Self.levelShare * size
    }
    if isLevel { return .level }
    let line = gap.normalized
    let distances = piece.polygon.lazy.map(line.value)
    let least = distances.min() ?? 0
    let most = distances.max() ?? 0
    if least < -Self.touchingDistance, most > Self.touchingDistance { return .both(line) }
    return least + most > 0 ? .nearer : .farther
  }

  private func divider(of pieces: [Piece]) -> Piece {
    let candidates = Self.candidates.map { pieces[$0 * pieces.count / Self.candidates.count] }
    let costs = candidates.map { cost(ofDividing: pieces, by: $0) }
    return zip(candidates, costs).min { $0.1 < $1.1 }?.0 ?? pieces[0]
  }

  private func cost(ofDividing pieces: [Piece], by divider: Piece) -> Int {
    var count = (cut: 0, nearer: 0, farther: 0)
    for piece in pieces {
      switch side(of: piece, against: divider) {
      case .level: break
      case .nearer: count.nearer += 1
      case .farther: count.farther += 1
      case .both: count.cut += 1
      }
    }
    switch choice {
    case .fewestCuts: return count.cut
    case .evenSides: return Tuning.cutWeight * count.cut + max(count.nearer, count.farther)
    }
  }
}
