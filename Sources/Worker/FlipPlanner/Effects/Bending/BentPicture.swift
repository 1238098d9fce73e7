import FlipScene

/// All that one side of a bent layer shows, as a picture in a rounded rectangle of its face.
struct BentPicture: Hashable {
  let picture: PictureReference
  /// In the face's coordinates.
  let rect: Rect
  var radius = 0.0
  /// From points that are measured from the rectangle's centre. It only scales and shifts.
  let toPicture: LayerToSource
  let layerSize: SIMD2<Double>
  /// These two change from frame to frame, or would keep an image from being sampled directly. So the shader adds them.
  var gloss: Gloss?
  var gutter: PosedGutter?

  var centre: SIMD2<Double> { rect.origin + rect.size / 2 }

  var window: SourceWindow {
    SourceWindow(start: toPicture.apply(to: Point(-rect.size / 2)), end: toPicture.apply(to: Point(rect.size / 2)))
  }
}

extension LayerComposer {
  /// Pixels along each side of the picture of a plain colour.
  private static let plainSide = 4

  /// The layer with its sublayers, border, filter and mask. Nil when it shows nothing.
  ///
  /// A face that is only an image is sampled straight from that, and is as sharp as on a flat layer. Any other is painted
  /// flat first, with about `pixelsPerPoint` on the screen in mind.
  func bentPicture(pixelsPerPoint: Double) throws -> BentPicture? {
    guard layer.size.min() > 0 else { return nil }
    var bare = self
    bare.fixedFoilPhase = foilPhase
    var gutter: PosedGutter?
    if case .face(var face) = layer.content {
      gutter = exchange(&face.gutter, with: nil)
      bare.layer.content = .face(face)
    }
    var found = try bare.flatPicture(pixelsPerPoint: pixelsPerPoint)
    found?.gloss = gloss
    found?.gutter = gutter
    return found
  }

  /// Around all that the layer may draw. Whatever lies further off than the layer's own size is left out.
  var bentReach: Rect {
    let own = rect
    let guess = layer.extent
    let margin = guess.size.max() / 4
    let reach =
      layer.reach ?? (spillsOverWhenFlat ? Rect(origin: guess.origin - margin, size: guess.size + 2 * margin) : own)
    let start = pointwiseMax(reach.origin, .zero - own.size.max())
    return Rect(origin: start, size: pointwiseMin(reach.end, own.size + own.size.max()) - start)
  }

  private var spillsOverWhenFlat: Bool {
    guard case .change(let change) = layer.content else { return true }
    let hasSublayers = !change.from.sublayers.isEmpty || !change.to.sublayers.isEmpty
    return layer.looks?.filter != nil || layer.reflection != nil || change.flap != nil || (hasSublayers && !layer.clips)
  }

  private func flatPicture(pixelsPerPoint: Double) throws -> BentPicture? {
    let reach = bentReach
    var fineness = stage.keptFineness(for: pixelsPerPoint)
    while reach.size.max() * fineness > Double(Tuning.longestWholeLevel) { fineness /= 2 }
    // The layer's own sides lie between two pixels, so that an opaque face makes an opaque picture.
    let pixelSize = layer.size / (layer.size * fineness).rounded(.up)
    guard let pixels = Stage.pixels(holding: reach, pixelsPerPoint: 1 / pixelSize) else { return nil }
    let origin = SIMD2(pixels.corner) * pixelSize
    let flat = on(stage.atRest(clip: PixelRect(size: pixels.size), toLocal: .scale(pixelSize, then: origin)))
    let drawings = try flat.unblendedDrawings()
    if let plain = flat.lonePicture(of: drawings) { return plain }
    let area = drawings.bounds
    guard !area.isEmpty else { return nil }
    let picture = stage.kept.requiredPicture(of: drawings, in: area, isFleeting: changesInItsPlane)
    let place = Rect(origin: origin + SIMD2(area.corner) * pixelSize, size: picture.size * pixelSize)
    return BentPicture(
      picture: PictureReference(picture: picture), rect: place,
      toPicture: .scale(1 / pixelSize, then: picture.size / 2), layerSize: layer.size)
  }

  private var changesInItsPlane: Bool {
    guard case .face(let face) = layer.content else { return true }
    return face.isGroundChanging || face.sublayers.contains(where: \.isChanging) || !layer.activity.hasStillStyle
      || layer.looks?.foil != nil
  }

  /// Nil unless the drawings are the face's image alone, or its colour alone.
  private func lonePicture(of drawings: [Drawing]) -> BentPicture? {
    guard case .face(let face) = layer.content, face.sublayers.isEmpty, drawings.count == 1,
      let drawing = drawings.first, let fill = drawing.fill, fill.borderWidth == 0, !fill.needsTwoPasses,
      drawing.tint == .one, let toScreen = drawing.shape.toLocal.inverse
    else { return nil }
    let shape = drawing.shape
    let place = Rect(origin: (stage.toLocal * toScreen).apply(to: .origin).xy, size: shape.size)
    switch fill.source {
    case .picture(let picture, let toPicture):
      let centred = toPicture * Homography<LayerSpace, LayerSpace>.translation(shape.size / 2)
      return BentPicture(picture: picture, rect: place, radius: shape.radius, toPicture: centred, layerSize: layer.size)
    case .none:
      let area = PixelRect(size: SIMD2(repeating: Self.plainSide))
      let colour = Drawing(kind: .fill(fill), shape: Shape(area), bounds: area)
      let picture = stage.kept.requiredPicture(of: [colour], in: area, isFleeting: false)
      return BentPicture(
        picture: PictureReference(picture: picture), rect: place, radius: shape.radius,
        toPicture: .scale(picture.size / shape.size, then: picture.size / 2), layerSize: layer.size)
    case .group, .painting, .backdrop: return nil
    }
  }
}
