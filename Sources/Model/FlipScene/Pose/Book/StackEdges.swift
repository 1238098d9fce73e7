// The edges of the leaves that lie in a stack. An open book's stack leans outward, so its outer edge shows even to a
// viewer who looks straight down.
extension BookScene {
  /// As shares of a page's length from the spine: how deep a stack is for each leaf, and with all of a long book's.
  private static let stackDepths = (ofLeaf: 0.006, most: 0.04)
  /// In the same unit: from one line on an edge to the next, and a line's own width.
  private static let edgeLines = (spacing: 0.0055, width: 0.0018)
  /// The share of its way over which a leaf joins a stack. A riffle's leaves follow one another by more, so a stack has
  /// lost its edges before its last leaf lifts.
  private static let settling = 0.07
  private static let edgeColor = SIMD4(0.93, 0.92, 0.89, 1)
  private static let edgeLineColor = SIMD4(0.66, 0.64, 0.6, 1)
  /// The edges along the top and the bottom of the pages get less light than the outer one.
  private static let brightnessOfEnds = 0.85

  /// How far a stack reaches under its top page, and as far outward.
  func depth(of stack: Stack) -> Double {
    let leafCount = Double(book.layout.leafCount)
    let lying = stack == .turned ? positions.turnedCount : book.layout.leafCount - positions.firstUnturned
    let count = positions.flights.reduce(Double(lying)) { count, flight in
      let distance = stack == .turned ? 1 - flight.progress : flight.progress
      return count + Double(flight.leaves.count) * max(1 - distance / Self.settling, 0)
    }
    let ofLeaf = min(Self.stackDepths.ofLeaf, Self.stackDepths.most / leafCount)
    return max(count - 1, 0) * ofLeaf * page.x
  }

  /// Those of a stack's three open walls that face the viewer.
  func edges(of stack: Stack) -> [PosedLayer] {
    let outward = stack.outward
    let outer = wall(
      of: stack, from: [outward * page.x, 0], to: [outward * page.x, page.y], facing: [outward, 0, 1, 0])
    let ends = [(y: 0, side: -1.0), (y: page.y, side: 1.0)].map { y, side in
      var end = wall(of: stack, from: [0, y], to: [outward * page.x, y], facing: [0, side, 0, 0])
      end?.brightness = Self.brightnessOfEnds
      return end
    }
    return ([outer] + ends).compactMap { $0 }
  }

  /// The wall along which a stack is bound. Nil when it does not show.
  func spine(of stack: Stack) -> PosedLayer? {
    // From above, an open book's other stack hides it.
    guard toLayer.showsReverse || !Stack.allCases.allSatisfy(holdsLeaves) else { return nil }
    var spine = wall(of: stack, from: .zero, to: [0, page.y], facing: [-stack.outward, 0, -1, 0])
    spine?.content = .face(PosedFace(background: Self.edgeLineColor, sublayers: []))
    return spine
  }

  /// It runs along an axis. Nil when it has no height, or faces away from the viewer.
  private func wall(of stack: Stack, from start: SIMD2<Double>, to end: SIMD2<Double>, facing normal: SIMD4<Double>)
    -> PosedLayer?
  {
    let depth = depth(of: stack)
    let length = abs((end - start).sum())
    let along = SIMD4(lowHalf: (end - start) / length, highHalf: .zero)
    let down = SIMD4(stack.outward, 0, -1, 0)
    let matrix = toLayer * Matrix4(x: along, y: down, z: normal, w: SIMD4(start.x, start.y, 0, 1))
    guard depth.isNormal, !matrix.showsReverse else { return nil }
    var wall = PosedLayer(plain: edgeFace(length: length, depth: depth), size: [length, depth], matrix: matrix)
    // Its lines lie inside it, so it needs no group to cut them.
    wall.clips = false
    return wall
  }

  /// Paper with fine lines. They are counted from the bottom of the stack, so that they move out as it grows.
  private func edgeFace(length: Double, depth: Double) -> PosedFace {
    let ink = PosedFace(background: Self.edgeLineColor, sublayers: [])
    let lines = stride(from: depth, to: 0, by: -Self.edgeLines.spacing * page.x).map { bottom in
      let width = min(Self.edgeLines.width * page.x, bottom)
      return PosedNode.layer(PosedLayer(plain: ink, size: [length, width], matrix: .translation([0, bottom - width])))
    }
    return PosedFace(background: Self.edgeColor, sublayers: lines)
  }
}
