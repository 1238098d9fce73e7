import FlipScene
import FlipWire

/// What matters in a picture, and the crops that keep it in view. All is in 0…1 of the picture's size.
struct Subject {
  /// How far a subject that is only a point reaches to the left and above it, and then to the right and below. The point
  /// is more often on a chin or a bright collar than on a forehead, so it reaches furthest upward.
  private static let reachBefore = SIMD2(0.17, 0.32)
  private static let reachAfter = SIMD2(0.17, 0.17)
  /// In a narrow crop, the reach shrinks to take at most this share of it.
  private static let greatestShare = 0.8
  /// How far ears, hair and a chin reach past a face's box, in units of the box.
  private static let headBefore = SIMD2(0.3, 0.7)
  private static let headAfter = SIMD2(0.3, 0.25)
  /// Where there is room, this share of a crop stays free around the heads.
  private static let headroom = 0.06
  /// The share of the spare width and height that a crop cuts at the left and the top, if the subject allows.
  /// Heads lie near the top, and little matters near the bottom.
  private static let restingFocus = SIMD2(0.5, 0.2)
  private static let harmlessDrop = 0.03

  let point: SIMD2<Double>
  /// Around all heads that were found.
  private(set) var heads: Rect?

  init(at point: SIMD2<Double>) { self.point = point }

  /// Nil for a slide that nobody has looked at.
  init?(of slide: Slideshow.Slide) {
    // Beside a sure face, a doubtful one is likely to be a companion. Alone it is more often a pattern.
    let faces = slide.facts.faces.allSatisfy(\.isDoubtful) ? [] : slide.facts.faces
    guard !faces.isEmpty else {
      guard let point = slide.facts.subject else { return nil }
      self.point = point
      return
    }
    let start = faces.map { $0.origin - $0.size * Self.headBefore }.reduce(.one, pointwiseMin)
    let end = faces.map { $0.origin + $0.size * (1 + Self.headAfter) }.reduce(.zero, pointwiseMax)
    let origin = pointwiseMax(start, .zero)
    let size = pointwiseMin(end, .one) - origin
    heads = Rect(origin: origin, size: size)
    point = origin + size / 2
  }

  /// How much smaller than this a crop can be with every head in it. Below 1, they do not fit in this one.
  func greatestZoom(into size: SIMD2<Double>) -> Double { heads.map { (size / $0.size).min() } ?? .infinity }

  /// A crop of this size that lies as near its resting place as the subject lets it.
  func crop(of size: SIMD2<Double>) -> Rect {
    var resting = (1 - size) * Self.restingFocus
    if heads != nil { resting.x = point.x - size.x / 2 }
    return crop(of: size, near: resting)
  }

  /// The ends of a pan. It centres the subject from side to side, but sinks no further than it must, so as to cut no
  /// head above it. Both crops hold the subject, and so does each one between them.
  func approach(from farSize: SIMD2<Double>, to nearSize: SIMD2<Double>) -> (far: Rect, near: Rect) {
    let far = crop(of: farSize)
    let centred = point - nearSize / 2
    return (far, crop(of: nearSize, near: [centred.x, min(centred.y, far.origin.y)]))
  }

  /// Whether it draws a crop of this size so far below its resting place that a head above it may be cut.
  func liesLow(in size: SIMD2<Double>) -> Bool {
    crop(of: size).origin.y > (1 - size.y) * Self.restingFocus.y + Self.harmlessDrop
  }

  /// The same ends, moved as far apart from side to side as the subject lets them.
  func passing(from far: Rect, to near: Rect, rightward: Bool) -> (far: Rect, near: Rect) {
    let start = rightward ? 0.0 : 1
    return (crop(of: far.size, near: [start, far.origin.y]), crop(of: near.size, near: [1 - start, near.origin.y]))
  }

  private func crop(of size: SIMD2<Double>, near wanted: SIMD2<Double>) -> Rect {
    let kept = kept(inCropOf: size)
    let holding = pointwiseMin(pointwiseMax(wanted, kept.end - size), kept.origin)
    return Rect(origin: holding.clamped(lowerBound: .zero, upperBound: 1 - size), size: size)
  }

  /// What a crop of this size has to hold.
  private func kept(inCropOf size: SIMD2<Double>) -> Rect {
    if let heads {
      let margin = pointwiseMin(size * Self.headroom, (size - heads.size) / 2)
      return Rect(origin: heads.origin - margin, size: heads.size + 2 * margin)
    }
    let scale = pointwiseMin(size * Self.greatestShare / (Self.reachBefore + Self.reachAfter), .one)
    return Rect(origin: point - Self.reachBefore * scale, size: (Self.reachBefore + Self.reachAfter) * scale)
  }
}
