import FlipPixels

/// One painting of a group: where it goes, and what of it has to be painted.
struct Canvas {
  let group: Group
  let target: Target
  let grid: TileGrid
  /// Set when the result goes straight to a frame, so that the target need not hold all of it.
  let frame: PackedFrame?

  init(_ group: Group, target: Target, grid: TileGrid, frame: PackedFrame? = nil) {
    (self.group, self.target, self.grid, self.frame) = (group, target, grid, frame)
    grid.hideCovered(by: group.drawings)
  }
}
