/// Caches the drawings at the bottom of a frame once they have stopped changing, so that each tile of them is painted
/// once.
///
/// Without it, a card that moves over a rich background would have that background painted again wherever the card has
/// been. The cached drawings, the *backdrop*, lie in a target that outlives the plan. They are painted in the frame's
/// own tiles and copied back exactly, so a frame has the same bytes with the cache or without.
struct BackdropCache {
  /// The drawings in the backdrop's target, and a grid whose damage marks the tiles of it that have been painted.
  private var cached: (group: Group, painted: TileGrid)?
  /// How many of the first drawings have stayed the same.
  private var stillCount = 0
  /// How many pixels were painted over those meanwhile.
  private var repaintedPixels = 0

  /// The frame with one copy in place of its still drawings, once repainting those has cost as much as caching them
  /// will. Damaged tiles that the backdrop lacks are painted first. A blur is cached at once, and whole.
  mutating func replacingStillDrawings(
    _ frame: Group, after previous: Group?, damagedIn grid: TileGrid, into plan: inout FramePlan
  )
    -> Group
  {
    if let cached, !frame.drawings.starts(with: cached.group.drawings) { self.cached = nil }
    if cached == nil { startCachingIfDue(frame, after: previous, damagedIn: grid) }
    return replacingCachedDrawings(for: frame, damagedIn: grid, into: &plan)
  }

  /// The frame with one copy in place of exactly its first `count` drawings.
  mutating func replacingStillDrawings(
    _ frame: Group, caching count: Int, in area: PixelRect, into plan: inout FramePlan
  ) -> Group {
    guard count > 0 else { return frame }
    let still = Group(base: frame.base, drawings: Array(frame.drawings.prefix(count)))
    if cached?.group != still { cached = (still, TileGrid(area: area, isDamaged: false)) }
    return replacingCachedDrawings(for: frame, damagedIn: TileGrid(area: area, isDamaged: true), into: &plan)
  }

  private func replacingCachedDrawings(for frame: Group, damagedIn grid: TileGrid, into plan: inout FramePlan) -> Group
  {
    guard let cached else { return frame }
    let area = grid.area
    let target = plan.add(RenderTarget(kind: .backdrop, size: Llvmpipe.textureSize(holding: area.size)))
    let wanted = cached.group.isWorthKeeping ? TileGrid(area: area, isDamaged: true) : grid
    if let missing = claimTiles(damagedIn: wanted, butNotIn: cached.painted) {
      plan.paint(Canvas(cached.group, target: target, grid: missing))
    }
    let fill = Fill(source: .backdrop(plan.painting(in: target), isOpaque: cached.group.base.alpha == 1))
    let copy = Drawing(kind: .fill(fill), shape: Shape(area), bounds: area)
    // The copy hides an opaque base. It is passed on all the same, since blend modes are cheaper over an opaque one.
    let base = frame.base.alpha == 1 ? frame.base : .zero
    return Group(base: base, drawings: [copy] + frame.drawings.dropFirst(cached.group.drawings.count))
  }

  /// Counts what this frame repaints of the still drawings, and starts to cache them once that is enough.
  private mutating func startCachingIfDue(_ frame: Group, after previous: Group?, damagedIn grid: TileGrid) {
    let count =
      if let previous {
        zip(previous.drawings, frame.drawings).prefix { $0 == $1 }.count
      } else {
        frame.drawings.prefix { !$0.isAnimated }.count
      }
    if count != stillCount { repaintedPixels = 0 }
    stillCount = count
    let still = Group(base: frame.base, drawings: Array(frame.drawings.prefix(count)))
    if previous != nil {
      grid.forEachPart(of: still.drawings.bounds, showing: TileGrid.base) { repaintedPixels += $0.pixelCount }
    }
    let pixels = grid.area.pixelCount
    let isDue = still.isWorthKeeping || Double(repaintedPixels) > Double(pixels) * Tuning.backdropPayback
    guard isDue, pixels <= Tuning.largestBackdrop else { return }
    cached = (still, TileGrid(area: grid.area, isDamaged: false))
    repaintedPixels = 0
  }

  /// The damaged tiles that have not been painted, which count as painted from now on. Nil when there are none.
  private func claimTiles(damagedIn grid: TileGrid, butNotIn painted: TileGrid) -> TileGrid? {
    var missing: TileGrid?
    grid.forEachPart(of: grid.area, showing: TileGrid.base) { part in
      guard !painted.shows(TileGrid.base, within: part) else { return }
      let tile = TileGrid.tile(around: part.corner)
      missing = missing ?? TileGrid(area: grid.area, isDamaged: false)
      missing?.damage(tile)
      painted.damage(tile)
    }
    return missing
  }
}

extension Group {
  /// Whether it holds an effect that is painted whole or not at all.
  var isWorthKeeping: Bool { drawings.contains { $0.hasEffect { $0.isWorthKeeping } } }
}
