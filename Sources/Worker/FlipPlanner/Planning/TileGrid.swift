/// For each of llvmpipe's tiles in an area: which part of it is to be painted, and from which drawing on.
///
/// That part is the tile's *damage*. What lands outside it does not matter, since it is never read. A rectangle that
/// resamples is drawn whole or not at all, so a pixel has the same bytes whichever others are painted with it.
///
/// The grid also notes which opaque drawings hide the ones under them, so that those are not painted. It is a class
/// because the copies of a `Canvas` share it while a plan is made, on the worker's drawing thread.
final class TileGrid {
  private struct Tile {
    var damage = PixelRect.empty
    var firstDrawing = TileGrid.base
  }

  /// A large block of pixels that an opaque drawing fills.
  private struct Occluder {
    let drawing: Int
    let core: PixelRect
    /// Whether its pixels have gone to the frame without passing through this grid's target.
    var isCopiedDirectly = false
  }

  static let side = Llvmpipe.tileSide
  /// A drawing is named by its index in the canvas's list. This index stands for the base colour, under the first.
  static let base = -1
  /// An index above all drawings, which nothing hides.
  static let top = Int.max

  let area: PixelRect
  /// Whether it is one row of a frame that is painted row by row. That is always painted whole, so its rectangles may
  /// span tiles.
  private(set) var isTileRow = false
  /// Around all the damage.
  private(set) var damaged = PixelRect.empty
  /// The columns and rows of the tiles.
  private let range: PixelRect
  private var tiles: [Tile]
  private var occluders: [Occluder] = []

  /// A grid in which everything is to be painted, or nothing so far.
  init(area: PixelRect, isDamaged: Bool) {
    self.area = area
    range = Self.range(touching: area)
    tiles = Array(repeating: Tile(), count: range.pixelCount)
    if isDamaged { damage(area) }
  }

  convenience init(tileRow: PixelRect) {
    self.init(area: tileRow, isDamaged: true)
    isTileRow = true
  }

  static func tile(around pixel: SIMD2<Int>) -> PixelRect {
    let corner = SIMD2(pixel.x.roundedDown(toMultipleOf: side), pixel.y.roundedDown(toMultipleOf: side))
    return PixelRect(corner: corner, size: SIMD2(repeating: side))
  }

  /// The area, grown up and left to a tile's corner. A target that starts there has its tiles where the frame has.
  var areaFromTileCorner: PixelRect {
    PixelRect(left: range.left * Self.side, top: range.top * Self.side, right: area.right, bottom: area.bottom)
  }

  /// The columns and rows of the tiles that an area touches.
  private static func range(touching area: PixelRect) -> PixelRect {
    guard !area.isEmpty else { return .empty }
    func index(_ pixel: Int) -> Int { pixel >> side.trailingZeroBitCount }
    return PixelRect(
      left: index(area.left), top: index(area.top),
      right: index(area.right - 1) + 1, bottom: index(area.bottom - 1) + 1)
  }

  /// Visits each tile that `bounds` touches, with its place in `tiles` and the part of `bounds` in it.
  private func forEachSlot(touching bounds: PixelRect, _ visit: (Int, PixelRect) -> Void) {
    let touched = Self.range(touching: bounds)
    for row in touched.top..<touched.bottom {
      for column in touched.left..<touched.right {
        let slot = (row - range.top) * range.width + column - range.left
        visit(slot, Self.tile(around: SIMD2(column * Self.side, row * Self.side)).intersection(bounds))
      }
    }
  }

  // MARK: What shows

  /// Visits, tile by tile, the parts of `bounds` that are to be painted with a drawing.
  func forEachPart(of bounds: PixelRect, showing drawing: Int, _ visit: (PixelRect) -> Void) {
    forEachSlot(touching: bounds.intersection(damaged)) { slot, part in
      let part = part.intersection(tiles[slot].damage)
      if tiles[slot].firstDrawing <= drawing, !part.isEmpty { visit(part) }
    }
  }

  func shows(_ drawing: Int, within bounds: PixelRect) -> Bool {
    var found = false
    forEachPart(of: bounds, showing: drawing) { _ in found = true }
    return found
  }

