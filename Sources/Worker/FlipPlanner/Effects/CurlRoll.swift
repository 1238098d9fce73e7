import FlipScene

/// The cylinder round which a curling page is wound, from its bottom right corner. Lengths are in the page's points.
struct CurlRoll: Hashable {
  /// Toward the lifted corner.
  static let direction = SIMD2(0.8, 0.6)
  /// How far the shadows of `curl.frag` reach from the axis, in radii: over the sheet, and over what is uncovered.
  private static let shadowReach = (before: 1.9, beyond: 2.4)
  /// The most by which a point of the roll may seem to shift sideways for each point of its height. On a page that is
  /// seen more nearly edge-on, the roll is flattened to keep to this. It then vanishes with the page, and does not jump
  /// to the other side.
  private static let mostLean = 4.0
  /// The share of the page's diagonal that the band has to spare, for smooth edges.
  private static let spareShare = 0.01

  /// How far along `direction` from the page's centre the roll touches the page.
  let axis: Double
  let radius: Double
  /// From the page's centre, in homogeneous coordinates whose z is 1.
  let viewer: SIMD4<Double>
  private let pageSize: SIMD2<Double>
  /// The most that any point of the roll shifts sideways for each point of its height. It is at most `mostLean`.
  private let lean: Double

  /// `viewer` is measured from the page's top left, as `Matrix4.viewer` gives it.
  init(over pageSize: SIMD2<Double>, seenFrom viewer: SIMD4<Double>, progress: Double) {
    self.pageSize = pageSize
    let corner = (pageSize / 2 * Self.direction).sum()
    axis = corner - progress * 2 * corner
    radius = Self.radius(over: pageSize, progress: progress)
    let aside = viewer.lowHalf - viewer.w * pageSize / 2
    // No part of the band is farther from the page's centre than the diagonal is long.
    let farthestAside = aside.length + abs(viewer.w) * pageSize.length
    let height = max(abs(viewer.z), farthestAside / Self.mostLean, .leastNormalMagnitude)
    self.viewer = SIMD4(aside.x, aside.y, height, viewer.w) / height
    lean = farthestAside / height
  }

  /// The roll opens as the corner lifts, so that its shadow grows from nothing.
  private static func radius(over pageSize: SIMD2<Double>, progress: Double) -> Double {
    let shareOfSide = 0.1
    let opening = (atStart: 0.02, speed: 3.0)
    let openness = min(opening.atStart + opening.speed * progress.squareRoot() * (1 - progress / 2), 1)
    return shareOfSide * (pageSize.x * pageSize.y).squareRoot() * openness
  }

  /// From the page's points to those whose x is the distance past the axis, and whose y runs along the axis.
  var frame: Homography<LayerSpace, LayerSpace> {
    let across = Self.direction
    let turn = Homography<LayerSpace, LayerSpace>(u: Line(across.x, across.y, -axis), v: Line(-across.y, across.x, 0))
    return turn * Homography<LayerSpace, LayerSpace>.translation(-pageSize / 2)
  }

  /// How far to either side of the axis the roll itself may be seen.
  var reach: Double {
    // Across the axis, a ray leans by `tilt` for each point of its height. It meets the roll within this outline.
    let atAxis = (viewer.lowHalf * Self.direction).sum() - axis * viewer.w
    let farthest = radius * (lean + (1 + lean * lean).squareRoot())
    let tilt = abs(atAxis) + farthest * abs(viewer.w)
    return min(radius * (tilt + (1 + tilt * tilt).squareRoot()), farthest)
  }

  /// All that the roll and its shadows may cover, in `frame`. Winding moves no point of the sheet along the axis.
  var band: Rect {
    let spare = Self.spareShare * pageSize.length
    let outline = lean + (1 + lean * lean).squareRoot()
    let before = radius * max(Self.shadowReach.before, outline) + spare
    let beyond = radius * max(Self.shadowReach.beyond, outline) + spare
    // Only the part of the sheet that has reached the band can show in it, and no more than two turns of that.
    let page = Rect.unitCorners.map { ScreenPoint(frame.apply(to: Point(pageSize * $0)).xy) }
    let wound = page.clipped(by: [ScreenLine(1, 0, before), ScreenLine(-1, 0, 4 * .pi * radius + beyond)]).map(\.y)
    let margin = 2 * radius * lean + spare
    let start = (wound.min() ?? 0) - margin
    let end = (wound.max() ?? 0) + margin
    return Rect(-before, start, before + beyond, end - start)
  }
}
