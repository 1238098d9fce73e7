import FlipScene

/// Turns a bent layer into drawings: for each of its sides, the strips in which that faces the viewer.
///
/// The sheet is part of a convex surface, so no sorting is needed. The inside of the curve is painted first, and the
/// outside over it.
struct BendComposer {
  /// One face's strips, and how much of that face shows.
  private struct SideStrips {
    var strips: [BentStrip]
    let side: PosedBend.Side
  }

  /// A sheet that rises by fewer pixels than this fades in over the flat layer. A face that is painted flat first is a
  /// little softer, which would otherwise show as a jump when the bend starts.
  private static let onset = 0.5
  /// Radians to either side of its middle, past which a sheet would lie on itself.
  private static let widestAngle = Double.pi

  private let bend: PosedBend
  private let parent: Stage
  private let toScreen: Homography<LayerSpace, ScreenSpace>
  /// The most that a point of the layer is enlarged on the screen, and the most pixels by which the bend moves one.
  private let pixelsPerPoint: Double
  private let rise: Double

  /// Nil when the parent has no plane, or the layer no side.
  init?(_ bend: PosedBend, on parent: Stage) {
    guard let toScreen = parent.toLocal.inverse, let first = bend.sides.first else { return nil }
    self.bend = bend
    self.parent = parent
    self.toScreen = toScreen
    let view = CylinderView(bend.cylinder, facingUp: true, toScreen: toScreen)
    let corners = Self.corners(of: Rect(origin: .zero, size: first.layer.size), on: first)
    let enlargement = corners.map(view.enlargement).max() ?? 0
    let scale = max(first.toSheet.x.lowHalf.length, first.toSheet.y.lowHalf.length)
    let reach = corners.map { abs($0.x) }.max() ?? 0
    pixelsPerPoint = max(enlargement * scale, .leastNormalMagnitude)
    rise = abs(bend.cylinder.curvature) * reach * reach / 2 * enlargement
  }

  func drawings() throws -> [Drawing] {
    let share = min(rise / Self.onset, 1).roundedToByteStep
    guard share > 0 else { return try flatDrawings() }
    return share < 1 ? try flatDrawings().dissolving(into: bentDrawings(), share: share) : try bentDrawings()
  }

  private func flatDrawings() throws -> [Drawing] {
    let slopes = bend.cylinder.matrix.depthSlopes
    let shown = bend.sides.filter { !$0.layer.matrix.showsReverse }
    return try Self.mixed(
      shown.map { side in
        var layer = side.layer
        layer.brightness *= PosedBend.brightness(shade: bend.shade, cosine: slopes.z / slopes.length)
        return (try LayerComposer(layer, on: parent)?.unblendedDrawings() ?? [], side.share)
      })
  }

  private func bentDrawings() throws -> [Drawing] {
    let isInsideUp = bend.cylinder.curvature > 0
    let outside = try bend.sides.filter { $0.facesUp != isInsideUp }.compactMap(strips)
    let inside = try bend.sides.filter { $0.facesUp == isInsideUp }.compactMap(strips).map { covering($0, by: outside) }
    return [inside, outside].flatMap { faces in Self.mixed(faces.map { (drawings(of: $0), $0.side.share) }) }
  }

  /// The faces of one side, of which there are two while one dissolves into the other.
  private static func mixed(_ faces: [(drawings: [Drawing], share: Double)]) -> [Drawing] {
    guard let first = faces.first else { return [] }
    guard faces.count > 1 else { return first.drawings.faded(to: first.share) }
    return first.drawings.dissolving(into: faces[1].drawings, share: faces[1].share)
  }

  private static func corners(of rect: Rect, on side: PosedBend.Side) -> [Point<SheetSpace>] {
    let corners = [rect.origin, [rect.end.x, rect.origin.y], rect.end, [rect.origin.x, rect.end.y]]
    return corners.map { Point((side.toSheet * SIMD4($0.x, $0.y, 0, 1)).lowHalf) }
  }

  /// Nil when the viewer sees nothing of the face.
  private func strips(of side: PosedBend.Side) throws -> SideStrips? {
    // Measuring from the layer's middle keeps every angle within half a turn, wherever the anchor is.
    let startsFlat = bend.cylinder.startsFlat
    let middle = startsFlat ? 0 : (side.toSheet * SIMD4(lowHalf: side.layer.size / 2, highHalf: [0, 1])).x
    let cylinder = startsFlat ? bend.cylinder : bend.cylinder.measured(from: middle)
    let view = CylinderView(cylinder, facingUp: side.facesUp, toScreen: toScreen)
    func stretches(of rect: Rect) -> [ClosedRange<Double>] {
      let lengths = Self.corners(of: rect, on: side).map { $0.x - middle }
      let longest = Self.widestAngle / abs(cylinder.curvature)
      guard let least = lengths.min(), let most = lengths.max(), least < most else { return [] }
      return view.visibleStretches(in: (least...most).clamped(to: -longest...longest))
    }
    var layer = side.layer
    layer.matrix = layer.matrix.withVisiblePlane
    guard let composer = LayerComposer(layer, on: parent), !stretches(of: composer.bentReach).isEmpty,
      let face = try composer.bentPicture(pixelsPerPoint: pixelsPerPoint),
      let fromSheet = Homography(flattening: side.toSheet).inverse
    else { return nil }
    let toFace = fromSheet.measuring(from: face.centre) * Homography<SheetSpace, LayerSpace>.translation([middle, 0])
    let slopes = cylinder.matrix.depthSlopes
    let towardLight = slopes.length > 0 ? SIMD2(-slopes.x, slopes.z) / slopes.length : [0, 1]
    let strips = stretches(of: face.rect).map {
      BentStrip(view: view, lengths: $0, face: face, toFace: toFace, shade: bend.shade, towardLight: towardLight)
    }
    return SideStrips(strips: strips, side: side)
  }

  /// Tells the strips of the inside what hides them at their folds.
  private func covering(_ inside: SideStrips, by outside: [SideStrips]) -> SideStrips {
    guard let own = inside.strips.first else { return inside }
    var cover = FoldCover()
    for near in outside {
      if let strip = near.strips.first { cover.add(strip, share: near.side.share, over: own) }
    }
    var covered = inside
    for index in covered.strips.indices { covered.strips[index].cover = cover }
    return covered
  }

  private func drawings(of face: SideStrips) -> [Drawing] {
    let layer = face.side.layer
    let brightness = parent.brightness * layer.brightness
    let drawings = face.strips.flatMap { strip in
      let bounds = StripOutline(of: strip).bounds(within: parent.clip)
      let middle = BentLines(of: strip, within: bounds).map { $0.drawing(in: $0.bounds) }
      return strip.drawing(in: bounds) + (middle ?? [])
    }
    return drawings.map { plain in
      var drawing = plain
      drawing.tint = RGBA(SIMD3(repeating: brightness), 1)
      drawing.isAnimated = parent.isAnimated || layer.isAnimated
      return drawing
    }
  }
}

extension CylinderView {
  /// The pixels that a length at a point of the sheet would take on the screen, if it faced the viewer.
  fileprivate func enlargement(at point: Point<SheetSpace>) -> Double {
    let place = onScreen(point)
    guard place.z > 0 else { return 0 }
    let steps = [along, axis, normal].map { ($0 - place * ($0.z / place.z)).length / place.z }
    return steps.max() ?? 0
  }
}
