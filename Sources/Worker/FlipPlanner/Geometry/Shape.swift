/// A rounded rectangle as the screen sees it.
struct Shape: Hashable {
  /// From pixels to the rectangle's own coordinates, whose origin is its top left.
  var toLocal: ScreenToLayer
  var size: SIMD2<Double>
  var radius = 0.0
  /// Pixels by which the left, top, right and bottom sides are moved out. Two smooth edges on one line would let
  /// the background through, so a side that something else will cover or cut is moved out of the way.
  var bleed = SIMD4<Double>.zero
  /// One more boundary: a parent's horizon, or the line along which another layer cuts this one.
  var limit: ScreenLine?

  init(toLocal: ScreenToLayer, size: SIMD2<Double>, radius: Double = 0) {
    self.toLocal = toLocal
    self.size = size
    self.radius = radius
  }

  /// A shape that is exactly these pixels.
  init(_ area: PixelRect) { self.init(toLocal: .translation(-SIMD2(area.corner)), size: SIMD2(area.size)) }

  /// From pixels to points that are measured from the rectangle's centre.
  var toCentred: ScreenToLayer { toLocal.measuring(from: size / 2) }

  /// A line of the rectangle's plane, as a distance in pixels.
  func onScreen(_ line: Line<LayerSpace>) -> ScreenLine { toLocal.pullBack(line).normalized }

  /// The left, top, right and bottom sides of a rectangle `inset` inside this one, as distances in pixels.
  func sides(inset: Double = 0) -> [ScreenLine] {
    let far = size - inset
    return [
      onScreen(Line(1, 0, -inset)), onScreen(Line(0, 1, -inset)),
      onScreen(Line(-1, 0, far.x)), onScreen(Line(0, -1, far.y)),
    ]
  }

  /// The sides where they are drawn, which is after their bleed.
  var drawnSides: [ScreenLine] {
    var sides = sides()
    for index in sides.indices { sides[index] = sides[index].pushedOut(by: bleed[index]) }
    return sides
  }

  /// All that bounds the shape, apart from its corners.
  var boundaries: [ScreenLine] {
    guard let limit else { return drawnSides }
    return drawnSides + [limit]
  }

  /// Bounds a convex area that lies wholly inside the shape and a border of this width.
  func interior(border: Double) -> [ScreenLine] {
    guard 2 * border < size.min() else { return [.nowhere] }
    var lines = border > 0 ? sides(inset: border) : drawnSides
    if let limit { lines.append(limit) }
    guard radius > border else { return lines }
    // Each corner is cut off along its arc's chord.
    let throughCorners: [Line<LayerSpace>] = [
      Line(1, 1, 0), Line(-1, 1, size.x), Line(1, -1, size.y), Line(-1, -1, size.sum()),
    ]
    return lines + throughCorners.map { onScreen($0.pushedOut(by: -(radius + border))) }
  }

  /// All that it may paint of each row of tiles. A shape that is turned leaves the corners of its bounds alone.
  func tileRows(in bounds: PixelRect) -> [PixelRect] {
    // The extra pixel is for a sliver, whose exact coverage is rounded outward.
    Region(boundaries.map { $0.pushedOut(by: 1) }).tileRows(in: bounds)
  }

  func polygon(within area: PixelRect) -> Polygon { area.polygon.clipped(by: boundaries) }

  /// The pixels of `area` that the shape may touch.
  func bounds(within area: PixelRect) -> PixelRect {
    // A block of pixels may be cut by its bounds alone, so they are exact.
    guard bleed != .zero, !isPixelAligned else { return PixelRect(around: polygon(within: area)).intersection(area) }
    var plain = self
    plain.bleed = .zero
    let margin = bleed.max() > 0 ? 1 : 0
    let tight = PixelRect(around: plain.polygon(within: area.grown(by: margin)))
    return tight.isEmpty ? .empty : tight.grown(by: margin).intersection(area)
  }

  /// The corners on the screen, clockwise from the top left. Nil when one is behind the viewer.
  var corners: Polygon? {
    guard let toScreen = toLocal.inverse else { return nil }
    let local: [Point<LayerSpace>] = [.origin, Point(x: size.x, y: 0), Point(size), Point(x: 0, y: size.y)]
    guard local.allSatisfy({ toScreen.w.value(at: $0) > 0 }) else { return nil }
    return local.map(toScreen.apply)
  }

  /// The upright block between the corners, without the rows of the round ones. The shape may not fill all of it, so
  /// callers have to check.
  var uprightMiddle: PixelRect {
    let straight = Shape(toLocal: toLocal.measuring(from: [0, radius]), size: [size.x, size.y - 2 * radius])
    guard let corners = straight.corners else { return .empty }
    let xs = corners.map(\.x).sorted()
    let ys = corners.map(\.y).sorted()
    let middle = PixelRect(around: [Point(x: xs[1], y: ys[1]), Point(x: xs[2], y: ys[2])])
    return isPixelAligned ? middle : middle.grown(by: -1)
  }

  /// The least distance in pixels between opposite sides, at the rectangle's middle.
  var thickness: Double {
    guard let middle = toLocal.inverse?.apply(to: Point(size / 2)) else { return 0 }
    let distances = SIMD4(sides().map { abs($0.value(at: middle)) })
    return min(distances[0] + distances[2], distances[1] + distances[3])
  }

  /// Whether it is so thin that its coverage has to come from its exact area.
  var isSliver: Bool { !toLocal.isAxisAligned && !(thickness >= Tuning.sliverThickness) }

  /// Whether the shape is exactly a block of pixels.
  var isPixelAligned: Bool {
    toLocal.isAxisAligned && radius == 0 && limit == nil && corners?.allSatisfy(\.xy.isWhole) == true
  }
}
