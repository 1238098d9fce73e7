/// The place of one sublayer in its parent's grid.
final class GridCell: Sendable {
  private let grid: Grid
  /// The column and the row, from 0.
  private let place: SIMD2<Double>
  private let sublayers: Int

  /// Nil when the parent has no grid.
  init?(_ index: Int, of sublayers: Int, in grid: Grid?) {
    guard let grid else { return nil }
    self.grid = grid
    self.sublayers = sublayers
    place = SIMD2(Double(index % grid.columns), Double(index / grid.columns))
  }

  func frame(in parentSize: SIMD2<Double>) -> Rect {
    let size = grid.cellSize(for: sublayers, in: parentSize)
    return Rect(origin: grid.padding + place * (size + grid.gap), size: size)
  }
}

extension Grid {
  /// A side is 0 where the gaps and the padding take all of the room.
  func cellSize(for sublayers: Int, in parentSize: SIMD2<Double>) -> SIMD2<Double> {
    let columns = columns == Self.allColumns ? max(sublayers, 1) : columns
    let rows = (sublayers + columns - 1) / columns
    let counts = SIMD2(Double(columns), Double(max(rows, 1)))
    let room = parentSize - 2 * padding - (counts - 1) * gap
    return pointwiseMax(room / counts, .zero)
  }
}
