/// Finds the edges that faces of a shared space have in common. It must be given the faces from near to far.
///
/// Where two antialiased edges meet, each covers only part of a pixel, and the background shows through as a hairline.
/// Moving the farther face's edge under the nearer face closes that seam.
struct SeamFinder {
  /// The two ends of an edge, rounded so that both faces give the same.
  private struct Ends: Hashable {
    private static let stepsPerPixel = 16.0
    /// Where values round up. Ends often lie exactly on a half or a whole step, where a float error would round two
    /// equal ends differently. Few lie at this fraction.
    private static let roundingPoint = 0.37

    let places: SIMD4<Int>

    init(_ first: ScreenPoint, _ second: ScreenPoint) {
      func rounded(_ point: ScreenPoint) -> SIMD2<Int> {
        let steps = point.xy * Self.stepsPerPixel + Self.roundingPoint
        return SIMD2(Int(flooring: steps.x), Int(flooring: steps.y))
      }
      var a = rounded(first)
      var b = rounded(second)
      if (b.x, b.y) < (a.x, a.y) { swap(&a, &b) }
      places = SIMD4(lowHalf: a, highHalf: b)
    }
  }

  /// The opaque edges so far, and for how many pixels inward each is opaque.
  private var nearerEdges: [Ends: (line: ScreenLine, thickness: Double)] = [:]

  /// The seams between a layer and the nearer ones. Its other edges are noted for the layers that follow.
  mutating func seams(of composer: LayerComposer, drawn drawings: [Drawing]) -> [Stage.Seam] {
    let outline = composer.outline
    guard let corners = outline.corners else { return [] }
    let rim = Self.opaqueRim(of: composer, drawn: drawings)
    var seams: [Stage.Seam] = []
    for (side, line) in outline.sides().enumerated() {
      let ends = Ends(corners[(side + corners.count - 1) % corners.count], corners[side])
      if let nearer = nearerEdges[ends] {
        // A face beside the nearer one grows under it. One that is folded behind it shrinks out of sight.
        let liesBeside = (line.normal * nearer.line.normal).sum() < 0
        let distance = min(nearer.thickness, 1)
        seams.append(Stage.Seam(line: line, bleed: liesBeside ? distance : -distance))
      } else if let rim {
        nearerEdges[ends] = (line, outline.thickness * min(rim / outline.size.min(), 1))
      }
    }
    return seams
  }

  /// How many points inward from its edge a layer surely hides what lies under it. Nil when it may not.
  private static func opaqueRim(of composer: LayerComposer, drawn drawings: [Drawing]) -> Double? {
    if let looks = composer.layer.looks, looks.blend != .normal || looks.mask != nil || looks.filter != nil {
      return nil
    }
    if drawings.contains(where: { $0.isOpaque && $0.shape.size == composer.layer.size }) { return .infinity }
    let border = composer.bordered()
    return border.borderColor.alpha == 1 && composer.layer.opacity == 1 ? border.borderWidth : nil
  }
}
