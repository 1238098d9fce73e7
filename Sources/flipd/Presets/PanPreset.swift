import FlipScene

extension Slideshow {
  private static let zoom = 1.14
  /// The fastest drift, in frames' lengths a second.
  private static let speed = 0.17

  /// Each image fills the frame, and drifts for as long as any of it shows.
  func pan() -> Job {
    let wide: SIMD2<Double> = isCompact ? [640, 360] : [1280, 720]
    let canvas = size ?? (slides.allSatisfy { $0.aspect < 1 } ? SIMD2(wide.y, (wide.y * 2 / 3).rounded() * 2) : wide)
    let (duration, hold) = (duration ?? 1, hold ?? 3)
    func face(of index: Int, start: Double?, seconds: Double) -> Face {
      let (from, to) = path(over: index, canvas: canvas, seconds: seconds)
      let drift = Animation { drift in
        (drift.start, drift.duration, drift.easing) = (start, seconds, .linear)
        (drift.from, drift.to) = (Values { $0.crop = from }, Values { $0.crop = to })
      }
      return Face { ($0.image, $0.animations) = (slides[index].path, [drift]) }
    }
    var layer = Layer { $0.size = Size(canvas.x, canvas.y) }
    if slides.count == 1 {
      // There and back again.
      layer.front = face(of: 0, start: nil, seconds: hold + duration)
      (layer.animations[0].easing, layer.animations[0].repeatCount, layer.animations[0].autoreverse) = (
        .easeInOut, 2, true
      )
      return job(size: canvas, seconds: 2 * (hold + duration), background: .black, layer: layer)
    }
    // The first image has drifted already, by as much as it does in the last transition.
    let seconds = Self.tidy(hold + 2 * duration)
    layer.front = face(of: 0, start: -duration, seconds: seconds)
    layer.animations += changes(.crossDissolve, duration: duration, hold: hold) {
      $1.face = face(of: $0, start: nil, seconds: seconds)
    }
    return job(size: canvas, seconds: Double(slides.count) * (hold + duration), background: .black, layer: layer)
  }

  /// Two crops of the frame's shape. Images take turns to zoom in and out, and drift along their spare length.
  private func path(over index: Int, canvas: SIMD2<Double>, seconds: Double) -> (Rect, Rect) {
    let relative = canvas / slides[index].size
    let whole = relative / relative.max()
    let travel = pointwiseMin(1 - whole, whole * Self.speed * seconds)
    // Faces are more often above the middle than below it.
    let middle = SIMD2(0.5, 0.42).clamped(
      lowerBound: (whole + travel) / 2, upperBound: pointwiseMax(1 - (whole + travel) / 2, (whole + travel) / 2))
    let sway = SIMD2(index % 4 < 2 ? 1.0 : -1, -1)
    func crop(centre: SIMD2<Double>, size: SIMD2<Double>) -> Rect {
      let origin = (centre - size / 2).clamped(lowerBound: .zero, upperBound: 1 - size)
      let parts = [origin.x, origin.y, size.x, size.y].map { Self.tidy($0, digits: 1e6) }
      return Rect(parts[0], parts[1], max(parts[2], 1e-6), max(parts[3], 1e-6))
    }
    let far = crop(centre: middle - sway * travel / 2, size: whole)
    let near = crop(centre: middle + sway * (travel / 2 + whole * 0.025), size: whole / Self.zoom)
    return index.isMultiple(of: 2) ? (far, near) : (near, far)
  }
}
