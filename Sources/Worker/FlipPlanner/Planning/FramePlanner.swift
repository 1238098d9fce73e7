/// Plans the frames of one surface, each as the work that turns the frame before into it.
///
/// Most frames differ from the last in a small part, and on a processor every painted pixel costs time. So the planner
/// compares the two display lists, marks what differs as damage in a `TileGrid`, and plans only that. A frame's bytes
/// must never depend on the frames before, since any worker may draw any frame. Only the amount of work does.
///
/// Each `Surface` owns one planner. The whole module runs on the worker's drawing thread, and starts no other.
package struct FramePlanner {
  private let area: PixelRect
  /// What the surface shows, if the last plan has been run.
  private var shown: Group?
  private var shownOrder = PaintOrder.wholeFrame
  private var backdrop = BackdropCache()

  /// A planner for frames of `size` pixels, whose first plan paints everything.
  package init(size: SIMD2<Int>) { area = PixelRect(size: size) }

  /// Makes the next plan paint everything. It has to be called when a plan was not run to its end.
  package mutating func invalidate() {
    shown = nil
    backdrop = BackdropCache()
  }

  /// Nil when the frame is the same as the one before.
  package mutating func plan(_ list: DisplayList) -> FramePlan? {
    let group = list.group
    let order = PaintOrder(of: group, in: area)
    // Texture coordinates round differently in the two orders, so a frame never builds on one that used the other.
    if shown?.base != group.base || order != shownOrder { invalidate() }
    shownOrder = order
    let grid = TileGrid(area: area, isDamaged: shown == nil)
    if let shown { grid.damage(changesFrom: shown.drawings, to: group.drawings) }
    guard !grid.damaged.isEmpty else { return nil }
    grid.spreadDamage(over: group.drawings)

    var plan = FramePlan()
    plan.changed = grid.damaged
    switch order {
    case .rowByRow(let cachedCount):
      let simplified = backdrop.replacingStillDrawings(group, caching: cachedCount, in: area, into: &plan)
      paintRowByRow(of: simplified, damagedIn: grid, into: &plan)
    case .wholeFrame:
      let simplified = backdrop.replacingStillDrawings(group, after: shown, damagedIn: grid, into: &plan)
      let target = plan.add(RenderTarget(kind: .frame, size: area.size))
      plan.paint(Canvas(simplified, target: target, grid: grid, isFrame: true))
    }
    shown = group
    return plan
  }

  /// Paints and reads back one row of tiles at a time, through a target that stays in the processor's cache.
  private func paintRowByRow(of group: Group, damagedIn grid: TileGrid, into plan: inout FramePlan) {
    let size = SIMD2(area.width, TileGrid.side)
    for top in stride(from: 0, to: area.height, by: size.y) {
      let tileRow = PixelRect(corner: [0, top], size: size).intersection(area)
      guard grid.shows(TileGrid.base, within: tileRow) else { continue }
      let target = plan.add(RenderTarget(kind: .frame, size: size, corner: tileRow.corner))
      plan.paint(Canvas(group, target: target, grid: TileGrid(tileRow: tileRow), isFrame: true))
    }
  }
}

/// Whether a frame is painted in one target, or one row of tiles at a time. It follows from the frame alone.
private enum PaintOrder: Equatable {
  case wholeFrame
  /// The first `cachedCount` drawings are always copied from the backdrop.
  case rowByRow(cachedCount: Int)

  /// A pan spends its time waiting for memory, which a small target avoids. But each drawing is then set up once for
  /// every row, so only a frame of few and simple drawings gains.
  init(of frame: Group, in area: PixelRect) {
    let still = Group(drawings: Array(frame.drawings.prefix { !$0.isAnimated }))
    let cachedCount = area.pixelCount <= Tuning.largestBackdrop && still.isWorthKeeping ? still.drawings.count : 0
    let rest = frame.drawings.dropFirst(cachedCount)
    let suitsRows =
      rest.count <= Tuning.mostRowByRowDrawings
      && rest.allSatisfy { $0.shape.toLocal.isAxisAligned && !$0.paintsOffscreen }
      && rest.contains { $0.isAnimated && $0.isWideAndScaled }
    self = suitsRows ? .rowByRow(cachedCount: cachedCount) : .wholeFrame
  }
}
