/// The drawings at the bottom of a frame that have stopped changing, painted once.
///
/// They are painted in the frame's own tiles and copied back exactly, so a frame has the same bytes with it or without.
final class Backdrop: Equatable {
  let target: Target
  let isOpaque: Bool
  private let group: Group
  private let area: PixelRect

  init(_ group: Group, area: PixelRect, painter: Painter) throws {
    (self.group, self.area, isOpaque) = (group, area, group.base.w == 1)
    target = try painter.paintAside(group, tiles: TileGrid(area: area, painted: true))
  }

  static func == (a: Backdrop, b: Backdrop) -> Bool { a === b }

  /// The frame with one copy in place of these drawings. Nil when it does not start with them.
  func standingIn(for frame: Group) -> Group? {
    guard frame.base == group.base, frame.drawings.starts(with: group.drawings) else { return nil }
    let copy = Drawing(kind: .fill(Fill(source: .backdrop(self))), shape: Shape(area), bounds: area)
    return Group(drawings: [copy] + frame.drawings.dropFirst(group.drawings.count))
  }
}
