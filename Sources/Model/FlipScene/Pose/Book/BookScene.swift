/// The parts of a book at one time, as sublayers of its layer: shadows, two stacks, and the leaves in the air.
///
/// Sublayers are flattened into their parent's plane. These are projected there from the place of the book's own viewer,
/// so they look exactly as solid parts would, however the book is turned. The layer's filter, mask, blend and opacity
/// then act on them as on any sublayers.
///
/// Parts are placed in *spine space*. Its x runs from the spine across the unturned pages, its y along the spine, and its
/// z up from the pages, so that one geometry serves every binding. The top pages of both stacks lie at z = 0.
struct BookScene {
  /// The leaves that lie on one side of the spine.
  enum Stack: CaseIterable {
    case turned, unturned

    /// The sign of x on its side.
    var outward: Double { self == .unturned ? 1 : -1 }
  }

  /// The last share of a leaf's way, over which the table's shadow spreads to where it lands.
  private static let landing = 0.8...1.0

  let book: BookTimeline
  let positions: LeafPositions
  let moment: LayerMoment
  /// A page's length from the spine to its outer edge, and along the spine.
  let page: SIMD2<Double>
  /// From spine space to the layer's plane.
  let toLayer: Matrix4
  /// A plain shadow, which the stacks cast on the table.
  var shadow: Shadow?
  /// From the points of the open spread to spine space.
  private let fromSpread: Matrix4
  private let isAnimated: Bool

  /// Nil when the book is seen edge-on, or has no area.
  init?(of book: BookTimeline, _ positions: LeafPositions, in layer: PosedLayer, _ moment: LayerMoment) {
    let layout = book.layout
    var viewer = layer.matrix.viewer
    // `scale` leaves z alone, but a smaller book's leaves rise less.
    let scale = moment.scaledSize / layer.size
    viewer.z /= abs(scale.x * scale.y).squareRoot()
    guard layer.size.min() > 0, viewer.z != 0, viewer.z.isFinite else { return nil }
    self.book = book
    self.positions = positions
    self.moment = moment
    isAnimated = layer.isAnimated
    page = layout.oriented(layer.size) * [0.5, 1]

    let orientation =
      switch layout.binding {
      case .left: Matrix4.identity
      case .right: Matrix4.scale([-1, 1])
      case .top: Matrix4(x: [0, 1, 0, 0], y: [1, 0, 0, 0])
      }
    let spine = layout.oriented([page.x, 0])
    fromSpread = orientation * .translation(-spine)
    // A closed book lies in the middle, and slides aside as its first or its last leaf opens.
    let closedAtFront = 1 - smoothStep(positions.progress(ofLeaf: 0))
    let closedAtBack = smoothStep(positions.progress(ofLeaf: layout.leafCount - 1))
    let slide = Matrix4.translation([(closedAtBack - closedAtFront) * page.x / 2, 0])
    let flattening = Matrix4(z: [
      -viewer.x / viewer.z, -viewer.y / viewer.z, viewer.z > 0 ? 1 : -1, -viewer.w / viewer.z,
    ])
    toLayer = flattening * .translation(spine) * orientation * slide
  }

  /// In painting order. What rests during a turn comes first, so that the planner can keep it.
  var parts: [PosedNode] {
    let stacks = Stack.allCases.filter(holdsLeaves)
    let shadows = nodes(tableShadows)
    let walls = nodes(stacks.flatMap(edges))
    let spines = stacks.compactMap(spine)
    let leaves = nodes(leavesInAir)
    if toLayer.showsReverse { return shadows + leaves + [joined(spines + stacks.map(underside))] + walls }
    let tops = [joined(stacks.map(topPage))]
    return shadows + tops + walls + nodes(spines + stacks.flatMap(shadowsOfLeaves)) + leaves
  }

  private func nodes(_ parts: [PosedLayer]) -> [PosedNode] { parts.map { .layer(active($0)) } }

