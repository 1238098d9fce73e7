import FlipScene

// A layer's foil: a row of colours that repeats, and slides across the face as the layer turns or moves.
//
// The viewer sees each point of a card at a slightly different angle, and across a card that angle changes evenly. So the
// bands are a linear gradient, which llvmpipe's fast rasterizer draws. Their *phase* follows the angle at the card's middle.
extension LayerComposer {
  /// Across the bands, which lean as the lines of a diagonal brush do.
  private static let foilDirection = SIMD2(0.8, 0.6)
  /// How much of one period of the colours lies on the face at once.
  private static let foilShareInView = 0.42
  /// Periods by which the bands slide: for the sine of a tilt along each axis, for its square, for the face's turn
  /// toward the light, and for a move as long as the face.
  private static let foilSliding = (tilt: SIMD2(0.85, 0.6), steepness: 0.25, spin: 0.3, travel: SIMD2(0.16, 0.11))
  private static let foilLight = SIMD2(0.6, -0.8)

  /// From 0 to 1.
  var foilPhase: Double {
    if let fixedFoilPhase { return fixedFoilPhase }
    let sliding = Self.foilSliding
    let ofTilt = (stage.tilt * sliding.tilt).sum() + (stage.tilt * stage.tilt).sum() * sliding.steepness
    let ofSpin = (stage.heading * Self.foilLight).sum() * sliding.spin
    let phase = ofTilt + ofSpin + (stage.travel * sliding.travel).sum() / layer.size.max()
    return phase.isFinite ? phase - phase.rounded(.down) : 0
  }

  /// What lies over the face. Nothing for a layer with no foil.
  func foil() throws -> [Drawing] {
    guard let foil = layer.looks?.foil, layer.size.min() > 0 else { return [] }
    // A gradient is laid out in the unit square, and `slope` is how far along the ramp a step there leads.
    let reach = Self.foilDirection * layer.size
    let slope = reach / reach.sum() * Self.foilShareInView / FoilRamp.periods
    let startToEnd = slope / (slope * slope).sum()
    let start = -startToEnd * foilPhase / FoilRamp.periods
    let place = PosedGradient(from: start, to: start + startToEnd, colors: [.zero, .zero], span: FoilRamp.shortestSpan)
    let ramp = PictureReference(picture: FoilRamp(colors: foil.colors, amount: foil.amount))
    var unshaded = self
    unshaded.stage.brightness = 1
    let bands = unshaded.stage.drawing(.effect(GradientFill(gradient: place, ramp: ramp)), outline)
    guard let mask = foil.mask else { return bands }
    let masked = Mask(content: Group(drawings: bands), mask: Group(drawings: try unshaded.drawings(of: mask)))
    return masked.drawing(in: bands.bounds)
  }
}

extension PosedLayer {
  /// The origin when it lies behind the viewer.
  var centreInParent: SIMD2<Double> {
    let centre = matrix * SIMD4(lowHalf: size / 2, highHalf: [0, 1])
    return centre.w > 0 ? centre.lowHalf / centre.w : .zero
  }
}
