import FlipScene

// Whatever does not change in its own plane is painted once, as a `PaintedPicture`, and then drawn as an image is.
//
// That costs several frames' worth at first, so it is done only while it saves work in every frame: while the plane
// moves, or while something changes under a layer that rests. Otherwise damage tracking leaves the layer alone anyway.
extension LayerComposer {
  /// The layer up to its opacity, with its filter, mask and shadow, as one picture. Nil when that would not pay.
  func keptLayer() throws -> [Drawing]? {
    guard stage.isMoving || stage.isOverChange, case .face(let face) = layer.content else { return nil }
    let looks = layer.looks
    let hasEffects = looks?.filter != nil || looks?.mask != nil || layer.shadow?.shape == .content
    guard hasEffects || (!stage.isMoving && face.gradient != nil) else { return nil }
    // Gloss and an edge follow the layer's angle, and a backdrop follows what lies under it.
    let followsNothing = looks.map { $0.gloss == 0 && $0.thickness == 0 && $0.backdropBlur == 0 } ?? true
    guard followsNothing, layer.activity.hasStillStyle, face.hasStillGround, face.sublayers.allSatisfy(\.isStill) else {
      return nil
    }
    // A picture is shaded as a whole, and a glow is not shaded at all.
    guard stage.brightness == 1 || layer.shadow?.color.isBlack != false else { return nil }
    if let soft = try keptSoftFill() { return soft.faded(to: layer.opacity) }
    func content(on stage: Stage) throws -> [Drawing] {
      var whole = on(stage)
      whole.layer.opacity = 1
      return try whole.unblendedDrawings()
    }
    return try (stage.isMoving ? keptInPlane(content) : stage.keptOnScreen(content))?.faded(to: layer.opacity)
  }

  /// A layer whose wide blur is cut to its outline, as a small picture. That is quicker to enlarge than a large one is to
  /// copy, since it stays in the processor's cache.
  private func keptSoftFill() throws -> [Drawing]? {
    guard let filter = layer.looks?.filter, filter.isOpaque, layer.looks?.mask == nil, layer.shadow == nil,
      layer.border == nil, !isFaceTurnedAway, let scale = stage.pixelsPerPoint(around: outline)
    else { return nil }
    let fineness = Tuning.keptFillDeviation / filter.blur
    let size = (layer.size * fineness).rounded(.up)
    guard 2 * fineness <= scale.max(), size.min() >= 1, size.max() <= Double(Tuning.longestWholeLevel) else {
      return nil
    }
    let area = PixelRect(size: SIMD2(size))
    var flat = on(stage.atRest(clip: area, toLocal: .scale(layer.size / size)))
    flat.layer.opacity = 1
    flat.layer.cornerRadius = 0
    let drawings = try flat.unblendedDrawings()
    guard area.pixelCount <= Tuning.mostKeptPixels, !drawings.readsBeneath else { return nil }
    let picture = PaintedPicture(drawings, in: area, painter: stage.assets.painter)
    return stage.drawing(.fill(Fill(source: picture.source(pixelsPerPoint: size / layer.size))), outline)
  }

  /// A face whose ground, text and first sublayers are one picture. Nil when that would not pay.
  func kept(_ face: PosedFace) throws -> [Drawing]? {
    guard stage.movingSeconds >= Tuning.shortestMoveThatKeeps, face.gradient != nil || !face.sublayers.isEmpty,
      layer.activity.hasStillOutline, face.hasStillGround, let fineness = keepingFineness(of: rect)
    else { return nil }
    var still = face
    still.sublayers = Array(face.sublayers.prefix(while: \.isStill))
    let area = PixelRect(size: SIMD2((layer.size * fineness).rounded(.up)))
    let pixelsPerPoint = SIMD2(area.size) / layer.size
    guard let drawings = try flatDrawings(of: still, in: area), !drawings.readsBeneath,
      drawings.paintingCost >= Tuning.leastKeptCost * Double(area.pixelCount)
    else { return nil }
    let picture = PaintedPicture(drawings, in: area, painter: stage.assets.painter)
    let fill = Fill(source: picture.source(pixelsPerPoint: pixelsPerPoint))
    let changing = Array(face.sublayers.dropFirst(still.sublayers.count))
    if changing.isEmpty { return stage.drawing(.fill(bordered(fill)), outline) }
    guard layer.clips else { return try stage.drawing(.fill(fill), outline) + stage.drawings(of: changing) + border() }
    return try clipping(base: picture.isOpaque ? .black : .zero) { inner in
      try inner.stage.drawing(.fill(fill), inner.stage.shape(rect)) + inner.stage.drawings(of: changing)
    }
  }

  /// A flat face as a picture. Nil when its pixels would differ from one frame to the next.
  func kept(_ flat: FlatFace, of face: PosedFace) -> PictureReference? {
    guard !stage.isMoving, layer.activity.hasStillOutline, face.hasStillGround, face.sublayers.allSatisfy(\.isStill),
      flat.size.max() <= Tuning.longestWholeLevel, flat.size.x * flat.size.y <= Tuning.mostKeptPixels
    else { return nil }
    let picture = PaintedPicture(flat.group.drawings, in: PixelRect(size: flat.size), painter: stage.assets.painter)
    return PictureReference(picture: picture)
  }