  /// In a shared space, no hairline shows where two parts meet.
  private func joined(_ parts: [PosedLayer]) -> PosedNode {
    var layers = parts.map(active)
    for index in layers.indices { layers[index].isInSharedSpace = true }
    return .space(layers)
  }

  private func active(_ part: PosedLayer) -> PosedLayer {
    var layer = part
    layer.isAnimated = isAnimated
    // Where a part lies depends on the viewer, so it is never still in the layer's plane.
    layer.activity.isStill = false
    if !positions.flights.isEmpty { layer.activity.isChanging = true }
    return layer
  }

  func holdsLeaves(_ stack: Stack) -> Bool {
    stack == .turned ? positions.turnedCount > 0 : positions.firstUnturned < book.layout.leafCount
  }

  // MARK: Pages

  /// One side of a leaf, with the map from its face to the leaf as that lies unturned in spine space.
  func side(_ index: Int, underLeaf leaf: Matrix4) -> (layer: PosedLayer, toLeaf: Matrix4) {
    let isBack = !index.isMultiple(of: 2)
    let origin = origin(of: isBack ? .turned : .unturned)
    let lying = fromSpread * .translation(origin)
    let toLeaf = isBack ? Self.turning(by: 180) * lying : lying
    let face = book.face(ofSide: index, at: origin, moment)
    var layer = PosedLayer(plain: face, size: book.layout.oriented(page), matrix: leaf * toLeaf)
    layer.activity.hasStillOutline = moment.activity.hasStillOutline
    layer.activity.include(face)
    return (layer, toLeaf)
  }

  /// Lifts an unturned leaf about the spine.
  static func turning(by degrees: Double) -> Matrix4 { .rotation(about: .y, degrees: -degrees) }

  /// Where a stack's top page starts in the open spread.
  private func origin(of stack: Stack) -> SIMD2<Double> {
    let comesSecond = (stack == .unturned) != (book.layout.binding == .right)
    return comesSecond ? book.layout.oriented([page.x, 0]) : .zero
  }

  private func topPage(of stack: Stack) -> PosedLayer {
    switch stack {
    case .unturned: side(2 * positions.firstUnturned, underLeaf: toLayer).layer
    case .turned: side(2 * positions.turnedCount - 1, underLeaf: toLayer * Self.turning(by: 180)).layer
    }
  }

  /// The outside of the book, for a viewer who is under it.
  private func underside(of stack: Stack) -> PosedLayer {
    let depth = depth(of: stack)
    let bottom = toLayer * .translation([depth * stack.outward, 0], z: -depth)
    switch stack {
    case .unturned: return side(book.layout.sides.count - 1, underLeaf: bottom).layer
    case .turned: return side(0, underLeaf: bottom * Self.turning(by: 180)).layer
    }
  }

  // MARK: The shadow on the table

  /// The shadow of one stack dissolves into that of both as a leaf lands on the bare side.
  private var tableShadows: [PosedLayer] {
    guard shadow != nil else { return [] }
    let onTurned = Self.landing.share(upTo: positions.progress(ofLeaf: 0))
    let onUnturned = Self.landing.share(upTo: 1 - positions.progress(ofLeaf: book.layout.leafCount - 1))
    let onBoth = min(onTurned, onUnturned)
    let size = book.layout.oriented(page)
    return [
      tableShadow(under: Rect(origin: origin(of: .turned), size: size), opacity: onTurned - onBoth),
      tableShadow(under: Rect(origin: origin(of: .unturned), size: size), opacity: onUnturned - onBoth),
      tableShadow(under: Rect(origin: .zero, size: moment.asParent.size), opacity: onBoth),
    ].filter { $0.opacity > 0 }
  }

  private func tableShadow(under part: Rect, opacity: Double) -> PosedLayer {
    let nothing = PosedFace(background: .zero, sublayers: [])
    var caster = PosedLayer(plain: nothing, size: part.size, matrix: toLayer * fromSpread * .translation(part.origin))
    caster.shadow = shadow
    caster.opacity = opacity
    return caster
  }
}
