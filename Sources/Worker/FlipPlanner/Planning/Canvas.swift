/// One painting of a group: where it goes, and what of it has to be painted.
struct Canvas {
  let group: Group
  let target: TargetID
  let grid: TileGrid
  /// Whether the result is read back into the frame, so that the target need not hold all of it.
  let isFrame: Bool
  /// The targets of the canvases around this one, from the lowest that a blurred backdrop may see.
  let beneath: [TargetID]

  init(_ group: Group, target: TargetID, grid: TileGrid, isFrame: Bool = false, beneath: [TargetID] = []) {
    self.beneath = beneath
    self.group = group
    self.target = target
    self.grid = grid
    self.isFrame = isFrame
    grid.hideCovered(by: group.drawings)
  }
}

/// One drawing at its place on a canvas.
struct CanvasDrawing {
  var drawing: Drawing
  /// Its place among the canvas's drawings.
  let index: Int
  let canvas: Canvas
  /// The pixels of the canvas in which it is to be painted.
  var bounds: PixelRect

  init(drawing: Drawing, index: Int, canvas: Canvas) {
    self.drawing = drawing
    self.index = index
    self.canvas = canvas
    bounds = drawing.bounds.intersection(canvas.grid.area)
  }

  /// Whether it reads so much of a picture for one row of tiles that it is best rasterized a few rows of pixels at a
  /// time.
  var isPaintedInBands: Bool {
    canvas.grid.isTileRow && bounds.width > Tuning.widestWithoutBandsInTileRow && drawing.fill?.hasSource == true
  }

  /// Whether some of `area` has to be painted with it.
  func shows(within area: PixelRect) -> Bool { canvas.grid.shows(index, within: area) }

  /// Visits the parts of `area` that are damaged, and that no opaque drawing covers. Only a drawing whose bytes do not
  /// depend on how it is cut into rectangles may use this.
  func forEachUncoveredPart(of area: PixelRect, _ visit: (PixelRect) -> Void) {
    canvas.grid.forEachUncoveredPart(of: area, showing: index, visit)
  }

  /// The parts of it that are damaged, and that no opaque drawing covers.
  var uncoveredParts: [PixelRect] { uncoveredParts(of: [bounds]) }

  /// The same within some areas.
  func uncoveredParts(of areas: [PixelRect]) -> [PixelRect] {
    var parts: [PixelRect] = []
    for area in areas { forEachUncoveredPart(of: area) { parts.append($0) } }
    return parts
  }
}

extension FramePlan {
  /// Fills a drawing's shape with a program that has a cheaper form for the interior than for the edge.
  mutating func fillShape(
    of placed: CanvasDrawing, onlyEdge: Bool = false, inputs: [Pass.Input] = [], blend: Blend,
    program: (_ isEdge: Bool) -> any Program
  ) {
    var interior: [Rectangle] = []
    var edge: [Rectangle] = []
    Tessellator(placed.drawing.shape, borderWidth: 0).cover(within: placed.bounds) { area, part in
      guard part == .edge || !onlyEdge else { return }
      placed.forEachUncoveredPart(of: area) {
        if part == .edge { edge.append(Rectangle($0)) } else { interior.append(Rectangle($0)) }
      }
    }
    let target = placed.canvas.target
    for (rectangles, isEdge) in [(interior, false), (edge, true)] {
      add(Pass(target: target, inputs: inputs, program: program(isEdge), blend: blend, rectangles: rectangles))
    }
  }

  /// Adds the steps that paint a canvas: its base colour, then its drawings from the bottom up.
  mutating func paint(_ canvas: Canvas) {
    let grid = canvas.grid
    let firstStep = steps.count
    for (index, drawing) in canvas.group.drawings.enumerated() where grid.shows(index, within: drawing.bounds) {
      paint(CanvasDrawing(drawing: drawing, index: index, canvas: canvas))
    }
    var ground: [Rectangle] = []
    grid.forEachUncoveredPart(of: grid.area, showing: TileGrid.base) { ground.append(Rectangle($0)) }
    let base = Pass(
      target: canvas.target, program: FlatProgram.solid(canvas.group.base), blend: .replace, rectangles: ground)
    // Changing targets is slow. So the base is put off until the first drawing has finished with its scratch targets.
    add(base, at: steps[firstStep...].firstIndex { $0.uses(canvas.target) })
    if canvas.isFrame { add(Readback(target: canvas.target, runs: grid.runsToReadBack)) }
  }

  /// Paints what `grid` asks for of a group into a new scratch target.
  mutating func paintOffscreen(_ group: Group, grid: TileGrid, over beneath: [TargetID] = []) -> Painting {
    let target = add(RenderTarget.scratch(holding: grid.areaFromTileCorner))
    paint(Canvas(group, target: target, grid: grid, beneath: beneath))
    return painting(in: target)
  }

  /// Paints a drawing's group into a new scratch target, where that drawing shows, or `only` in some of that.
  mutating func paintOffscreen(_ group: Group, for placed: CanvasDrawing, only parts: [PixelRect]? = nil) -> Painting {
    let canvas = placed.canvas
    var grid = canvas.grid.narrowed(to: placed.bounds, for: placed.index)
    if let parts, !group.drawings.readsBeneath {
      grid = TileGrid(area: placed.bounds, isDamaged: false)
      parts.forEach(grid.damage)
    }
    return paintOffscreen(group, grid: grid, over: group.hidesBeneath ? [] : canvas.beneath + [canvas.target])
  }

  /// Paints all of a flat face into a new scratch target.
  mutating func paintOffscreen(_ face: FlatFace) -> Painting {
    paintOffscreen(face.group, grid: TileGrid(area: PixelRect(size: face.size), isDamaged: true))
  }
}
