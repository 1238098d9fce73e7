import FlipScene

// The still part of a face, as one picture. See `KeptPictureBudget`.
extension LayerComposer {
  /// A face whose ground, text and first sublayers are one picture. Nil when that would not pay.
  func kept(_ face: PosedFace) throws -> [Drawing]? {
    guard stage.movingSeconds >= Tuning.shortestMoveThatKeeps.ofFace, face.gradient != nil || !face.sublayers.isEmpty,
      layer.activity.hasStillOutline, face.hasStillGround, isOffThePixelGrid,
      let fineness = stage.keptResolution(of: rect)
    else { return nil }
    let size = (layer.size * fineness).rounded(.up)
    guard stage.kept.hasRoom(for: size) else { return nil }
    var still = face
    still.sublayers = Array(face.sublayers.prefix(while: \.isStill))
    let area = PixelRect(size: SIMD2(size))
    let leastCost = stage.toLocal.isAxisAligned ? Tuning.leastKeptCost.upright : Tuning.leastKeptCost.turned
    guard let drawings = try flatDrawings(of: still, in: area),
      drawings.paintingCost >= leastCost * Double(area.pixelCount),
      let picture = stage.kept.picture(of: drawings, in: area)
    else { return nil }

    let fill = Fill(source: picture.source(pixelsPerPoint: size / layer.size))
    let changing = Array(face.sublayers.dropFirst(still.sublayers.count))
    if changing.isEmpty { return stage.drawing(.fill(bordered(fill)), outline) }
    guard layer.clips else { return try stage.drawing(.fill(fill), outline) + stage.drawings(of: changing) + border() }
    return try clipping(base: picture.isOpaque ? .black : .zero) { inner in
      try inner.stage.drawing(.fill(fill), inner.stage.shape(rect)) + inner.stage.drawings(of: changing)
    }
  }

  /// A flat face as a picture. Nil when its pixels would differ from one frame to the next.
  func kept(_ flat: FlatFace, of face: PosedFace) -> PictureReference? {
    guard !stage.isMoving, layer.activity.hasStillOutline, face.isStill else { return nil }
    return stage.kept.picture(of: flat.group.drawings, in: PixelRect(size: flat.size)).map(PictureReference.init)
  }

  /// Whether the face is visibly turned or scaled. While it lies on the screen's pixels, its hairlines are sharper than
  /// a kept picture's, so switching to the picture would show as it starts to move.
  private var isOffThePixelGrid: Bool {
    guard let corners = Shape(toLocal: stage.toLocal, size: layer.size).corners else { return true }
    let atRest: [SIMD2<Double>] = Rect.unitCorners.map { $0 * layer.size * stage.pixelRatio }
    return zip(corners, atRest).contains { ($0 - corners[0] - $1).length > Tuning.leastKeptDistortion }
  }

  /// A face with no corners or border, over exactly these pixels. Nil when the outline would cut what it should not.
  private func flatDrawings(of face: PosedFace, in area: PixelRect) throws -> [Drawing]? {
    let pixelsPerPoint = SIMD2(area.size) / layer.size
    let whole = face.reach(around: rect).flatMap { Stage.pixels(holding: $0, pixelsPerPoint: pixelsPerPoint) }
    guard let clip = layer.clips ? area : whole else { return nil }
    let flat = on(stage.atRest(clip: clip, toLocal: .scale(layer.size / SIMD2(area.size))))
    let overlay = try flat.overlay(of: face)
    if !layer.clips {
      let inside = Region(flat.outline.interior(border: 0))
      guard overlay.allSatisfy({ inside.covered(in: $0.bounds) == $0.bounds }) else { return nil }
    }
    return try flat.withoutOutline.ground(of: face, inset: 0) + overlay
  }
}

extension [Drawing] {
  /// About how long they take to paint, in the time that one pixel of a picture takes.
  fileprivate var paintingCost: Double {
    reduce(0) { total, drawing in
      let inside = drawing.groups.reduce(0) { $0 + $1.drawings.paintingCost }
      let ofFill = drawing.fill.map { $0.hasSource ? 1 : Tuning.paintingCosts.ofColour }
      return total + inside + Double(drawing.bounds.pixelCount) * (ofFill ?? Tuning.paintingCosts.ofEffect)
    }
  }
}
