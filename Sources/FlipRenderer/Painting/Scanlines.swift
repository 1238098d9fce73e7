/// A picture that is turned about one of the screen's axes, as lines of pixels along that axis.
///
/// Perspective only scales such a line, so llvmpipe's upright sampler can draw it, at a fraction of the cost of its
/// other two. That sampler works along rows. So for a turn about the vertical axis, x and y change places here, both on
/// the screen and in the picture.
struct Scanlines {
  let isTransposed: Bool
  /// The pixels to draw, and the map from them to the picture's.
  let area: PixelRect
  private let map: Homography
  private let outline: Region
  /// Where the shape starts and ends, from line to line.
  private let span: ClosedRange<Double>
  private let extent: SIMD2<Double>
  /// The part of a row of the picture that shows. Nil when all of it does.
  private let shown: ClosedRange<Double>?
  /// How many lines can share one scale.
  private let together: Int
  /// How often each line is drawn, at even steps across its width, to make an average.
  let passes: Int

  /// Below these, the change of target costs more than the sampler saves. Above, the targets take too much memory.
  private static let areas = 2048...(4 << 20)
  /// The most pixels by which the picture may slide along a line from one pass to the next.
  private static let mostSlide = 0.5
  private static let mostPasses = 8.0

  /// Nil for a drawing that this way does not suit. `sampling` is of its picture.
  init?(_ drawing: Drawing, _ sampling: Sampling, within canvas: PixelRect) {
    let bounds = drawing.bounds.intersection(canvas)
    guard let picture = sampling.picture, !sampling.map.isAffine, !TextureStore.needsTiles(picture),
      Self.areas.contains(bounds.pixelCount)
    else { return nil }
    isTransposed = !sampling.map.keepsRows
    map = isTransposed ? .transposition * sampling.map * .transposition : sampling.map
    guard map.keepsRows else { return nil }
    area = isTransposed ? bounds.transposed : bounds
    extent = isTransposed ? sampling.extent.transposed : sampling.extent
    let (axis, window) = (isTransposed ? 1 : 0, sampling.window)
    guard window[axis] < window[axis + 2] else { return nil }
    shown = extent.x < picture.size[axis] - 1e-6 ? window[axis]...window[axis + 2] : nil
    var lines = drawing.shape.boundaries
    if isTransposed { lines = lines.map(Homography.transposition.pullBack) }
    outline = Region(lines)

    var (slope, bend, top, bottom) = (0.0, 0.0, Double.infinity, -Double.infinity)
    for corner in lines.reduce(area.polygon, { $0.clipped(by: $1) }) {
      let tangent = map.tangent(at: corner)
      // Around a sliver, coordinates would run far outside the texture.
      guard all(SIMD2(tangent.across.x, tangent.down.y).magnitude * 4 .<= extent) else { return nil }
      (slope, bend) = (max(slope, abs(tangent.down.x / tangent.across.x)), max(bend, abs(tangent.bend.y)))
      (top, bottom) = (min(top, corner.y), max(bottom, corner.y))
    }
    guard top < bottom, bend < 0.05, slope <= Self.mostSlide * Self.mostPasses else { return nil }
    span = top...bottom
    passes = max(Int((slope / Self.mostSlide).rounded(.up)), 1)
    together = max(Int(min(1 + 2 * CellSize.tolerance / slope, (4 * CellSize.tolerance / bend).squareRoot(), 16)), 1)
  }

  /// How many rectangles to rasterize at once. llvmpipe goes tile by tile, and the processor fetches ahead along only a
  /// few long lines at a time.
  var atOnce: Int? { area.width > 4 * TileGrid.side ? max(10 / together, 1) * (shown == nil ? 1 : 2) : nil }

