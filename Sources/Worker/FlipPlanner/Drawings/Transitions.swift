import FlipScene

// How a layer draws two faces while one replaces the other.
extension LayerComposer {
  func drawings(of change: PosedChange) throws -> [Drawing] {
    let progress = change.progress.clamped(from: 0, to: 1)
    switch change.transition {
    case .push(let edge): return try push(change, toward: -edge.direction, progress: progress)
    case .curlUp: return try curl(change.from, off: change.to, progress: progress)
    case .curlDown: return try curl(change.to, off: change.from, progress: 1 - progress)
    case .flap: return try flap(change)
    case .shader(let path, let uniforms):
      return try shaderTransition(change, progress: progress, path: path, uniforms: uniforms)
    // A flip or a cube is posed as plain layers, and never comes here.
    case .crossDissolve, .flip, .cube: return try dissolve(change, progress: progress)
    }
  }

  /// The layer with no round corners or border, for a face that is cut to the outline afterwards.
  var withoutOutline: LayerComposer {
    var withoutOutline = self
    withoutOutline.layer.cornerRadius = 0
    withoutOutline.layer.border = nil
    withoutOutline.layer.clips = true
    return withoutOutline
  }

  /// The whole layer as it turns into another.
  func dissolving(into successor: PosedSuccessor) throws -> [Drawing] {
    var old = self
    old.layer.successor = nil
    let new = try parent.flatMap { LayerComposer(successor.layer, on: $0) }?.unblendedDrawings() ?? []
    return try old.unblendedDrawings().dissolving(into: new, share: successor.share)
  }

  private func dissolve(_ change: PosedChange, progress: Double) throws -> [Drawing] {
    let old = try drawings(of: change.from)
    let new = try drawings(of: change.to)
    let area = old.bounds.union(new.bounds)
    let share = progress.roundedToByteStep
    // If one face is opaque and hides all of the other, it can fade over that one, which then needs no scratch target.
    let canFadeOut = old.fillsOpaquely(area)
    if new.fillsOpaquely(area), new.count <= old.count || !canFadeOut {
      return old + new.opaqueBlock().faded(to: share)
    }
    if canFadeOut { return new + old.opaqueBlock().faded(to: 1 - share) }
    return old.dissolving(into: new, share: progress)
  }

  private func push(_ change: PosedChange, toward direction: SIMD2<Double>, progress: Double) throws -> [Drawing] {
    try clipping { inner in
      func slid(_ face: PosedFace, by share: Double) throws -> [Drawing] {
        var moved = inner.withoutOutline
        moved.stage = inner.stage.shifted(by: direction * layer.size * share)
        moved.stage.movingSeconds = max(stage.movingSeconds, change.seconds)
        return try moved.drawings(of: face)
      }
      return try slid(change.from, by: progress).adding(slid(change.to, by: progress - 1))
    }
  }
}

extension [Drawing] {
  /// Drawings that fill their bounds opaquely, as one that is known to be opaque. That one fades at less cost.
  fileprivate func opaqueBlock() -> [Drawing] {
    count == 1 && self[0].isOpaque ? self : [Group(base: .black, drawings: self).drawing(in: bounds)]
  }
}