  /// A face with no corners or border, over exactly these pixels. Nil when the outline would cut what it should not.
  private func flatDrawings(of face: PosedFace, in area: PixelRect) throws -> [Drawing]? {
    let pointsPerPixel = layer.size / SIMD2(area.size)
    // One more pixel shows whether anything reaches past the rectangle.
    let flat = on(stage.atRest(clip: layer.clips ? area : area.grown(by: 1), toLocal: .scale(pointsPerPixel)))
    let overlay = try flat.overlay(of: face)
    if !layer.clips {
      let inside = Region(flat.outline.interior(border: 0))
      guard overlay.allSatisfy({ inside.covered(in: $0.bounds) == $0.bounds }) else { return nil }
    }
    return try flat.bare.ground(of: face, inset: 0) + overlay
  }

  /// What `content` draws on the layer's plane, as a picture that lies in that plane.
  private func keptInPlane(_ content: (Stage) throws -> [Drawing]) rethrows -> [Drawing]? {
    let extent = layer.extent
    guard var fineness = keepingFineness(of: extent) else { return nil }
    // A blur hides the pixels of its picture, unless that is cut to the outline afterwards.
    if let filter = layer.looks?.filter, !filter.isOpaque, layer.looks?.mask == nil {
      while filter.blur * fineness >= 2 * Tuning.narrowestKeptBlur { fineness /= 2 }
    }
    let blurs = (layer.looks?.filter?.blur ?? 0) + (layer.shadow?.radius ?? 0)
    let margin = Tuning.keptSurroundings * extent.size.max() + GaussianBlur.reach * blurs
    let origin = ((extent.origin - margin) * fineness).rounded(.down) / fineness
    let size = (extent.end + margin - origin) * fineness
    guard size.max() <= Tuning.flatFaceSideLimits.upperBound else { return nil }
    let clip = PixelRect(size: SIMD2(size.rounded(.up)))
    let drawings = try content(stage.atRest(clip: clip, toLocal: .scale(.one / fineness, then: origin)))
    let area = drawings.bounds
    // Drawings that touch the clip's side may have been cut there.
    guard !area.isEmpty, clip.contains(area.grown(by: 1)), area.pixelCount <= Tuning.mostKeptPixels,
      !drawings.readsBeneath
    else { return nil }
    let picture = PaintedPicture(drawings, in: area, painter: stage.assets.painter)
    let place = Rect(origin: origin + SIMD2(area.corner) / fineness, size: picture.size / fineness)
    return stage.drawing(.fill(Fill(source: picture.source(pixelsPerPoint: .one * fineness))), stage.shape(place))
  }

  /// The pixels to a point with which a part of the plane is kept. It moves in whole octaves, so that one picture serves
  /// a whole flip. Nil when the part is too small to pay, too large to keep, or mostly out of view.
  private func keepingFineness(of part: Rect) -> Double? {
    let shape = Shape(toLocal: stage.toLocal.measuring(from: part.origin), size: part.size)
    guard part.size.min() > 0, let corners = shape.corners else { return nil }
    let lengths = [part.size.x, part.size.y]
    let scales = corners.indices.map { (corners[($0 + 1) % corners.count] - corners[$0]).length / lengths[$0 % 2] }
    guard let scale = scales.max(), scale > 0, scale.isFinite else { return nil }
    let fineness = stage.pixelRatio * (Tuning.leastKeptFineness * scale / stage.pixelRatio).roundedUpToPowerOfTwo
    let onScreen = part.size.x * part.size.y * scale * scale
    let fits = part.size.x * part.size.y * fineness * fineness <= Double(Tuning.mostKeptPixels)
    let isWorthIt =
      onScreen >= Tuning.smallestKeptArea && part.size.max() * fineness <= Double(Tuning.longestWholeLevel)
    return fits && isWorthIt && !shape.bounds(within: stage.clip).isEmpty ? fineness : nil
  }
}

extension Stage {
  /// What `content` draws on this stage, as a picture that lies pixel on pixel.
  fileprivate func keptOnScreen(_ content: (Stage) throws -> [Drawing]) rethrows -> [Drawing]? {
    var calm = self
    calm.isOverChange = false
    let drawings = try content(calm)
    let area = drawings.bounds
    guard Double(area.pixelCount) >= Tuning.smallestKeptArea, area.pixelCount <= Tuning.mostKeptPixels,
      !drawings.readsBeneath
    else { return nil }
    let picture = PaintedPicture(drawings, in: area, painter: assets.painter)
    let fill = Fill(source: picture.source(pixelsPerPoint: .one))
    return [Drawing(kind: .fill(fill), shape: Shape(area), bounds: area, isAnimated: isAnimated)]
  }

  /// A stage for painting this plane flat, which knows nothing of how the plane lies or moves.
  fileprivate func atRest(clip: PixelRect, toLocal: ScreenToLayer) -> Stage {
    Stage(assets: assets, mostCuts: mostCuts, pixelRatio: pixelRatio, clip: clip, toLocal: toLocal, isFine: true)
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

extension Color {
  fileprivate var isBlack: Bool { red + green + blue == 0 }
}

extension Double {
  fileprivate var roundedUpToPowerOfTwo: Double { significand == 1 ? self : 2 * binade }
}
