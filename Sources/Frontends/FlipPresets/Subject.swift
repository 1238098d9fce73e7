import FlipScene

/// What matters in a picture, and the crops that keep it in view. All is in 0…1 of the picture's size.
struct Subject {
  /// How far the subject reaches to the left of its point and above it, and then to the right and below. The point is
  /// more often on a chin or a bright collar than on a forehead, so it reaches furthest upward.
  private static let reachBefore = SIMD2(0.17, 0.32)
  private static let reachAfter = SIMD2(0.17, 0.17)
  /// In a narrow crop, the reach shrinks to take at most this share of it.
  private static let greatestShare = 0.8
  /// The share of the spare width and height that a crop cuts at the left and the top, if the subject allows.
  /// Heads lie near the top, and little matters near the bottom.
  private static let restingFocus = SIMD2(0.5, 0.2)

  let point: SIMD2<Double>

  init(at point: SIMD2<Double>) { self.point = point }

  /// A crop of this size that lies as near its resting place as the subject lets it.
  func crop(of size: SIMD2<Double>) -> Rect { crop(of: size, near: (1 - size) * Self.restingFocus) }

  /// The ends of a pan. It centres the subject from side to side, but sinks no further than it must, so as to cut no
  /// head above it. Both crops hold the subject, and so does each one between them.
  func approach(from farSize: SIMD2<Double>, to nearSize: SIMD2<Double>) -> (far: Rect, near: Rect) {
    let far = crop(of: farSize)
    let centred = point - nearSize / 2
    return (far, crop(of: nearSize, near: [centred.x, min(centred.y, far.origin.y)]))
  }

  private func crop(of size: SIMD2<Double>, near wanted: SIMD2<Double>) -> Rect {
    let scale = pointwiseMin(size * Self.greatestShare / (Self.reachBefore + Self.reachAfter), .one)
    let holding = wanted.clamped(
      lowerBound: point + Self.reachAfter * scale - size, upperBound: point - Self.reachBefore * scale)
    return Rect(origin: holding.clamped(lowerBound: .zero, upperBound: 1 - size), size: size)
  }
}
