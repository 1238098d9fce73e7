import FlipScene

/// The pixels in which part of a plane is painted flat for a blur. The wider the blur, the coarser they are.
struct FlatGrid {
  /// The point at the top left of the first pixel.
  private(set) var origin = SIMD2<Double>.zero
  /// In points.
  private(set) var pixelSize: SIMD2<Double>
  private(set) var area = PixelRect.empty

  var toLocal: ScreenToLayer { .scale(pixelSize, then: origin) }

  /// A grid that ends exactly at the sides of a layer of this size. Nil when none of the layer shows.
  init?(filling size: SIMD2<Double>, deviation: Double, on stage: Stage) {
    guard size.min() > 0, let scale = stage.pixelsPerPoint(around: Shape(toLocal: stage.toLocal, size: size)) else {
      return nil
    }
    let count = size / Self.pixelSize(forBlur: deviation, of: size, scale: scale, on: stage) + 0.5
    area = PixelRect(size: pointwiseMax(SIMD2(Int(flooring: count.x), Int(flooring: count.y)), .one))
    pixelSize = size / SIMD2(area.size)
  }

  /// A grid over all of the plane from which a blur can reach the screen. Nil when there is none.
  init?(forSpreading deviation: Double, around subject: Rect, isSteadyShadow: Bool, on stage: Stage) {
    let reach = deviation * GaussianBlur.reach
    let margin = Tuning.flatSurroundings * subject.size.max() + reach
    let surroundings = Shape(
      toLocal: stage.toLocal.measuring(from: subject.origin - margin), size: subject.size + 2 * margin)
    let shown = stage.toLocal.isAffine ? stage.clip.polygon : surroundings.polygon(within: stage.clip)
    let points = shown.map { stage.toLocal.apply(to: $0).xy }
    let itself = Shape(toLocal: stage.toLocal.measuring(from: subject.origin), size: subject.size)
    // The scale is taken where the subject shows. One that is out of sight may still blur into view from nearby.
    guard let first = points.first,
      let scale = stage.pixelsPerPoint(around: itself) ?? stage.pixelsPerPoint(around: surroundings)
        ?? stage.pixelsPerPoint(around: Shape(stage.clip))
    else { return nil }
    let low = points.reduce(first, pointwiseMin) - reach
    let high = points.reduce(first, pointwiseMax) + reach
    guard (high - low).sum().isFinite else { return nil }
    pixelSize = Self.pixelSize(forBlur: deviation, of: high - low, scale: scale, on: stage)
    if isSteadyShadow {
      // A shadow has no detail to lose, so its pixels grow evenly with its blur, and its cost falls evenly. Under a blur
      // that is animated they would slide, which shimmers.
      pixelSize = pointwiseMax(pixelSize, SIMD2(repeating: deviation / Tuning.shadowDeviation))
    }
    // On an upright plane, the grid is aligned with the screen's pixels, so that a narrow blur needs no resampling.
    let anchor = stage.toLocal.isAxisAligned ? stage.toLocal.apply(to: .origin).xy : .zero
    origin = anchor + ((low - anchor) / pixelSize).rounded(.down) * pixelSize
    let count = ((high - origin) / pixelSize).rounded(.up)
    area = PixelRect(size: SIMD2(Int(flooring: count.x), Int(flooring: count.y)))
    guard !area.isEmpty, area.size.max() <= Llvmpipe.longestSide else { return nil }
  }

  /// `size` is that of the part to paint, and `scale` the screen's pixels to a point.
  private static func pixelSize(
    forBlur deviation: Double, of size: SIMD2<Double>, scale: SIMD2<Double>, on stage: Stage
  )
    -> SIMD2<Double>
  {
    var pixelSize = 1 / scale
    if !stage.toLocal.isAxisAligned, !stage.isInsideBlur {
      // A narrow blur does not hide the resampling, so it gets finer pixels.
      let fineness = Tuning.narrowestTurnedBlur / (deviation * scale)
      pixelSize /= fineness.clamped(lowerBound: .one, upperBound: SIMD2(repeating: Tuning.flatFaceFineness))
    }
    // One halving is left to the blur, which averages thin parts more exactly than coarse painting does.
    for axis in pixelSize.indices {
      while deviation / pixelSize[axis] >= 2 * Tuning.widestBlur.ofOthers { pixelSize[axis] *= 2 }
      while size[axis] / pixelSize[axis] > Tuning.flatFaceSideLimits.upperBound { pixelSize[axis] *= 2 }
    }
    let mostPixels = Double(max(stage.clip.pixelCount + stage.clip.pixelCount / 2, Tuning.flatBlurPixels))
    while (size.x / pixelSize.x) * (size.y / pixelSize.y) > mostPixels { pixelSize *= 2 }
    return pixelSize
  }
}
