import FlipScene

/// The part of a bent picture between two rulings, all of which faces the viewer. So no point of it hides another.
///
/// `bend.frag` finds each pixel's place in the picture. The plan only covers the strip with rectangles, and gives each the
/// filter for its footprint. They follow from the strip alone, so a pixel's bytes never depend on what else is painted.
struct BentStrip: Effect {
  let view: CylinderView
  /// Along the sheet's curve.
  let lengths: ClosedRange<Double>
  let face: BentPicture
  /// From the sheet to points that are measured from the picture's centre.
  let toFace: Homography<SheetSpace, LayerSpace>
  let shade: Double
  /// What the sine and the cosine of the sheet's angle add to the cosine between its normal and the parent's z.
  let towardLight: SIMD2<Double>
  /// Empty on the outside of the curve.
  var cover = FoldCover()

  var paintsOffscreen: Bool { false }

  /// The rulings at its start and its end, each positive toward the other. Nil for a strip that runs more than half way
  /// around the viewer, which two lines cannot hold.
  var ends: [ScreenLine]? {
    let start = view.ruling(at: lengths.lowerBound)
    let end = view.onScreen(Point(x: lengths.upperBound, y: 0))
    // Only a viewer inside the cylinder, who sees no fold, can have a strip all around.
    let isAround = view.folds.isEmpty && (start.terms * end).sum() < 0
    return isAround ? nil : [start, -view.ruling(at: lengths.upperBound)]
  }

  /// Positive where the strip shows the part of the sheet that is not bent.
  var flatPart: ScreenLine {
    guard view.startsFlat, lengths.lowerBound < 0 else { return .nowhere }
    return lengths.upperBound > 0 ? -view.ruling(at: 0) : .everywhere
  }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let sampler = StripSampler(self)
    var batches = RectangleBatches(of: .picture(face.picture.picture))
    func isWanted(_ area: PixelRect) -> Bool { !placed.uncoveredParts(of: [area]).isEmpty }
    StripOutline(of: self).cover(placed.drawing.bounds, where: isWanted, isInside: sampler.isInside) { area, part in
      sampler.forEachCell(of: area, part) { cell, key, tapStep in
        placed.forEachUncoveredPart(of: cell.intersection(placed.bounds)) { shown in
          batches.add(shown, to: key) { texture in
            var rectangle = Rectangle(shown)
            rectangle.tapStep = SIMD2(tapStep * texture.scale)
            return rectangle
          }
        }
      }
    }
    // Passes of one shader stand side by side, since changing it is slow.
    for batch in batches.all.sorted(by: { ($0.key.tier, $0.key.taps) < ($1.key.tier, $1.key.taps) }) {
      guard let texture = batch.texture else { continue }
      let hidesAll = batch.key.tier == .interior && face.picture.picture.isOpaque && placed.drawing.tint.alpha == 1
      let program = BendProgram(self, of: placed.drawing, texture: texture, key: batch.key)
      var inputs = [Pass.Input(texture: texture.texture)]
      if let sheer = program.sheerCover {
        inputs.append(Pass.Input(texture: sheer.texture.texture, sampler: "outside"))
      }
      plan.add(
        Pass(
          target: placed.canvas.target, inputs: inputs, program: program,
          blend: hidesAll && !placed.drawing.isAdded ? .replace : placed.drawing.blend, rectangles: batch.rectangles))
    }
  }

  /// The most pixels that a point of the picture moves on its way to a later instant.
  func travel(to later: BentStrip) -> Double {
    guard face.picture == later.face.picture, face.toPicture == later.face.toPicture, let toSheet = toFace.inverse,
      let laterToSheet = later.toFace.inverse
    else { return .infinity }
    let shares = [-0.5, 0, 0.5]
    let points = shares.flatMap { x in shares.map { y in Point<LayerSpace>(SIMD2(x, y) * face.rect.size) } }
    return points.reduce(0) { most, point in
      let from = view.onScreen(toSheet.apply(to: point))
      let to = later.view.onScreen(laterToSheet.apply(to: point))
      return from.z > 0 && to.z > 0 ? max(most, (to / to.z - from / from.z).length) : .infinity
    }
  }
}
