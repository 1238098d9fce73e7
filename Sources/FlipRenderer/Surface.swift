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

  /// The group with a copy in place of its still drawings, once those have cost as much to repaint as the copy will.
  func shortened(_ group: Group, after previous: Group, repainting runs: [PixelRect], painter: Painter) throws -> Group?
  {
    if let shortened = backdrop?.standingIn(for: group) { return shortened }
    backdrop = nil
    let same = zip(previous.drawings, group.drawings).prefix { $0 == $1 }.count
    let under = Array(group.drawings.prefix(same))
    let bounds = under.bounds
    let pixels = runs.reduce(0) { $0 + $1.intersection(bounds).pixelCount }
    still = (same, pixels + (same == still.drawings ? still.pixels : 0))
    guard still.pixels > area.pixelCount, area.pixelCount <= Self.largestBackdrop else { return nil }
    backdrop = try Backdrop(Group(base: group.base, drawings: under), area: area, painter: painter)
    still = (0, 0)
    return backdrop?.standingIn(for: group)
  }
}
