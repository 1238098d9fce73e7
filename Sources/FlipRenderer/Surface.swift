import FlipPixels

/// A frame's pixels, and what is known of them from the frames before.
package final class Surface {
  package let frame: PackedFrame
  /// By their height.
  var targets: [Int: Target] = [:]
  /// What the frame shows now.
  var shown: Group?
  private var backdrop: Backdrop?
  /// How many of the first drawings have stayed the same, and how many pixels were painted over them meanwhile.
  private var still = (drawings: 0, pixels: 0)

  private static let largestBackdrop = 3840 * 2160

  package init(_ frame: PackedFrame) { self.frame = frame }

  var area: PixelRect { PixelRect(size: [frame.width, frame.height]) }

  /// Makes the next frame be drawn whole.
  package func forget() { (shown, backdrop, still) = (nil, nil, (0, 0)) }

  /// The group with a copy in place of its still drawings, once repainting those has cost as much as keeping them will.
  func shortened(_ group: Group, after previous: Group, tiles grid: TileGrid, painter: Painter) throws -> Group {
    if backdrop?.underlies(group) != true {
      backdrop = nil
      let same = zip(previous.drawings, group.drawings).prefix { $0 == $1 }.count
      let under = Array(group.drawings.prefix(same))
      if same != still.drawings { still = (same, 0) }
      grid.forEachPart(of: under.bounds, showing: TileGrid.base) { still.pixels += $0.pixelCount }
      if still.pixels > area.pixelCount / 3, area.pixelCount <= Self.largestBackdrop {
        backdrop = try Backdrop(Group(base: group.base, drawings: under), area: area, context: painter.context)
        still = (0, 0)
      }
    }
    return try backdrop?.standingIn(for: group, tiles: grid, painter: painter) ?? group
  }
}
