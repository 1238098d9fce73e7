/// Motion blur: the average of some drawings at several instants, in the parts where those differ.
struct MotionAverage: Effect {
  var instants: [Group]
  var moving: [PixelRect]
  /// Whether each instant is the whole frame, so that the average replaces what the canvas holds.
  var isWholeFrame: Bool

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let canvas = placed.canvas
    let areas = placed.uncoveredParts(of: moving)
    guard !areas.isEmpty else { return }
    let rectangles = areas.map(Rectangle.init)
    let read = instants.flatMap(\.drawings).flatMap(\.areasRead).reduce(placed.bounds) { $0.union($1) }
    let held = TileGrid(area: read, isDamaged: false).areaFromTileCorner
    let batchSize = (Tuning.mostInstantPixels / held.pixelCount).clamped(from: 1, to: SumProgram.mostPaintings)
    var earlier: Painting?
    for first in stride(from: 0, to: instants.count, by: batchSize) {
      let batch = instants.dropFirst(first).prefix(batchSize)
      let paintings = batch.map { instant in
        // An instant is painted in the frame's own tiles, so that a pixel that is still has the same bytes in all.
        let grid = TileGrid(area: canvas.grid.area, isDamaged: false)
        areas.forEach(grid.damage)
        grid.spreadDamage(over: instant.drawings)
        let target = plan.add(RenderTarget.scratch(holding: held))
        plan.paint(Canvas(instant, target: target, grid: grid))
        return plan.painting(in: target)
      }
      var program = SumProgram(paintings: paintings, weight: 1 / Double(instants.count))
      if batch.endIndex == instants.endIndex {
        program.earlier = earlier
        plan.add(program.pass(into: canvas.target, blend: isWholeFrame ? .replace : .over, rectangles: rectangles))
      } else {
        let sum = earlier?.target ?? plan.add(RenderTarget.scratch(holding: held, kind: .deep))
        plan.add(program.pass(into: sum, blend: earlier == nil ? .replace : .add, rectangles: rectangles))
        earlier = plan.painting(in: sum)
      }
    }
  }
}
