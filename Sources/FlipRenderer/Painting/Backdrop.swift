/// The drawings at the bottom of a frame that have stopped changing, of which each tile is painted once.
///
/// They are painted in the frame's own tiles and copied back exactly, so a frame has the same bytes with it or without.
final class Backdrop: Equatable {
  let target: Target
  let isOpaque: Bool
  private let group: Group
  private let painted: TileGrid

  init(_ group: Group, area: PixelRect, context: GLContext) throws {
    (self.group, isOpaque, painted) = (group, group.base.w == 1, TileGrid(area: area, painted: false))
    target = try Target(size: Texture.roomy(area.size), in: context)
  }

  static func == (a: Backdrop, b: Backdrop) -> Bool { a === b }

  func underlies(_ frame: Group) -> Bool { frame.base == group.base && frame.drawings.starts(with: group.drawings) }

  /// The frame with one copy in place of these drawings, which is good for the tiles that `grid` paints.
  func standingIn(for frame: Group, tiles grid: TileGrid, painter: Painter) throws -> Group {
    let area = painted.area
    var missing: TileGrid?
    grid.forEachPart(of: area, showing: TileGrid.base) { part in
      guard !painted.shows(TileGrid.base, within: part) else { return }
      missing = missing ?? TileGrid(area: area, painted: false)
      for each in [painted, missing] { each?.damage(TileGrid.tile(around: part.corner)) }
    }
    if let missing { try painter.paint(Canvas(group, target: target, grid: missing)) }
    let copy = Drawing(kind: .fill(Fill(source: .backdrop(self))), shape: Shape(area), bounds: area)
    return Group(drawings: [copy] + frame.drawings.dropFirst(group.drawings.count))
  }
}
