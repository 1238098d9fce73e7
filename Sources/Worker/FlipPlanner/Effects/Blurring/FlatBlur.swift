import FlipScene

/// Drawings that are painted flat in their own plane and blurred there, so that the blur is foreshortened with them.
///
/// A blur in screen pixels would be equally wide at the near and the far end of a turned card. So the content is
/// composed again on a `FlatGrid`, blurred by `GaussianBlur`, and the result fills the drawing's shape as a picture
/// would. A filter's blur and a `content` shadow both use this.
struct FlatBlur: Effect {
  var content: Group
  /// The flat pixels that hold the content.
  var area: PixelRect
  var edges: GaussianBlur.Edges
  /// In flat pixels.
  var deviation: SIMD2<Double>
  /// From the coordinates of the drawing's shape to flat pixels.
  var toFlat: LayerToSource
  /// Set to draw only the alpha, in this colour.
  var shadowColor: RGBA?

  var isWorthKeeping: Bool { true }
  var isOpaque: Bool { edges == .mirrored && shadowColor == nil && content.drawings.fillsOpaquely(area) }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let isResampled = !(toFlat * placed.drawing.shape.toLocal).isWholeShift
    let known = plan.recentBlurs.last { $0.effect == self && $0.isResampled == isResampled }
    let blur = known?.result ?? run(isResampled: isResampled, in: &plan)
    var filled = placed
    filled.drawing.kind = .fill(Fill(source: .painting(blur.painting, toPainting: blur.fromOriginal * toFlat)))
    plan.paint(filled)
  }

  private func run(isResampled: Bool, in plan: inout FramePlan) -> GaussianBlur {
    let flat = plan.paintOffscreen(content, grid: TileGrid(area: area, isDamaged: true))
    var blur = GaussianBlur(of: flat, area: area, edges: edges)
    if shadowColor != nil, content.drawings.count == 1, let caster = content.drawings.first, caster.isOpaque {
      blur.solid = caster.shape.interior(border: caster.fill?.borderWidth ?? 0) + caster.bounds.sides
    }
    blur.run(deviation: deviation, isResampled: isResampled, shadowColor: shadowColor, in: &plan)
    plan.recentBlurs = plan.recentBlurs.suffix(Tuning.mostReusedBlurs - 1) + [(self, isResampled, blur)]
    return blur
  }
}

extension Stage {
  /// The pixels to a point along each of the plane's axes, in the middle of what shows of a shape. Nil when nothing does.
  func pixelsPerPoint(around shape: Shape) -> SIMD2<Double>? {
    let shown = shape.polygon(within: clip)
    guard !shown.isEmpty, let toScreen = toLocal.inverse else { return nil }
    let middle = ScreenPoint(shown.reduce(SIMD2<Double>.zero) { $0 + $1.xy } / Double(shown.count))
    let tangent = toScreen.tangent(at: toLocal.apply(to: middle))
    let scale = SIMD2(tangent.across.length, tangent.down.length)
    return scale.min() > 0 && scale.max().isFinite ? scale : nil
  }

  /// A blur that spreads past what `content` draws on this plane. `deviation` is in points, and never changes if `isSteady`.
  ///
  /// The content lies around `subject`. In perspective the plane has no end, so what is far from that is left out.
  func spreadingBlur(
    deviation: Double, isSteady: Bool, around subject: Rect, shadowColor: RGBA? = nil,
    content: (Stage) throws -> [Drawing]
  ) rethrows -> [Drawing] {
    guard
      let grid = FlatGrid(
        forSpreading: deviation, around: subject, isSteadyShadow: isSteady && shadowColor != nil, on: self)
    else {
      return []
    }
    let drawings = try content(flattened(clip: grid.area, toLocal: grid.toLocal, forBlur: true))
    let area = drawings.bounds
    guard !area.isEmpty else { return [] }
    let flatDeviation = deviation / grid.pixelSize
    let spread = (flatDeviation * GaussianBlur.reach).rounded(.up)
    let start = SIMD2(area.corner) - spread
    let covered = Rect(
      origin: grid.origin + start * grid.pixelSize, size: (SIMD2(area.size) + 2 * spread) * grid.pixelSize)
    let blur = FlatBlur(
      content: Group(drawings: drawings), area: area, edges: .clear, deviation: flatDeviation,
      toFlat: .scale(1 / grid.pixelSize, then: start), shadowColor: shadowColor)
    return drawing(.effect(blur), shape(covered))
  }
}

extension LayerComposer {
  /// A blur narrower than this many pixels fades in over the sharp layer, unless the two have the same pixels. Painting
  /// flat softens a layer a little, which would otherwise show as a jump when the blur starts.
  private static let blurOnset = 0.5

  /// The body, its gloss and its shadow, under the blur of the layer's filter.
  func blurred() throws -> [Drawing] {
    guard let filter = layer.looks?.filter, filter.blur > 0 else { return try unfiltered() }
    let soft = try filter.isOpaque ? blurredInside(by: filter.blur) : blurredOutward(by: filter.blur)
    let keepsPixels = filter.isOpaque ? staysInside && outline.isPixelAligned : stage.toLocal.isAxisAligned
    // An opaque blur also cuts off what sticks out. That has to fade alike at every `pixelRatio`.
    let onset = Self.blurOnset * (filter.isOpaque && !staysInside ? stage.pixelRatio : 1)
    let width = filter.blur * (stage.pixelsPerPoint(around: outline)?.max() ?? .infinity) / onset
    guard width < 1, !keepsPixels, !stage.isInsideBlur else { return soft }
    return try unfiltered().hidingBeneath().dissolving(into: soft, share: width * width)
  }

  private func blurredOutward(by deviation: Double) throws -> [Drawing] {
    try stage.spreadingBlur(deviation: deviation, isSteady: layer.activity.hasStillStyle, around: layer.extent) {
      flat in try on(flat).unfiltered()
    }
  }

  /// The face is blurred as if it went on in mirror images, and then cut to the outline. Its shadow stays sharp.
  private func blurredInside(by deviation: Double) throws -> [Drawing] {
    guard !isFaceTurnedAway, let grid = FlatGrid(filling: layer.size, deviation: deviation, on: stage) else {
      return try shadow(under: [])
    }
    let flat = on(stage.flattened(clip: grid.area, toLocal: grid.toLocal, forBlur: true))
    let drawings = try flat.lit(flat.withoutOutline.body()) + flat.border()
    let blur = FlatBlur(
      content: Group(drawings: drawings), area: grid.area, edges: .mirrored, deviation: deviation / grid.pixelSize,
      toFlat: .scale(1 / grid.pixelSize))
    return try shadow(under: []) + stage.drawing(.effect(blur), outline)
  }

  /// The same layer, with this stage as its plane.
  func on(_ stage: Stage) -> LayerComposer {
    var moved = self
    moved.stage = stage
    return moved
  }
}
