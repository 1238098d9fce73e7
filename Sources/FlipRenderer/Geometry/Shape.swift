/// A rounded rectangle as the screen sees it.
struct Shape: Equatable {
  /// From pixels to the rectangle's own coordinates, whose origin is its top left.
  var toLocal: Homography
  var size: SIMD2<Double>
  var radius = 0.0
  /// Pixels by which the left, top, right and bottom sides are moved out. Two smooth edges on one line would let
  /// the backdrop through, so a side that something else will cover or cut is moved out of the way.
  var bleed = SIMD4<Double>.zero
  /// One more boundary: a parent's horizon, or the line along which another layer cuts this one.
  var limit: Line?

  /// A shape that is thinner than this many pixels gets its coverage from its exact area.
  static let sliver = 2.0

  init(toLocal: Homography, size: SIMD2<Double>, radius: Double = 0) {
    (self.toLocal, self.size, self.radius) = (toLocal, size, radius)
  }

  init(_ area: PixelRect) { self.init(toLocal: .translation(-SIMD2(area.corner)), size: SIMD2(area.size)) }

  /// The left, top, right and bottom sides of a rectangle `inset` inside this one, as distances in pixels.
  func sides(inset: Double = 0) -> [Line] {
    let far = size - inset
    return [
      toLocal.pullBack([1, 0, -inset]).normalized, toLocal.pullBack([0, 1, -inset]).normalized,
      toLocal.pullBack([-1, 0, far.x]).normalized, toLocal.pullBack([0, -1, far.y]).normalized,
    ]
  }

  var drawnSides: [Line] {
    var sides = sides()
    for index in 0..<4 { sides[index].z += bleed[index] }
    return sides
  }

  /// All that bounds the shape, apart from its corners.
  var boundaries: [Line] { limit.map { drawnSides + [$0] } ?? drawnSides }

  /// Bounds a convex area that lies wholly inside the shape and a border of this width.
  func interior(border: Double) -> [Line] {
    guard 2 * border < size.min() else { return [Line(0, 0, -1)] }
    var lines = border > 0 ? sides(inset: border) : drawnSides
    if let limit { lines.append(limit) }
    guard radius > border else { return lines }
    // Each corner is cut off along its arc's chord.
    let chord = radius + border
    for corner in [Line(1, 1, 0), Line(-1, 1, size.x), Line(1, -1, size.y), Line(-1, -1, size.sum())] {
      lines.append(toLocal.pullBack(corner.pushedOut(by: -chord)).normalized)
    }
    return lines
  }

  func polygon(within area: PixelRect) -> [SIMD2<Double>] { boundaries.reduce(area.polygon) { $0.clipped(by: $1) } }

  /// The pixels of `area` that the shape may touch.
  func bounds(within area: PixelRect) -> PixelRect {
    var plain = self
    plain.bleed = .zero
    let margin = bleed.max() > 0 ? 1 : 0
    let tight = PixelRect(around: plain.polygon(within: area.grown(by: margin)))
    return tight.isEmpty ? .empty : tight.grown(by: margin).intersection(area)
  }

  /// The corners on the screen, clockwise from the top left. Nil when one is behind the viewer.
  var corners: [SIMD2<Double>]? {
    guard let toScreen = toLocal.inverse else { return nil }
    let local: [SIMD2<Double>] = [.zero, [size.x, 0], size, [0, size.y]]
    return local.allSatisfy { toScreen.w.value(at: $0) > 0 } ? local.map(toScreen.apply) : nil
  }

  /// The upright block between the corners, short of the round ones. It is a guess at what the shape fills.
  var uprightMiddle: PixelRect {
    var straight = self
    (straight.toLocal, straight.size.y) = (.translation([0, -radius]) * toLocal, size.y - 2 * radius)
    guard let corners = straight.corners else { return .empty }
    let (xs, ys) = (corners.map(\.x).sorted(), corners.map(\.y).sorted())
    return PixelRect(around: [[xs[1], ys[1]], [xs[2], ys[2]]]).grown(by: isPixelAligned ? 0 : -1)
  }

  /// The least distance in pixels between opposite sides, at the rectangle's middle.
  var thickness: Double {
    guard let middle = toLocal.inverse?.apply(to: size / 2) else { return 0 }
    let distances = sides().map { abs($0.value(at: middle)) }
    return min(distances[0] + distances[2], distances[1] + distances[3])
  }

  /// Whether the shape is exactly a block of pixels.
  var isPixelAligned: Bool {
    toLocal.isAxisAligned && radius == 0 && limit == nil && corners?.allSatisfy(\.isWhole) == true
  }
}
