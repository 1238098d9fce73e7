/// A rectangle of pixels. The right and the bottom edge lie just outside it.
package struct PixelBox: Hashable, Sendable {
  package static let empty = PixelBox(width: 0, height: 0)

  package var left: Int
  package var top: Int
  package var right: Int
  package var bottom: Int

  package init(columns: Range<Int>, rows: Range<Int>) {
    left = columns.lowerBound
    top = rows.lowerBound
    right = columns.upperBound
    bottom = rows.upperBound
  }

  /// A box at the top left.
  package init(width: Int, height: Int) {
    self.init(columns: 0..<width, rows: 0..<height)
  }

  package var columns: Range<Int> { left..<right }
  package var rows: Range<Int> { top..<bottom }
  package var width: Int { right - left }
  package var height: Int { bottom - top }
  package var isEmpty: Bool { width == 0 || height == 0 }
}
