/// For each of llvmpipe's 64-pixel tiles in an area: which part of it is to be painted, and from which drawing on.
///
/// What lands outside that part does not matter, since it is never read. A rectangle that resamples is drawn whole or
/// not at all, so a pixel has the same bytes whichever others are painted with it.
final class TileGrid {
  private struct Tile {
    var damage = PixelRect.empty
    var firstDrawing = TileGrid.base
  }

  /// A large block of pixels that an opaque drawing fills.
  private struct Cover {
    let drawing: Int
    let core: PixelRect
    /// Whether its pixels have gone to the frame without passing through this grid's target.
    var isDelivered = false
  }

  static let side = 64
  /// The index of the base colour, which lies under the first drawing.
  static let base = -1
  /// Every rectangle is held against every cover, so there are few, and none is small.
  private static let mostCovers = 12
  private static let smallestCover = 4096

  let area: PixelRect
  /// A slab is always painted whole, so its rectangles may span tiles.
  private(set) var isSlab = false
  /// The columns and rows of the tiles.
  private let range: PixelRect
  private var tiles: [Tile]
  private var covers: [Cover] = []
  /// Around all the damage.
  private(set) var damaged = PixelRect.empty

  init(area: PixelRect, painted: Bool) {
    self.area = area
    range = Self.range(touching: area)
    tiles = Array(repeating: Tile(), count: range.width * range.height)
    if painted { damage(area) }
  }

  convenience init(slab: PixelRect) {
    self.init(area: slab, painted: true)
    isSlab = true
  }

  private static func range(touching area: PixelRect) -> PixelRect {
    area.isEmpty
      ? .empty
      : PixelRect(
        left: area.left >> 6, top: area.top >> 6, right: (area.right + 63) >> 6, bottom: (area.bottom + 63) >> 6)
  }

  static func tile(around pixel: SIMD2<Int>) -> PixelRect {
    let (left, top) = (pixel.x & -side, pixel.y & -side)
    return PixelRect(left: left, top: top, right: left + side, bottom: top + side)
  }

  /// The pixel at the top left of the first tile.
  var corner: SIMD2<Int> { range.corner &* Self.side }

  /// Visits each tile that `bounds` touches, with its place in `tiles` and the part of `bounds` in it.
  private func forEachSlot(touching bounds: PixelRect, _ visit: (Int, PixelRect) throws -> Void) rethrows {
    let touched = Self.range(touching: bounds)
    for row in touched.top..<touched.bottom {
      for column in touched.left..<touched.right {
        let tile = Self.tile(around: SIMD2(column << 6, row << 6))
        try visit((row - range.top) * range.width + column - range.left, tile.intersection(bounds))
      }
    }
  }

  // MARK: What shows

  /// Visits, tile by tile, the parts of `bounds` that are to be painted with a drawing.
  func forEachPart(of bounds: PixelRect, showing drawing: Int, _ visit: (PixelRect) throws -> Void) rethrows {
    try forEachSlot(touching: bounds.intersection(damaged)) { slot, part in
      let part = part.intersection(tiles[slot].damage)
      if tiles[slot].firstDrawing <= drawing, !part.isEmpty { try visit(part) }
    }
  }

  func shows(_ drawing: Int, within bounds: PixelRect) -> Bool {
    var found = false
    forEachPart(of: bounds, showing: drawing) { _ in found = true }
    return found
  }

  /// The same parts without what is covered, for a drawing whose bytes do not depend on how it is cut.
  func forEachBarePart(of bounds: PixelRect, showing drawing: Int, _ visit: (PixelRect) throws -> Void) rethrows {
    try forEachPart(of: bounds, showing: drawing) { part in
      try cut(part, around: { $0.drawing > drawing || $0.isDelivered && $0.drawing == drawing }, visit)
    }
  }

  private func cut(
    _ area: PixelRect, from start: Int = 0, around counts: (Cover) -> Bool, _ visit: (PixelRect) throws -> Void
  ) rethrows {
    for index in start..<covers.count where counts(covers[index]) && covers[index].core.overlaps(area) {
      return try area.forEachPart(outside: covers[index].core) { try cut($0, from: index + 1, around: counts, visit) }
    }
    try visit(area)
  }

  /// The tiles that the group of one drawing has to paint.
  func narrowed(to bounds: PixelRect, for drawing: Int) -> TileGrid {
    let grid = TileGrid(area: bounds, painted: false)
    forEachPart(of: bounds, showing: drawing) { grid.damage($0) }
    return grid
  }

  // MARK: Damage and cover

  func damage(_ bounds: PixelRect) {
    let bounds = bounds.intersection(area)
    forEachSlot(touching: bounds) { slot, part in tiles[slot].damage = tiles[slot].damage.union(part) }
    damaged = damaged.union(bounds)
  }

  /// Notes what opaque drawings fill, so that nothing is painted under them there.
  func hideCovered(by drawings: [Drawing]) {
    for index in drawings.indices.reversed() {
      let bounds = drawings[index].bounds.intersection(damaged)
      guard bounds.pixelCount >= Self.smallestCover, let interior = drawings[index].opaqueInterior else { continue }
      let core = interior.covered(in: drawings[index].shape.uprightMiddle.intersection(bounds))
      if core.pixelCount >= Self.smallestCover, covers.count < Self.mostCovers {
        covers.append(Cover(drawing: index, core: core))
      }
      forEachSlot(touching: bounds) { slot, part in
        let damage = tiles[slot].damage
        guard tiles[slot].firstDrawing < index, !damage.isEmpty, part.contains(damage) else { return }
        if core.contains(damage) || interior.covered(in: damage) == damage { tiles[slot].firstDrawing = index }
      }
    }
  }

  // MARK: Reading back

  /// The damage within `bounds`, with neighbours in a row joined.
  private func runs(within bounds: PixelRect) -> [PixelRect] {
    var runs: [PixelRect] = []
    forEachPart(of: bounds, showing: .max) { part in
      if let last = runs.last, (last.top, last.bottom, last.right) == (part.top, part.bottom, part.left) {
        runs[runs.count - 1].right = part.right
      } else {
        runs.append(part)
      }
    }
    return runs
  }

  /// Hands over the block that a drawing fills, if `isFinal` says that nothing is painted over it later.
  /// The caller brings its pixels to the frame.
  func deliverCover(of drawing: Int, isFinal: (PixelRect) -> Bool) -> [PixelRect] {
    guard let index = covers.firstIndex(where: { $0.drawing == drawing }), isFinal(covers[index].core) else {
      return []
    }
    covers[index].isDelivered = true
    return runs(within: covers[index].core)
  }

  func forEachUndeliveredRun(_ visit: (PixelRect) -> Void) {
    for run in runs(within: area) { cut(run, around: \.isDelivered, visit) }
  }
}
