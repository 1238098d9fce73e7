import Glibc

// The leaves that are being turned, and their shadows on the stacks.
//
// A soft leaf is pulled over by its lower outer corner. Its tip leads and its root lags, and the difference is its bend.
// Both angles stay between the two stacks and rise with the progress, so a leaf passes through neither a stack nor a
// neighbour. The line from which it curves leans at first, which lifts the corner, and always misses the spine.
extension BookScene {
  /// The degrees to which a leaf has risen at the spine, and at its outer edge.
  private struct Rise {
    var root: Double
    var tip: Double
  }

  /// The power of the progress by which a soft leaf's root rises. At 1 the leaf would stay flat.
  private static let softness = 1.9
  /// How far the line from which a leaf curves leans at first, as a share of the page's shorter side.
  private static let cornerLead = 0.75
  private static let leafShade = 0.17
  /// How much darker still the inside of its curve gets, in the leaf's own shadow. That sets a leaf's two sides apart.
  private static let insideShade = 0.1
  /// Of a hard cover, as a share of the page's length from the spine.
  private static let coverThickness = 0.012
  private static let boardColor = SIMD4(0.78, 0.76, 0.72, 1)
  private static let shadowDarkness = 0.33
  /// How far a leaf's shadow spreads past it, for each point of its height.
  private static let shadowSpread = 0.5
  /// The share of the way to a leaf's edge for which its shadow keeps its darkness.
  private static let fullShadow = 0.8
  /// The power of its height by which a leaf darkens the stack that it leans away from.
  private static let shadowFalloff = 4.0
  /// The shadow fades in until the leaf is so high, as a share of the page's length from the spine.
  private static let shadowOnset = 0.15

  /// From the farthest to the nearest. A viewer sees fronts from the turned side, and backs from the other. A leaf's back
  /// is the outside of its curve, so it is nearer than any front behind it.
  var leavesInAir: [PosedLayer] {
    let flights = positions.flights
    if flights.count == 1, !isHard(flights[0]) { return [softLeaf(flights[0], showing: [.front, .back])] }
    func layers(of flight: LeafPositions.Flight, showing side: LeafSide) -> [PosedLayer] {
      isHard(flight) ? hardLeaf(flight, showing: side) : [softLeaf(flight, showing: [side])]
    }
    return flights.reversed().flatMap { layers(of: $0, showing: .front) }
      + flights.flatMap { layers(of: $0, showing: .back) }
  }

  private enum LeafSide { case front, back }

  private func isHard(_ flight: LeafPositions.Flight) -> Bool {
    book.layout.hardLeaves.contains(flight.leaves.lowerBound)
  }

  private func index(of side: LeafSide, of flight: LeafPositions.Flight) -> Int {
    side == .front ? 2 * flight.leaves.lowerBound : 2 * flight.leaves.upperBound - 1
  }

  private func rise(of flight: LeafPositions.Flight) -> Rise {
    let progress = flight.progress
    if isHard(flight) { return Rise(root: 180 * progress, tip: 180 * progress) }
    // A cover that is in the air too does not give way.
    let covers = positions.flights.filter(isHard).map(\.progress)
    let most = covers.filter { $0 > progress }.min() ?? 1
    let least = covers.filter { $0 < progress }.max() ?? 0
    return Rise(
      root: 180 * max(pow(progress, Self.softness), least), tip: 180 * min(1 - pow(1 - progress, Self.softness), most))
  }

  private func softLeaf(_ flight: LeafPositions.Flight, showing shown: [LeafSide]) -> PosedLayer {
    let rise = rise(of: flight)
    let left = 1 - flight.progress
    let lean = atan(Self.cornerLead * left * left * min(page.x / page.y, 1))
    let degrees = lean * 180 / .pi
    let leaf = toLayer * Self.turning(by: rise.root)
    let cylinder = Cylinder(
      matrix: leaf * .translation([0, page.y]) * .rotationAboutZ(degrees: degrees),
      curvature: (rise.tip - rise.root) * .pi / 180 / (page.x * cos(lean)), startsFlat: true)
    let leafToSheet = Matrix4.rotationAboutZ(degrees: -degrees) * .translation([0, -page.y])
    let sides = shown.map { which in
      var (layer, toLeaf) = side(index(of: which, of: flight), underLeaf: leaf)
      if which == .front { layer.brightness = 1 - Self.insideShade * smoothStep(2 * flight.progress) }
      return PosedBend.Side(layer: layer, toSheet: leafToSheet * toLeaf)
    }
    var whole = sides[0].layer
    whole.bend = PosedBend(cylinder, shade: Self.leafShade, sides: sides)
    return whole
  }

  /// Empty when the viewer sees the cover's other side.
  private func hardLeaf(_ flight: LeafPositions.Flight, showing shown: LeafSide) -> [PosedLayer] {
    let degrees = rise(of: flight).root
    let slab = Slab(thickness: Self.coverThickness * page.x, depthAxis: toLayer.z)
    var layer = side(index(of: shown, of: flight), underLeaf: toLayer * Self.turning(by: degrees)).layer
    guard !slab.showsReverse(layer.matrix) else { return [] }
    layer.matrix = slab.front(layer.matrix)
    layer.brightness = PosedBend.brightness(shade: Self.leafShade, cosine: sineAndCosine(degrees: degrees).cosine)
    layer.looks = PosedLooks(
      filter: nil, mask: nil, blend: .normal, backdropBlur: 0, thickness: slab.thickness, edgeColor: Self.boardColor,
      gloss: 0)
    return [layer]
  }

  /// The light is soft and comes from above. So a shadow is darkest under its leaf, and spreads as that rises.
  func shadowsOfLeaves(on stack: Stack) -> [PosedLayer] {
    // No shadow falls on a leaf in the air, so one on a stack would vanish as its top leaf lifts.
    guard !positions.isRiffling else { return [] }
    return positions.flights.compactMap { flight in
      let rise = rise(of: flight)
      let (height, overhang) = sineAndCosine(degrees: (rise.root + rise.tip) / 2)
      let covered = max(overhang * stack.outward, 0)
      let reach = covered + Self.shadowSpread * height
      let darkness = Self.shadowDarkness * smoothStep(height / Self.shadowOnset)
      let width = min(reach, 1)
      guard darkness > 0, width > 0 else { return nil }
      var face = PosedFace(background: .zero, sublayers: [])
      // The shadow of a leaf that leans the other way fades as that leaf sinks.
      let presence = overhang * stack.outward < 0 ? pow(height, Self.shadowFalloff) : 1
      let fadeStart = SIMD2(Self.fullShadow * covered / width, 0)
      face.gradient = PosedGradient(darkeningFrom: fadeStart, to: [reach / width, 0]) { share in
        darkness * presence * (1 - smoothStep(share))
      }
      return PosedLayer(plain: face, size: [width * page.x, page.y], matrix: toLayer * .scale([stack.outward, 1]))
    }
  }
}
