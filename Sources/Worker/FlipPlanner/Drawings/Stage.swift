import FlipScene

/// A plane on which layers are laid out: its map from the screen, and all that layers inherit from their ancestors.
///
/// Composing walks down the layer tree, and `entering(_:)` gives each layer a stage of its own. An effect that paints a
/// plane head-on into other pixels composes the same layers on a `flattened` stage.
struct Stage {
  /// A line on which a clip or a neighbouring face already has an antialiased edge. A side that lies on it is moved off
  /// it, since two such edges on one line would let the background through.
  struct Seam {
    var line: ScreenLine
    /// Pixels by which a side that lies on the line is moved out.
    var bleed: Double

    /// Whether a side lies on this seam, judged near `centre`.
    func carries(_ side: ScreenLine, near centre: ScreenPoint) -> Bool {
      let mostAngle = 1e-5
      let mostDistance = 0.02
      let gap = (line - side).measured(from: centre)
      return abs(gap.a) + abs(gap.b) < mostAngle && abs(gap.c) < mostDistance
    }
  }

  let assets: any AssetLibrary
  let kept: KeptPictureBudget
  /// The job's limit `spaceCuts`.
  let mostCuts: Int
  /// The job's pixels to a point.
  let pixelRatio: Double
  /// Nothing is drawn outside these pixels.
  var clip: PixelRect
  /// From pixels to the plane's points.
  var toLocal: ScreenToLayer
  var brightness = 1.0
  var isAnimated = false
  /// For how many seconds in all the plane keeps moving on the screen. It is 0 while the plane rests.
  var movingSeconds = 0.0
  /// Whether what is drawn next has to be painted again in every frame, since something under it or around it changes.
  var isOverChange = false
  /// The horizons of the planes that hold this one. What lies past one is behind the viewer.
  var horizons: [ScreenLine] = []
  /// Whether this plane's own horizon joins them for the planes that it holds.
  var endsAtHorizon = true
  var seams: [Seam] = []
  /// How far the plane is turned away from the canvas, along its own axes: the sines of its slopes toward the viewer.
  var tilt = SIMD2<Double>.zero
  /// The sum of the places of the plane's layer and of those around it, in points. It tells only that they move.
  var travel = SIMD2<Double>.zero
  /// The sum of the directions of their x axes, which tells that they spin.
  var heading = SIMD2<Double>.zero
  /// Whether it is painted flat for a blur. That hides small errors, so a blur inside it can take shortcuts.
  var isInsideBlur = false
  /// Whether its pixels are finer than the screen's already, so that a flat face inside needs none finer still.
  var isFine = false

  var isMoving: Bool { movingSeconds > 0 }

  /// The plane of a layer on this one. Nil when it is seen edge-on.
  func entering(_ layer: PosedLayer) -> Stage? {
    guard var stage = entering(layer.matrix) else { return nil }
    stage.brightness *= layer.brightness
    stage.isAnimated = isAnimated || layer.isAnimated
    stage.movingSeconds = max(movingSeconds, layer.activity.movingSeconds)
    stage.isOverChange = isOverChange || layer.activity.isAnimating
    stage.tilt = tilt(after: layer.matrix)
    stage.travel += layer.centreInParent
    let across = layer.matrix.direction(of: [1, 0])
    stage.heading += [across.x, across.y]
    stage.endsAtHorizon = !layer.holdsSolid
    return stage
  }

  /// The plane z = 0 under a matrix. Nil when it is seen edge-on.
  func entering(_ matrix: Matrix4) -> Stage? {
    guard let fromParent = Homography(flattening: matrix).inverse else { return nil }
    var stage = self
    if endsAtHorizon, !toLocal.isAffine { stage.horizons.append(toLocal.w.normalized) }
    stage.endsAtHorizon = true
    stage.toLocal = fromParent * toLocal
    return stage
  }

  /// A layer's own tilt, added to this plane's along the layer's axes.
  private func tilt(after matrix: Matrix4) -> SIMD2<Double> {
    guard tilt != .zero else { return matrix.tilt }
    let inherited = SIMD2((matrix.x.lowHalf.direction * tilt).sum(), (matrix.y.lowHalf.direction * tilt).sum())
    return matrix.tilt + inherited
  }

  /// A stage for painting this plane flat, in pixels of its own.
  func flattened(clip: PixelRect, toLocal: ScreenToLayer, forBlur: Bool = false) -> Stage {
    Stage(
      assets: assets, kept: kept, mostCuts: mostCuts, pixelRatio: pixelRatio, clip: clip, toLocal: toLocal, tilt: tilt,
      travel: travel, heading: heading,
      isInsideBlur: isInsideBlur || forBlur, isFine: isFine)
  }

  /// The same plane, with its origin at `offset`.
  func shifted(by offset: SIMD2<Double>) -> Stage {
    var stage = self
    stage.toLocal = toLocal.measuring(from: offset)
    return stage
  }

  /// The same plane, for drawings that `outline` will cut.
  func clipped(to outline: Shape) -> Stage {
    var stage = self
    stage.clip = outline.bounds(within: clip)
    stage.seams += outline.sides().map { Seam(line: $0, bleed: 1) }
    return stage
  }

  /// A rounded rectangle of this plane, with its sides moved off the seams, and cut at a horizon that crosses it.
  func shape(_ rect: Rect, radius: Double = 0) -> Shape {
    var shape = Shape(toLocal: toLocal.measuring(from: rect.origin), size: rect.size, radius: radius)
    // The sides of a sliver meet so sharply that moving one would grow a long spike.
    if !seams.isEmpty, !shape.isSliver {
      for (index, side) in shape.sides().enumerated() {
        shape.bleed[index] = seams.last { $0.carries(side, near: clip.centre) }?.bleed ?? 0
      }
    }
    if !horizons.isEmpty {
      let polygon = shape.polygon(within: clip)
      shape.limit = horizons.last { horizon in polygon.contains { horizon.value(at: $0) < 0 } }
    }
    return shape
  }

  /// A drawing of `shape`, unless none of it shows. `reach` is where it draws, when that is more than the shape.
  func drawing(_ kind: Drawing.Kind, _ shape: Shape, reach: Shape? = nil) -> [Drawing] {
    guard shape.size.min() > 0, !clip.isEmpty else { return [] }
    let bounds = (reach ?? shape).bounds(within: clip)
    guard !bounds.isEmpty else { return [] }
    let shading = RGBA(brightness, brightness, brightness, 1)
    return [Drawing(kind: kind, shape: shape, bounds: bounds, tint: shading, isAnimated: isAnimated)]
  }

  /// The drawings of layers that lie on this plane, from the bottom up.
  func drawings(of nodes: [PosedNode]) throws -> [Drawing] {
    var drawings: [Drawing] = []
    var stage = self
    var reflects = false
    for node in nodes {
      defer { stage.isOverChange = stage.isOverChange || node.isChanging }
      switch node {
      case .layer(let layer):
        drawings += try LayerComposer(layer, on: stage)?.drawings() ?? []
        reflects = reflects || layer.reflection != nil
      case .space(let layers):
        drawings += try stage.drawings(ofSpace: layers)
        reflects = reflects || layers.contains { $0.reflection != nil }
      }
    }
    return reflects ? drawings.hidingEarlierReflections() : drawings
  }
}

extension Rect {
  /// A rectangle of `size` at the origin, with this much more on every side.
  init(size: SIMD2<Double>, margin: Double) { self.init(origin: .zero - margin, size: size + 2 * margin) }
}
