import FlipScene

/// The walls of a layer that has thickness. The drawing's shape is the face, which is laid over them next.
struct SlabEdge: Effect {
  /// The walls that face the viewer. They are added up, so that no seam shows between two.
  var walls: Group
  /// How much of what lies under the face's edge the face hides.
  var faceAlpha: Double

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    // The walls lie around the face, and leave most of their bounds empty.
    let touched = TileGrid(area: placed.bounds, isDamaged: false)
    for row in walls.drawings.flatMap({ $0.shape.tileRows(in: $0.bounds) }) {
      placed.canvas.grid.forEachPart(of: row, showing: placed.index, touched.damage)
    }
    let rectangles = touched.parts.map(Rectangle.init)
    let program = CompositeProgram(
      operation: .beside, first: plan.paintOffscreen(walls, grid: touched), settings: [faceAlpha, 0, 0, 0],
      coverage: Coverage(of: placed.drawing))
    plan.add(program.pass(for: placed, rectangles: rectangles))
  }
}

extension LayerComposer {
  /// Toward the light on the edge: from the upper left, in front of the canvas.
  private static let edgeLight = SIMD3(-0.35, -0.6, 0.72)
  /// How bright a wall is that faces away from the light.
  private static let edgeAmbience = 0.6

  /// The sine of the angle from which the edge has its whole depth.
  private static let edgeOnset = 0.1

  /// Whether the layer is a slab that shows only its edge.
  var isFaceTurnedAway: Bool { (layer.looks?.thickness ?? 0) > 0 && layer.matrix.viewer.z < 0 }

  /// How deep the edge is drawn. It grows from nothing as the layer begins to turn, so that a resting layer shows none
  /// even to a viewer who stands to one side.
  var edgeDepth: Double {
    guard let thickness = layer.looks?.thickness, thickness > 0 else { return 0 }
    return thickness * min(layer.matrix.tilt.length / Self.edgeOnset, 1)
  }

  /// The edge under the blur of the layer's filter. It lies outside the layer's plane, so it is blurred in the parent's.
  func blurredSlabEdge(beside face: [Drawing]) -> [Drawing] {
    guard let filter = layer.looks?.filter, filter.blur > 0, !filter.isOpaque, edgeDepth > 0, var parent else {
      return slabEdge(beside: face)
    }
    parent.isAnimated = stage.isAnimated
    return parent.spreadingBlur(
      deviation: filter.blur, isSteady: layer.activity.hasStillStyle, around: layer.extentInParent
    ) { flat in
      LayerComposer(layer, on: flat)?.slabEdge(beside: []) ?? []
    }
  }

  /// What shows of the layer's edge, for a face that is drawn as `body`.
  func slabEdge(beside body: [Drawing]) -> [Drawing] {
    let depth = edgeDepth
    guard let looks = layer.looks, depth > 0, var parent, layer.size.min() > 0 else { return [] }
    parent.seams = []
    let viewer = layer.matrix.viewer
    let points = outlinePoints(pixelsPerPoint: pixelsPerPoint(on: parent))
    var walls: [Drawing] = []
    for (start, end) in zip(points, points.dropFirst() + points.prefix(1)) {
      let along = end - start
      let outward = SIMD2(along.y, -along.x).direction
      guard (outward * (viewer.lowHalf - start * viewer.w)).sum() > 0 else { continue }
      var matrix = layer.matrix
      matrix.x = layer.matrix * SIMD4(along.x, along.y, 0, 0)
      matrix.y = layer.matrix * SIMD4(0, 0, -depth, 0)
      matrix.w = layer.matrix * SIMD4(start.x, start.y, 0, 1)
      guard var plane = parent.entering(matrix) else { continue }
      plane.brightness *= brightnessOfWall(facing: outward)
      walls += plane.drawing(.fill(Fill(background: looks.edgeColor)), plane.shape(Rect(0, 0, 1, 1)))
    }
    guard !walls.isEmpty else { return [] }
    for index in walls.indices { walls[index].isAdded = true }
    let edge = SlabEdge(walls: Group(drawings: walls), faceAlpha: body.isEmpty ? 0 : edgeAlpha(of: body))
    return [Drawing(kind: .effect(edge), shape: outline, bounds: walls.bounds, isAnimated: stage.isAnimated)]
  }

  /// About how large the layer is on the screen. Its own plane cannot tell, since that may be edge-on.
  private func pixelsPerPoint(on parent: Stage) -> Double {
    let matrix = layer.matrix
    let ownScale = max(matrix.x.lowHalf.length, matrix.y.lowHalf.length) / abs(matrix.w.w)
    return ownScale * (parent.pixelsPerPoint(around: Shape(parent.clip))?.max() ?? 1)
  }

  private func outlinePoints(pixelsPerPoint: Double) -> [SIMD2<Double>] {
    let radiusInPixels = layer.cornerRadius * pixelsPerPoint
    let wanted = Int(flooring: Tuning.cornerWallsPerRootPixel * radiusInPixels.squareRoot()) + 1
    let steps = wanted.clamped(from: 1, to: Tuning.mostCornerWalls)
    return SIMD2.roundedRectangle(size: layer.size, radius: layer.cornerRadius, stepsPerCorner: steps)
  }

  private func brightnessOfWall(facing outward: SIMD2<Double>) -> Double {
    let facing = (layer.matrix.direction(of: outward) * Self.edgeLight).sum()
    return Self.edgeAmbience + (1 - Self.edgeAmbience) * facing.clamped(from: 0, to: 1)
  }
}

extension Matrix4 {
  /// The same map, with a plane that is exactly edge-on turned by too little to see, so that it has coordinates.
  var withVisiblePlane: Matrix4 {
    guard Homography(flattening: self).inverse == nil else { return self }
    let nudge = 1e-7
    var matrix = self
    // Turning by one amount about both axes would leave a plane edge-on that lies along their diagonal.
    matrix.x += z * nudge
    matrix.y += z * nudge / .pi
    return matrix
  }
}
