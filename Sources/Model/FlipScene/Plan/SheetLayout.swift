/// Where a sheet's cells lie, in pixels. They fill it row by row, from the left.
package struct SheetLayout: Equatable, Sendable {
  package let columns: Int
  package let gap: Int
  package let hasLabels: Bool

  /// A label is about a tenth as tall as its cell is wide, within these bounds.
  private static let labelHeights = 14...48

  /// The height of the strip under each cell. It is 0 with no labels.
  package func labelHeight(forCellWidth width: Int) -> Int {
    guard hasLabels else { return 0 }
    return min(max(width / 10, Self.labelHeights.lowerBound), Self.labelHeights.upperBound)
  }

  /// The top left of a cell.
  package func corner(ofCell index: Int, size: SIMD2<Int>) -> SIMD2<Int> {
    SIMD2(index % columns, index / columns) &* step(size)
  }

  /// The size of the whole sheet.
  func size(forCells count: Int, size: SIMD2<Int>) -> SIMD2<Int> {
    SIMD2(columns, (count + columns - 1) / columns) &* step(size) &- gap
  }

  /// From one cell's corner to that of the next, across and down.
  private func step(_ cell: SIMD2<Int>) -> SIMD2<Int> { cell &+ [0, labelHeight(forCellWidth: cell.x)] &+ gap }
}
