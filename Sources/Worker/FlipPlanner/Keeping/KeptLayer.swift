import FlipScene

// A still layer with its filter, mask and shadow, as one picture. See `KeptPictureBudget`.
extension LayerComposer {
  /// The layer up to its opacity. Nil when keeping it would not pay, or would change its look.
  func keptLayer() throws -> [Drawing]? {
    guard gainsByKeeping, isStillInItsPlane else { return nil }
    var whole = self
    whole.layer.opacity = 1
    let kept = try whole.keptSoftFill() ?? (stage.isMoving ? whole.keptInPlane() : whole.keptOnScreen())
    return kept?.faded(to: layer.opacity)
  }

  private var gainsByKeeping: Bool {
    guard stage.isMoving || stage.isOverChange, case .face(let face) = layer.content else { return false }
    let hasEffects = layer.looks?.filter != nil || layer.looks?.mask != nil || layer.shadow?.shape == .content
    guard stage.isMoving else { return hasEffects || face.gradient != nil }
    return hasEffects && stage.movingSeconds >= Tuning.shortestMoveThatKeeps.ofEffects
  }

  private var isStillInItsPlane: Bool {
    guard case .face(let face) = layer.content, face.isStill, layer.activity.hasStillStyle else { return false }
    // Gloss, foil and an edge follow the layer's angle, and a backdrop follows what lies under it.
    if let looks = layer.looks, looks.gloss != 0 || looks.foil != nil || looks.thickness != 0 || looks.backdropBlur != 0
    {
      return false
    }
    // A picture is shaded as a whole, and a glow is not shaded at all.
    let glows = layer.shadow.map { $0.color.red + $0.color.green + $0.color.blue > 0 } ?? false
    return stage.brightness == 1 || !glows
  }

  /// The pixels to a point that lose no detail of a *soft fill*: a layer that is a blur cut to the outline, or only a
  /// gradient. Nil for any other layer.
  private var finenessOfSoftFill: Double? {
    guard layer.looks?.mask == nil, layer.shadow == nil, layer.border == nil else { return nil }
    if let filter = layer.looks?.filter { return filter.isOpaque ? Tuning.keptFillDeviation / filter.blur : nil }
    guard case .face(let face) = layer.content, face.image == nil, face.text == nil, face.sublayers.isEmpty,
      let slope = face.gradient?.steepestSlope(over: layer.size)
    else { return nil }
    return slope / Tuning.keptGradientStep
  }

  /// A soft fill as a small picture. That is quicker to enlarge than a large one is to copy, since it stays in the
  /// processor's cache.
  private func keptSoftFill() throws -> [Drawing]? {
    guard let fineness = finenessOfSoftFill, !isFaceTurnedAway, let scale = stage.pixelsPerPoint(around: outline)
    else { return nil }
    let size = (layer.size * fineness).rounded(.up)
    guard 2 * fineness <= scale.max(), stage.kept.hasRoom(for: size) else { return nil }
    let area = PixelRect(size: SIMD2(size))
    var flat = on(stage.atRest(clip: area, toLocal: .scale(layer.size / size)))
    flat.layer.cornerRadius = 0
    guard let picture = stage.kept.picture(of: try flat.unblendedDrawings(), in: area) else { return nil }
    return stage.drawing(.fill(Fill(source: picture.source(pixelsPerPoint: size / layer.size))), outline)
  }

  /// As a picture that lies in the layer's plane.
  private func keptInPlane() throws -> [Drawing]? {
    guard var fineness = stage.keptResolution(of: layer.extent), let reach = layer.reach else { return nil }
    // A blur hides the pixels of its picture, unless that is cut to the outline afterwards.
    if let filter = layer.looks?.filter, !filter.isOpaque, layer.looks?.mask == nil {
      while filter.blur * fineness >= 2 * Tuning.narrowestKeptBlur { fineness /= 2 }
    }
    guard stage.kept.hasRoom(for: layer.size * fineness),
      let pixels = Stage.pixels(holding: reach, pixelsPerPoint: .one * fineness)
    else { return nil }
    let origin = SIMD2(pixels.corner) / fineness
    let clip = PixelRect(size: pixels.size)
    let drawings = try on(stage.atRest(clip: clip, toLocal: .scale(.one / fineness, then: origin))).unblendedDrawings()
    let area = drawings.bounds
    guard let picture = stage.kept.picture(of: drawings, in: area) else { return nil }
    let place = Rect(origin: origin + SIMD2(area.corner) / fineness, size: picture.size / fineness)
    return stage.drawing(.fill(Fill(source: picture.source(pixelsPerPoint: .one * fineness))), stage.shape(place))
  }

  /// As a picture that lies pixel on pixel.
  private func keptOnScreen() throws -> [Drawing]? {
    var calm = self
    calm.stage.isOverChange = false
    let drawings = try calm.unblendedDrawings()
    let area = drawings.bounds
    guard Double(area.pixelCount) >= Tuning.smallestKeptArea, let picture = stage.kept.picture(of: drawings, in: area)
    else { return drawings }
    let fill = Fill(source: picture.source(pixelsPerPoint: .one))
    return [Drawing(kind: .fill(fill), shape: Shape(area), bounds: area, isAnimated: stage.isAnimated)]
  }
}

extension PosedFace {
  /// Whether nothing on it ever changes.
  var isStill: Bool { hasStillGround && sublayers.allSatisfy(\.isStill) }
}
