import FlipScene

// Bounds outside which a still layer surely draws nothing, so that its kept picture loses no part of it. They are nil
// for a layer that reaches behind the viewer, since its projection has no bounds, and for a bent sublayer.
extension PosedLayer {
  /// In its own plane, with its sublayers, its blur, its reflection and a shadow in that plane.
  var reach: Rect? {
    guard case .face(let face) = content else { return nil }
    let own = Rect(origin: .zero, size: size)
    guard var reach = clips ? own : face.reach(around: own) else { return nil }
    if let shadow, shadow.plane != .parent { reach = reach.casting(shadow) }
    reach = reach.blurred(by: looks?.filter?.blur ?? 0)
    return reflection?.doubling(reach, of: size) ?? reach
  }

  /// In its parent's plane, with its thickness and a shadow in that plane.
  fileprivate var reachInParent: Rect? {
    guard let reach, bend == nil else { return nil }
    let depth = looks?.thickness ?? 0
    let corners = [reach.origin, [reach.end.x, reach.origin.y], reach.end, [reach.origin.x, reach.end.y]]
    let places = [-depth, depth].flatMap { z in corners.map { matrix * SIMD4($0.x, $0.y, z, 1) } }
    guard places.allSatisfy({ $0.w > 0 }) else { return nil }
    let points = places.map { Rect(origin: $0.lowHalf / $0.w, size: .zero) }
    let whole = points.reduce(points[0]) { $0.union($1) }.grown(by: depth)
    guard let shadow, shadow.plane == .parent else { return whole }
    return whole.casting(shadow)
  }
}

extension PosedFace {
  /// Around the face's rectangle and all that its sublayers draw.
  func reach(around rect: Rect) -> Rect? {
    var whole = rect
    for layer in sublayers.flatMap(\.layers) {
      guard let reach = layer.reachInParent else { return nil }
      whole = whole.union(reach)
    }
    return whole
  }
}

extension Rect {
  fileprivate func grown(by margin: Double) -> Rect { Rect(origin: origin - margin, size: size + 2 * margin) }

  fileprivate func blurred(by deviation: Double) -> Rect { grown(by: GaussianBlur.reach * deviation) }

  fileprivate func casting(_ shadow: Shadow) -> Rect {
    union(Rect(origin: origin + shadow.offset, size: size).blurred(by: shadow.radius))
  }
}