  /// Adds one pass's rectangles. `isWanted` is asked about parts of the screen.
  func lay(
    pass: Int, into batches: inout Batches, isWanted: (PixelRect) -> Bool,
    source: (Batches.Key) throws -> Batches.Source
  ) rethrows {
    var top = area.top
    var wanted = (until: top, isSo: false)
    while top < area.bottom {
      // A line that the shape covers in part is sampled within that part.
      let (start, wholeRows) = (max(Double(top), span.lowerBound), PixelRect.floor(span.upperBound) - top)
      let rows = start > Double(top) ? 1 : max(min(together, wholeRows), 1)
      let end = min(Double(top + rows), span.upperBound)
      let strip = outline.touched(in: PixelRect(left: area.left, top: top, right: area.right, bottom: top + rows))
      if top + rows > wanted.until {
        let ahead = PixelRect(left: area.left, top: top, right: area.right, bottom: top + TileGrid.side)
        wanted = (ahead.bottom, isWanted(isTransposed ? ahead.transposed : ahead))
      }
      top += rows
      guard wanted.isSo, !strip.isEmpty else { continue }

      let middle = start + (end - start) * (Double(pass) + 0.5) / Double(passes)
      var tangent = map.tangent(at: [strip.centre.x, min(max(middle, span.lowerBound), span.upperBound)])
      tangent.down.x = 0
      var footprint = tangent
      footprint.down /= Double(passes)
      let grade = Filter(footprint: footprint, extent: extent, least: 1, spacing: 3, prefersOneTap: true).grade
      let number = try batches.index(of: Batches.Key(route: .linear, grade: grade), source: source)
      // A single line needs no step to the next, which might be a long one.
      if rows == 1 { tangent.down = .zero }
      forEachPiece(of: strip, tangent: tangent) { batches.addFit($0, tangent: $1, isCopy: false, to: number) }
    }
  }

  /// Where a line runs past the part of the picture that shows, it stays at that part's edge.
  private func forEachPiece(of strip: PixelRect, tangent: Tangent, _ visit: (PixelRect, Tangent) -> Void) {
    guard let shown else { return visit(strip, tangent) }
    func column(at u: Double) -> Int {
      let x = strip.centre.x + (u - tangent.place.x) / tangent.across.x
      return min(max(PixelRect.floor(x + 0.5), strip.left), strip.right)
    }
    let (a, b) = (column(at: shown.lowerBound), column(at: shown.upperBound))
    func piece(_ left: Int, _ right: Int, isOutside: Bool) {
      guard left < right else { return }
      let part = PixelRect(left: left, top: strip.top, right: right, bottom: strip.bottom)
      var moved = tangent
      moved.place.x += tangent.across.x * (part.centre.x - strip.centre.x)
      if isOutside {
        (moved.place.x, moved.across.x) = (min(max(moved.place.x, shown.lowerBound), shown.upperBound), 0)
      }
      visit(part, moved)
    }
    piece(strip.left, min(a, b), isOutside: true)
    piece(min(a, b), max(a, b), isOutside: false)
    piece(max(a, b), strip.right, isOutside: true)
  }
}

extension Painter {
  /// Draws the lines into a scratch target, which the caller gives back to the pool.
  func paintAside(_ lines: Scanlines, of sampling: Sampling, shade: SIMD4<Double>, isWanted: (PixelRect) -> Bool) throws
    -> Target
  {
    let target = try targets.take(atLeast: lines.area.size)
    context.aim(at: target, corner: lines.area.corner)
    let (supply, isTransposed) = (sampling.supply, lines.isTransposed)
    _ = try programs.use(.copy)
    for pass in 0..<lines.passes {
      try withBatches { batches in
        try lines.lay(pass: pass, into: &batches, isWanted: isWanted) {
          try source(for: $0, supply, isTransposed: isTransposed)
        }
        let blend = Blend(kept: pass == 0 ? .nothing : .whatWeightLeaves, weight: shade / Double(pass + 1))
        for (source, rectangles) in zip(batches.sources, batches.rectangles) {
          context.bind(source.texture)
          context.draw(rectangles, blend: blend, atOnce: lines.atOnce)
        }
      }
    }
    return target
  }
}