  /// The same parts, without what later drawings cover and what of this one goes straight to the frame.
  func forEachUncoveredPart(of bounds: PixelRect, showing drawing: Int, _ visit: (PixelRect) -> Void) {
    func hides(_ occluder: Occluder) -> Bool {
      occluder.drawing > drawing || (occluder.drawing == drawing && occluder.isCopiedDirectly)
    }
    forEachPart(of: bounds, showing: drawing) { cut($0, around: hides, visit) }
  }

  /// Visits what is left of `area` outside the blocks that later drawings fill, in parts that may span tiles.
  func cut(_ area: PixelRect, aroundOccludersOver drawing: Int, _ visit: (PixelRect) -> Void) {
    cut(area, around: { $0.drawing > drawing }, visit)
  }

  /// Visits what is left of `area` outside the occluders that `hides` picks, from the one at `start` on.
  private func cut(
    _ area: PixelRect, from start: Int = 0, around hides: (Occluder) -> Bool, _ visit: (PixelRect) -> Void
  ) {
    for index in start..<occluders.count where hides(occluders[index]) && occluders[index].core.overlaps(area) {
      return area.forEachPart(outside: occluders[index].core) { cut($0, from: index + 1, around: hides, visit) }
    }
    visit(area)
  }

  /// All that is to be painted, tile by tile.
  var parts: [PixelRect] {
    var parts: [PixelRect] = []
    forEachPart(of: area, showing: Self.top) { parts.append($0) }
    return parts
  }

  /// The tiles that the group of one drawing has to paint.
  func narrowed(to bounds: PixelRect, for drawing: Int) -> TileGrid {
    let grid = TileGrid(area: bounds, isDamaged: false)
    forEachPart(of: bounds, showing: drawing) { grid.damage($0) }
    return grid
  }

  // MARK: Damage and occlusion

  func damage(_ bounds: PixelRect) {
    let bounds = bounds.intersection(area)
    guard !bounds.isEmpty else { return }
    forEachSlot(touching: bounds) { slot, part in tiles[slot].damage = tiles[slot].damage.union(part) }
    damaged = damaged.union(bounds)
  }

  /// Notes what opaque drawings fill, so that nothing is painted under them there.
  func hideCovered(by drawings: [Drawing]) {
    let read = drawings.enumerated().flatMap { index, drawing in drawing.areasRead.map { (reader: index, area: $0) } }
    for (index, drawing) in drawings.enumerated().reversed() {
      let bounds = drawing.bounds.intersection(damaged)
      guard bounds.pixelCount >= Tuning.smallestOccluder, drawing.isOpaque else { continue }
      // A blurred backdrop reads what lies under it, so that has to be painted even where it does not show.
      guard !read.contains(where: { $0.reader <= index && $0.area.overlaps(bounds) }) else { continue }
      let interior = Region(drawing.shape.interior(border: drawing.fill?.borderWidth ?? 0))
      let core = interior.covered(in: drawing.shape.uprightMiddle.intersection(bounds))
      if core.pixelCount >= Tuning.smallestOccluder, occluders.count < Tuning.mostOccluders {
        occluders.append(Occluder(drawing: index, core: core))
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
    forEachPart(of: bounds, showing: Self.top) { part in
      if let last = runs.last, last.right == part.left, last.top == part.top, last.bottom == part.bottom {
        runs[runs.count - 1].right = part.right
      } else {
        runs.append(part)
      }
    }
    return runs
  }

  /// Returns the damage within `bounds` of the block that a drawing fills, for the caller to copy straight to the
  /// frame. It is empty unless `isFinal` says that nothing is painted over that block later. The whole block counts as
  /// copied from then on, so a caller that paints in parts has to ask for each part.
  func claimForDirectCopy(of drawing: Int, within bounds: PixelRect, isFinal: (PixelRect) -> Bool) -> [PixelRect] {
    guard let index = occluders.firstIndex(where: { $0.drawing == drawing }), isFinal(occluders[index].core) else {
      return []
    }
    occluders[index].isCopiedDirectly = true
    return runs(within: occluders[index].core.intersection(bounds))
  }

  /// The damage that no drawing has copied straight to the frame.
  var runsToReadBack: [PixelRect] {
    var parts: [PixelRect] = []
    for run in runs(within: area) { cut(run, around: \.isCopiedDirectly) { parts.append($0) } }
    return parts
  }
}
