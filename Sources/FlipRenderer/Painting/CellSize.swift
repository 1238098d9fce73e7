/// How large the rectangles of a picture in perspective may be.
struct CellSize {
  var width = TileGrid.side
  var height = TileGrid.side
  /// Whether an affine fit over one rectangle is within `tolerance`.
  var isAffine = true

  /// The most by which an affine fit may misplace a point, in screen pixels.
  static let tolerance = 0.08
  /// The linear rasterizer is the slower one for rectangles smaller than this.
  private static let smallestAffineArea = 256
  /// The share by which a picture's scale may change within a rectangle that has one filter.
  private static let mostDrift = 0.07

  /// `bend` is the share by which the scale changes from one pixel to the next.
  init(bend: SIMD2<Double>) {
    func error(_ width: Int, _ height: Int) -> Double {
      let (w, h) = (Double(width), Double(height))
      return max(bend.x * w * w / 8 + bend.y * w * h / 4, bend.y * h * h / 8 + bend.x * w * h / 4)
    }
    // Wide is better than tall: the rasterizer works row by row.
    while !(error(width, height) <= Self.tolerance), isAffine {
      if error(width, height / 2) <= max(Self.tolerance, error(width / 2, height)) { height /= 2 } else { width /= 2 }
      isAffine = width * height >= Self.smallestAffineArea
    }
    guard !isAffine else { return }
    (width, height) = (32, 32)
    while width > 4, !(bend.x * Double(width) <= Self.mostDrift) { width /= 2 }
    while height > 4, !(bend.y * Double(height) <= Self.mostDrift) { height /= 2 }
  }
}
