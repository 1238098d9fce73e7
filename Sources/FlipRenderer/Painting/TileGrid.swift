/// For each of llvmpipe's 64-pixel tiles in an area: whether it is to be painted, and from which drawing on.
///
/// Outside a slab, no rectangle crosses a tile's boundary. So a tile has the same bytes whichever others are painted with it.
struct TileGrid {
  static let side = 64
  private static let skipped = Int32.max
  /// The index of the base colour, which lies under the first drawing.
  static let base = -1

  let area: PixelRect
  /// A slab is always painted whole, so its rectangles may span tiles.
  private(set) var isSlab = false
  private let tiles: PixelRect
  private var firstDrawings: [Int32]

  init(area: PixelRect, painted: Bool) {
    self.area = area
    tiles = Self.tiles(touching: area)
    firstDrawings = Array(repeating: painted ? Int32(Self.base) : Self.skipped, count: tiles.width * tiles.height)
  }

  init(slab: PixelRect) {
    self.init(area: slab, painted: true)
    isSlab = true
  }

  private static func tiles(touching area: PixelRect) -> PixelRect {
    area.isEmpty
      ? .empty
      : PixelRect(
        left: area.left >> 6, top: area.top >> 6, right: (area.right + 63) >> 6, bottom: (area.bottom + 63) >> 6)
  }

  /// The pixel at the top left of the first tile.
  var corner: SIMD2<Int> { tiles.corner &* Self.side }
  var isBlank: Bool { firstDrawings.allSatisfy { $0 == Self.skipped } }

  private func slot(x: Int, y: Int) -> Int { (y >> 6 - tiles.top) * tiles.width + x >> 6 - tiles.left }

  /// Whether a drawing shows in the tile that holds this pixel.
  func shows(_ drawing: Int, x: Int, y: Int) -> Bool { Int(firstDrawings[slot(x: x, y: y)]) <= drawing }

  /// Visits the part of the area in each tile that `bounds` touches.
  func forEachTile(touching bounds: PixelRect, _ visit: (PixelRect) -> Void) {
    let range = Self.tiles(touching: bounds.intersection(area))
    for row in range.top..<range.bottom {
      for column in range.left..<range.right {
        visit(
          PixelRect(left: column << 6, top: row << 6, right: (column + 1) << 6, bottom: (row + 1) << 6).intersection(
            area))
      }
    }
  }

  func shows(_ drawing: Int, within bounds: PixelRect) -> Bool {
    var found = false
    forEachTile(touching: bounds) { found = found || shows(drawing, x: $0.left, y: $0.top) }
    return found
  }

  mutating func damage(_ bounds: PixelRect) {
    let range = Self.tiles(touching: bounds.intersection(area))
    for row in range.top..<range.bottom {
      for column in range.left..<range.right { firstDrawings[slot(x: column << 6, y: row << 6)] = Int32(Self.base) }
    }
  }

  /// Damages every tile in which two lists of drawings may give different pixels.
  mutating func damage(changesFrom old: [Drawing], to new: [Drawing]) {
    guard old.count == new.count else {
      let same = zip(old, new).prefix { $0 == $1 }.count
      let tail = zip(old[same...].reversed(), new[same...].reversed()).prefix { $0 == $1 }.count
      for drawing in old[same...].dropLast(tail) + new[same...].dropLast(tail) { damage(drawing.bounds) }
      return
    }
    for (before, after) in zip(old, new) where before != after {
      if let (shell, inside) = before.opened, let (newShell, newInside) = after.opened, shell == newShell {
        damage(changesFrom: inside, to: newInside)
      } else {
        damage(before.bounds)
        damage(after.bounds)
      }
    }
  }

  /// Notes the tiles that an opaque drawing fills, so that nothing is painted under it there.
  mutating func hideCovered(by drawings: [Drawing]) {
    for (index, drawing) in drawings.enumerated() where drawing.isOpaque {
      guard case .fill(let fill) = drawing.kind else { continue }
      let interior = Region(drawing.shape.interior(border: fill.borderWidth))
      var covered: [Int] = []
      forEachTile(touching: drawing.bounds) { tile in
        guard shows(index, x: tile.left, y: tile.top), drawing.bounds.intersection(tile) == tile else { return }
        if interior.covered(in: tile) == tile { covered.append(slot(x: tile.left, y: tile.top)) }
      }
      for slot in covered { firstDrawings[slot] = Int32(index) }
    }
  }

  /// The tiles that the group of one drawing has to paint.
  func narrowed(to bounds: PixelRect, for drawing: Int) -> TileGrid {
    var grid = TileGrid(area: bounds, painted: false)
    forEachTile(touching: bounds) { if shows(drawing, x: $0.left, y: $0.top) { grid.damage($0) } }
    return grid
  }

  /// The painted tiles, with neighbours in a row joined.
  var paintedRuns: [PixelRect] {
    var runs: [PixelRect] = []
    forEachTile(touching: area) { tile in
      guard firstDrawings[slot(x: tile.left, y: tile.top)] != Self.skipped else { return }
      if let last = runs.last, last.top == tile.top, last.right == tile.left {
        runs[runs.count - 1].right = tile.right
      } else {
        runs.append(tile)
      }
    }
    return runs
  }
}

extension Drawing {
  /// A group without its drawings, and those drawings.
  fileprivate var opened: (shell: Drawing, inside: [Drawing])? {
    guard case .fill(var fill) = kind, case .group(let group) = fill.source else { return nil }
    var shell = self
    fill.source = .group(Group(base: group.base, drawings: []))
    shell.kind = .fill(fill)
    return (shell, group.drawings)
  }
}
