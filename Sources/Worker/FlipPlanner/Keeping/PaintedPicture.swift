import FlipPixels

/// Runs a plan that paints a picture.
package protocol PlanPainter: AnyObject {
  /// What the plan reads back, which is all of `area`.
  func pixels(of plan: FramePlan, in area: PixelRect) throws -> Bitmap
}

/// Drawings as a picture, which is painted when its pixels are first needed.
///
/// From then on it is treated as an image is: filtered, warped, and kept in the cache between frames and jobs. Its key
/// is a digest of the drawings, so equal drawings are painted once, and what the cache holds never changes a frame.
final class PaintedPicture: Picture {
  let key: String
  let isOpaque: Bool
  let isVector = false
  let isFleeting: Bool
  let isMadeToMeasure = true
  let finestLevel = 0
  /// The pixels of the drawings that it holds.
  let area: PixelRect
  private let group: Group
  private let painter: any PlanPainter

  init(_ drawings: [Drawing], in area: PixelRect, painter: any PlanPainter, isFleeting: Bool = false) {
    let group = Group(drawings: drawings)
    self.group = group
    self.area = area
    self.isFleeting = isFleeting
    self.painter = painter
    isOpaque = drawings.fillsOpaquely(area)
    // Swift's hashes are SipHash with a secret key. Two of them make 128 bits, which no two pictures share by chance.
    let halves = [0, 1].map { half in
      var hasher = Hasher()
      hasher.combine(half)
      hasher.combine(area)
      hasher.combine(group)
      return hasher.finalize()
    }
    key = "painted \(halves[0]) \(halves[1])"
  }

  var size: SIMD2<Double> { SIMD2(area.size) }

  func decodedLevel(for level: Int) -> Int { 0 }

  func decode(level: Int) throws -> Bitmap {
    var plan = FramePlan()
    let painting = plan.paintOffscreen(group, grid: TileGrid(area: area, isDamaged: true))
    plan.add(Readback(target: painting.target, runs: [area]))
    return try painter.pixels(of: plan, in: area)
  }

  /// The picture as the source of a shape whose points are `pixelsPerPoint` of its pixels long.
  func source(pixelsPerPoint: SIMD2<Double>) -> Fill.Source {
    .picture(PictureReference(picture: self), toPicture: .scale(pixelsPerPoint))
  }
}

extension [Drawing] {
  /// Whether one of them hides all that lies under these pixels.
  func fillsOpaquely(_ area: PixelRect) -> Bool {
    contains { drawing in
      let isOpaque = drawing.isOpaque || (drawing.tint.alpha == 1 && drawing.effect?.isOpaque == true)
      return isOpaque && !drawing.isAdded && drawing.bounds.contains(area) && drawing.shape.isPixelAligned
    }
  }

  /// Whether any of them blurs what lies under them all, so that they cannot be painted by themselves.
  var readsBeneath: Bool { contains { !$0.areasRead.isEmpty } }
}
