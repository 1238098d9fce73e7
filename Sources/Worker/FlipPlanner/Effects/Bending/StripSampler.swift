import FlipPixels
import FlipScene
import Glibc

/// Finds where the pixels of a `BentStrip` lie in its picture, and cuts rectangles until one filter serves each.
struct StripSampler {
  private let strip: BentStrip
  private let picture: any Picture
  private let ends: [ScreenLine]
  private let folds: [ScreenLine]
  private let flatPart: ScreenLine
  private let rules: FootprintFilter.Rules

  /// At a fold itself a footprint is endless, so an edge's filter is that of a point this many pixels inside.
  private static let foldDistance = 0.75
  /// Within so many pixels of a fold, the outline curves too sharply for one ray to tell what it covers.
  private static let foldReach = 2.0

  init(_ strip: BentStrip) {
    self.strip = strip
    picture = strip.face.picture.picture
    ends = strip.ends ?? [.everywhere, .everywhere]
    folds = strip.view.folds.map(strip.view.ruling)
    flatPart = strip.flatPart
    var rules = FootprintFilter.Rules(extent: strip.face.window.size, isVector: picture.isVector, hasPerspective: true)
    rules.spacing = picture.isFleeting ? Tuning.bentGradeSpacing.ofFleeting : Tuning.bentGradeSpacing.usually
    self.rules = rules
  }

  /// Whether the strip covers a point of the screen.
  func isInside(_ pixel: ScreenPoint) -> Bool {
    guard let length = onSheet(pixel)?.place, strip.lengths.contains(length.x) else { return false }
    let face = strip.face
    let pastCorner = strip.toFace.apply(to: length).xy.magnitude - (face.rect.size / 2 - face.radius)
    return pointwiseMax(pastCorner, .zero).length <= face.radius
  }

  /// Visits the cells of a rectangle, each with its batch and its step between taps in pixels of the picture.
  func forEachCell(
    of area: PixelRect, _ part: Tessellator.Part, visit: (PixelRect, RectangleBatches.Key, SIMD2<Double>) -> Void
  ) {
    if part == .interior, let (first, second) = halves(of: area) {
      forEachCell(of: first, part, visit: visit)
      return forEachCell(of: second, part, visit: visit)
    }
    // No ray of such an edge's middle meets the sheet, so what it covers is too thin for its filter to matter.
    let whole = strip.face.window.size
    let sliver = Tangent<SourceSpace>(place: .origin, across: [whole.x, 0], down: [0, whole.y], bend: .zero)
    let footprint = footprint(at: part == .edge ? pulledIn(area.centre) : area.centre) ?? sliver
    let filter = filter(for: footprint)
    let level = PrefilteredLevel(grade: filter.grade, of: picture).level
    let key = RectangleBatches.Key(
      tier: part == .interior ? .interior : isNearFold(area) ? .fold : .edge, grade: filter.grade, taps: filter.taps,
      tile: PictureTexture.tile(at: footprint.place, level: level, of: picture))
    visit(area, key, filter.step)
  }

  private func isNearFold(_ area: PixelRect) -> Bool {
    folds.contains { fold in
      let spread = (fold.normal.magnitude * SIMD2(area.size)).sum() / 2
      return abs(fold.value(at: area.centre)) < spread + Self.foldReach
    }
  }

  /// Nil when the picture's scale is even enough over the rectangle, or that is too small to cut.
  private func halves(of area: PixelRect) -> (PixelRect, PixelRect)? {
    for isTransposed in [false, true] {
      let turned = area.transposed(if: isTransposed)
      guard turned.width >= 2 * Tuning.perspectiveCellSides.lowerBound else { continue }
      let reach = SIMD2(Double(turned.width - 1) / 2, 0).transposed(if: isTransposed)
      let ratio = density(at: area.centre + reach) / density(at: area.centre + -reach)
      guard !(max(ratio, 1 / ratio) <= Tuning.mostBentScaleRatio) else { continue }
      let middle = (turned.left + turned.right) / 2
      let first = turned.columns(from: turned.left, to: middle).transposed(if: isTransposed)
      return (first, turned.columns(from: middle, to: turned.right).transposed(if: isTransposed))
    }
    return nil
  }

  /// The area of the sheet that one pixel covers.
  private func density(at pixel: ScreenPoint) -> Double {
    onSheet(pixel).map { abs($0.across.x * $0.down.y - $0.across.y * $0.down.x) } ?? .infinity
  }

  private func onSheet(_ pixel: ScreenPoint) -> Tangent<SheetSpace>? {
    strip.view.tangent(at: pixel, isFlat: flatPart.value(at: pixel) > 0)
  }

  func filter(for footprint: Tangent<SourceSpace>) -> FootprintFilter {
    FootprintFilter(footprint: footprint, rules: rules, prefersOneTap: true)
  }

  /// What the layer's shade leaves of the colours at a pixel.
  func brightness(at pixel: ScreenPoint) -> Double {
    guard strip.shade > 0, let length = onSheet(pixel)?.place.x else { return 1 }
    let angle = length * strip.view.curvature
    return PosedBend.brightness(shade: strip.shade, cosine: (strip.towardLight * SIMD2(sin(angle), cos(angle))).sum())
  }

  /// Nil where the ray misses the sheet.
  func footprint(at pixel: ScreenPoint) -> Tangent<SourceSpace>? {
    guard let onSheet = onSheet(pixel) else { return nil }
    let toPicture = (strip.face.toPicture * strip.toFace).tangent(at: onSheet.place)
    func step(_ lengths: SIMD2<Double>) -> SIMD2<Double> { toPicture.across * lengths.x + toPicture.down * lengths.y }
    return Tangent(place: toPicture.place, across: step(onSheet.across), down: step(onSheet.down), bend: .zero)
  }

  /// In pixels, and above 0 between the two.
  func distanceFromEnds(_ pixel: ScreenPoint) -> Double { min(ends[0].value(at: pixel), ends[1].value(at: pixel)) }

  private func pulledIn(_ pixel: ScreenPoint) -> ScreenPoint {
    let width = ends[0].value(at: pixel) + ends[1].value(at: pixel)
    return Region(ends.map { $0.pushedOut(by: -min(Self.foldDistance, width / 2)) }).pullingIn(pixel)
  }
}
