import FlipScene

/// Decides which still drawings of one frame are *kept*: painted once as a picture, and reused from then on.
///
/// Whatever does not change in its own plane can be painted once, as a `PaintedPicture`, and then drawn as an image is.
/// That costs several frames' worth at first, so it is done only while it saves work in every frame: while the plane
/// moves, or while something changes under a layer that rests. Otherwise damage tracking leaves the layer alone anyway.
/// `KeptLayer.swift` keeps a layer with its effects, and `KeptFace.swift` the still part of a face.
///
/// Pictures that do not fit the cache would be painted anew in every frame, so a frame has a budget of pixels. All these
/// choices follow from the frame alone, and so never make its bytes depend on other frames.
final class KeptPictureBudget {
  private let painter: any PlanPainter
  private var keys: Set<String> = []
  private var pixelsLeft: Int

  init(for frame: PixelRect, painter: any PlanPainter) {
    self.painter = painter
    let budget = Tuning.keptPixels
    pixelsLeft = (budget.perFramePixel * frame.pixelCount).clamped(from: budget.least, to: budget.most)
  }

  /// Whether a picture of this size may be kept, which is asked before the work of composing it.
  func hasRoom(for size: SIMD2<Double>) -> Bool {
    size.min() > 0 && size.max() <= Double(Tuning.longestWholeLevel) && size.x * size.y <= Double(pixelsLeft)
  }

  /// Nil when the drawings need what lies under them, or the budget is spent.
  func picture(of drawings: [Drawing], in area: PixelRect) -> PaintedPicture? {
    guard hasRoom(for: SIMD2(area.size)), !drawings.readsBeneath else { return nil }
    let picture = PaintedPicture(drawings, in: area, painter: painter)
    if keys.insert(picture.key).inserted { pixelsLeft -= area.pixelCount }
    return picture
  }

  /// A picture that the frame cannot be drawn without, and that is so outside the budget.
  func requiredPicture(of drawings: [Drawing], in area: PixelRect, isFleeting: Bool) -> PaintedPicture {
    PaintedPicture(drawings, in: area, painter: painter, isFleeting: isFleeting)
  }
}

extension Stage {
  /// A stage for painting this plane flat. It inherits nothing of how the plane lies or moves, so that its drawings,
  /// and with them the picture's key, are the same in every frame.
  func atRest(clip: PixelRect, toLocal: ScreenToLayer) -> Stage {
    Stage(
      assets: assets, kept: kept, mostCuts: mostCuts, pixelRatio: pixelRatio, clip: clip, toLocal: toLocal, isFine: true
    )
  }

  /// The resolution, in pixels to a point, at which a part of the plane is kept. It changes only in whole octaves, so
  /// that one picture serves a whole flip. Nil when the part is too small to be worth keeping, or mostly out of view.
  func keptResolution(of part: Rect) -> Double? {
    let shape = Shape(toLocal: toLocal.measuring(from: part.origin), size: part.size)
    guard part.size.min() > 0, let corners = shape.corners else { return nil }
    let lengths = [part.size.x, part.size.y]
    let scales = corners.indices.map { (corners[($0 + 1) % corners.count] - corners[$0]).length / lengths[$0 % 2] }
    guard let scale = scales.max(), scale > 0, scale.isFinite,
      part.size.x * part.size.y * scale * scale >= Tuning.smallestKeptArea,
      corners.clipped(by: clip.sides).area >= Tuning.leastKeptShareInView * corners.area
    else { return nil }
    return keptFineness(for: scale)
  }

  /// The same for a part that has `scale` pixels of the screen to a point.
  func keptFineness(for scale: Double) -> Double {
    let least = Tuning.leastKeptFineness * scale / pixelRatio
    let nextPowerOfTwo = least.significand == 1 ? least : 2 * least.binade
    return pixelRatio * nextPowerOfTwo
  }

  /// The pixels that hold a part of a plane, with one to spare on each side. Nil when there would be too many.
  static func pixels(holding part: Rect, pixelsPerPoint: SIMD2<Double>) -> PixelRect? {
    let corners = [part.origin, part.end].map { ScreenPoint($0 * pixelsPerPoint) }
    guard corners.allSatisfy({ $0.xy.magnitude.max() <= Tuning.flatFaceSideLimits.upperBound / 2 }) else { return nil }
    return PixelRect(around: corners).grown(by: 1)
  }
}
