import FlipScene

// How a layer draws one face: its background, gradient, image, text and sublayers, under its border.
extension LayerComposer {
  /// The share of an opaque border's width by which the face ends short of the outline. If both ended on one line, the
  /// face would show through the border's smooth edge.
  private static let insetUnderBorder = 0.6

  func drawings(of face: PosedFace) throws -> [Drawing] {
    // The two faces of a transition may differ in this.
    if face.clips, !layer.clips {
      var cutting = self
      cutting.layer.clips = true
      return try cutting.drawings(of: face)
    }
    func whole(_ composer: LayerComposer) throws -> [Drawing] {
      try (composer.kept(face) ?? composer.parts(of: face)).isolated()
    }
    return try stage.brightness != 1 && face.sublayers.contains(where: \.blends) ? shadedAfterwards(whole) : whole(self)
  }

  private func parts(of face: PosedFace) throws -> [Drawing] {
    if layer.clips, !face.sublayers.isEmpty || face.text != nil {
      return try clipping(base: face.base) { try $0.gradient(of: face) + $0.image(of: face) + $0.overlay(of: face) }
    }
    let overlay = try overlay(of: face)
    guard !overlay.isEmpty else { return try ground(of: face, inset: 0) }
    // The border has to lie over the text and the sublayers, so it is drawn apart from the ground.
    var borderless = self
    borderless.layer.border = nil
    let inset = layer.border?.color.alpha == 1 ? bordered().borderWidth * Self.insetUnderBorder : 0
    return try borderless.ground(of: face, inset: inset) + overlay + border()
  }

  /// The background, the gradient and the image, as one drawing where that can be done.
  func ground(of face: PosedFace, inset: Double) throws -> [Drawing] {
    if face.gradient != nil { return try clipping(base: face.base) { try $0.gradient(of: face) + $0.image(of: face) } }
    if let image = face.image, !image.covers(layer.size) {
      let needsClipping = face.background.alpha != 0 || layer.cornerRadius != 0 || layer.border != nil
      guard needsClipping else { return try self.image(of: face) }
      return try clipping(base: face.background) { try $0.image(of: face) }
    }
    let area = Rect(size: layer.size, margin: -inset)
    var fill = bordered(Fill(background: face.background))
    if let image = face.image { fill.source = try source(of: image, shownFrom: area.origin) }
    if fill.isHollow, fill.borderWidth == 0 { return [] }
    return stage.drawing(.fill(fill), stage.shape(area, radius: max(layer.cornerRadius - inset, 0)))
  }

  /// The text, the sublayers, and a page's gutter.
  func overlay(of face: PosedFace) throws -> [Drawing] {
    var over = stage
    over.isOverChange = stage.isOverChange || face.isGroundChanging
    return try text(of: face) + over.drawings(of: face.sublayers) + gutter(of: face)
  }

  private func gutter(of face: PosedFace) -> [Drawing] {
    guard let gutter = face.gutter else { return [] }
    // The gradient covers only the band that it darkens, which runs the whole length of the spine.
    let reach = gutter.end - gutter.start
    let band = Rect(
      origin: pointwiseMin(gutter.start, gutter.end), size: reach.magnitude.replacing(with: 1, where: reach .== 0))
    let start = (gutter.start - band.origin) / band.size
    let gradient = PosedGradient(darkeningFrom: start, to: start + reach / band.size) { share in
      gutter.darkness * (1 - share) * (1 - share) * (1 - share)
    }
    let shape = stage.shape(Rect(origin: band.origin * layer.size, size: band.size * layer.size))
    return stage.drawing(.effect(GradientFill(gradient: gradient)), shape)
  }

  private func text(of face: PosedFace) throws -> [Drawing] {
    guard let text = face.text,
      let (picture, inBox) = try stage.assets.picture(of: text, in: face.slice?.box ?? layer.size, slice: face.slice)
    else { return [] }
    let frame = Rect(origin: inBox.origin - (face.slice?.origin ?? .zero), size: inBox.size)
    return part(frame) { origin in
      let scale = picture.size / frame.size
      let toPicture = LayerToSource.scale(scale, then: (origin - frame.origin) * scale)
      return .picture(PictureReference(picture: picture), toPicture: toPicture)
    }
  }

  private func image(of face: PosedFace) throws -> [Drawing] { try face.image.map(drawings(of:)) ?? [] }

  func drawings(of image: PosedImage) throws -> [Drawing] {
    try part(image.destination) { try source(of: image, shownFrom: $0) }
  }

  /// Draws as much of `area` as lies in the rectangle. `source` is told where that part starts.
  private func part(_ area: Rect, source: (SIMD2<Double>) throws -> Fill.Source) rethrows -> [Drawing] {
    let origin = pointwiseMax(area.origin, .zero)
    let shown = Rect(origin: origin, size: pointwiseMin(area.end, layer.size) - origin)
    guard shown.size.min() > 0 else { return [] }
    return stage.drawing(.fill(Fill(source: try source(origin))), stage.shape(shown))
  }

  private func source(of image: PosedImage, shownFrom origin: SIMD2<Double>) throws -> Fill.Source {
    let picture = try stage.assets.picture(of: image)
    let scale = image.source.size / image.destination.size
    let offset = image.source.origin + (origin - image.destination.origin) * scale
    return .picture(
      PictureReference(picture: picture),
      toPicture: .scale(scale * picture.pixelsPerUnit, then: offset * picture.pixelsPerUnit))
  }
}

extension PosedNode {
  /// Whether a layer in it has a `blend`.
  fileprivate var blends: Bool {
    func blends(_ layer: PosedLayer) -> Bool { (layer.looks?.blend ?? .normal) != .normal }
    switch self {
    case .layer(let layer): return blends(layer)
    case .space(let layers): return layers.contains(where: blends)
    }
  }
}

extension PosedImage {
  /// Whether it reaches every side of a face of this size.
  func covers(_ size: SIMD2<Double>) -> Bool {
    let roundingShare = 1e-9
    let slack = size.max() * roundingShare
    return destination.origin.max() <= slack && (size - destination.end).max() <= slack
  }
}
