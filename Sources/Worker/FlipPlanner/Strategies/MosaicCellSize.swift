/// How large the rectangles of a mosaic may be. Both sides are powers of two.
struct MosaicCellSize {
  private(set) var width = TileGrid.side
  private(set) var height = TileGrid.side
  /// Whether an affine fit over one rectangle is within `Tuning.fitTolerance`.
  private(set) var isAffine = true

  /// `bend` is the share by which the scale changes from one pixel to the next.
  init(bend: SIMD2<Double>) {
    while isAffine, !(Self.fitError(width, height, bend: bend) <= Tuning.fitTolerance) {
      let whenLower = Self.fitError(width, height / 2, bend: bend)
      let whenNarrower = Self.fitError(width / 2, height, bend: bend)
      // Wide is better than tall: the rasterizer works row by row.
      if whenLower <= max(Tuning.fitTolerance, whenNarrower) { height /= 2 } else { width /= 2 }
      isAffine = width * height >= Tuning.smallestAffineCell
    }
    guard !isAffine else { return }
    width = Self.sideWithOneFilter(bend: bend.x)
    height = Self.sideWithOneFilter(bend: bend.y)
  }

  /// The most pixels by which an affine fit misplaces a point: the sag along one axis, and the twist between both.
  private static func fitError(_ width: Int, _ height: Int, bend: SIMD2<Double>) -> Double {
    let w = Double(width)
    let h = Double(height)
    return max(bend.x * w * w / 8 + bend.y * w * h / 4, bend.y * h * h / 8 + bend.x * w * h / 4)
  }

  /// True perspective misplaces nothing, so only the filter limits a side.
  private static func sideWithOneFilter(bend: Double) -> Int {
    let sides = Tuning.perspectiveCellSides
    var side = sides.upperBound
    while side > sides.lowerBound, !(bend * Double(side) <= Tuning.mostScaleDrift) { side /= 2 }
    return side
  }
}
