import FlipPixels

/// Cuts one fill into rectangles, and gives each its shader, its texture and its place in that texture.
final class Mosaic {
  /// A wide picture that is scaled is drawn in bands this tall. llvmpipe goes tile by tile, and the 64 rows of a
  /// tile are more than the processor can fetch ahead.
  private static let bandHeight = 16

  private let isBanded: Bool
  private let map: Homography
  private let extent: SIMD2<Double>
  private let tessellator: Tessellator
  private let bounds: PixelRect
  private let hasPicture: Bool
  private let leastFootprint: Double
  /// Set when the picture is too large for one texture.
  private let tiled: (any Picture)?
  private let isHollow: Bool
  private let canBeLinear: Bool
  private let isCopy: Bool
  /// The one filter of a fill that has no perspective.
  private var evenFilter: Filter?

  init(_ fill: Fill, of drawing: Drawing, _ sampling: Sampling) {
    let (shape, picture) = (drawing.shape, sampling.picture)
    (map, bounds, extent) = (sampling.map, drawing.bounds, sampling.extent)
    tessellator = Tessellator(outer: Region(shape.boundaries), inner: Region(shape.interior(border: fill.borderWidth)))
    (hasPicture, leastFootprint) = (picture != nil, picture?.isVector == true ? 0x1p-16 : 1)
    tiled = picture.flatMap { TextureStore.needsTiles($0) ? $0 : nil }
    // Two passes cannot share an opacity.
    (isHollow, canBeLinear) = (fill.isHollow, drawing.tint.w == 1 || !fill.needsTwoPasses)
    isCopy = sampling.isCopy
    isBanded = drawing.isWideAndScaled
    if map.isAffine { evenFilter = filter(map.tangent(at: .zero), prefersOneTap: true) }
  }

  private func filter(_ footprint: Tangent, prefersOneTap: Bool) -> Filter {
    Filter(
      footprint: footprint, extent: extent, least: leastFootprint, spacing: map.isAffine ? 1 : 3,
      prefersOneTap: prefersOneTap)
  }

  /// Adds the rectangles in those tiles of `grid` that show the drawing with this index.
  func lay(index: Int, in grid: TileGrid, into batches: inout Batches, source: (Batches.Key) throws -> Batches.Source)
    rethrows
  {
    for band in tessellator.bands(in: bounds.intersection(grid.area)) where band.overlaps(grid.damaged) {
      var cell = CellSize(bend: map.isAffine ? .zero : bend(in: band))
      if isBanded { cell.height = Self.bandHeight }
      try tessellator.cover(band, stripHeight: cell.height) { area, isInterior in
        guard !(isInterior && isHollow) else { return }
        if isBanded, grid.isSlab, tiled == nil {
          return try add(area, isInterior: isInterior, isAffine: true, to: &batches, source: source)
        }
        if isCopy, isInterior {
          return try grid.forEachBarePart(of: area, showing: index) {
            try add($0, isInterior: true, isAffine: true, to: &batches, source: source)
          }
        }
        try area.forEachCell(width: cell.width) { area in
          guard grid.shows(index, within: area) else { return }
          try add(area, isInterior: isInterior, isAffine: cell.isAffine, to: &batches, source: source)
        }
      }
    }
  }

  private func bend(in band: PixelRect) -> SIMD2<Double> {
    band.polygon.reduce(.zero) { pointwiseMax($0, map.tangent(at: tessellator.outer.pullingIn($1)).bend.magnitude) }
  }

  private func add(
    _ area: PixelRect, isInterior: Bool, isAffine: Bool, to batches: inout Batches,
    source: (Batches.Key) throws -> Batches.Source
  ) rethrows {
    let tangent = map.tangent(at: isInterior || map.isAffine ? area.centre : tessellator.outer.pullingIn(area.centre))
    var key = Batches.Key(route: !isInterior ? .edge : isAffine && canBeLinear ? .linear : .interior)
    var step = SIMD2<Double>.zero
    if hasPicture {
      let filter = evenFilter ?? filter(tangent, prefersOneTap: isAffine)
      (key.grade, key.taps, step) = (filter.grade, filter.taps, filter.step)
      if filter.taps > 1, isInterior { key.route = .interior }
      if let tiled {
        key.tile = TextureStore.tileIndex(
          at: tangent.place, level: Variant(grade: key.grade, of: tiled).level, of: tiled)
      }
    }
    if isBanded, key.route == .linear { key.band = 1 + area.top % TileGrid.side / Self.bandHeight }
    let number = try batches.index(of: key, source: source)
    guard key.route != .linear else { return batches.addFit(area, tangent: tangent, isCopy: isCopy, to: number) }
    batches.rectangles[number].add(area, start: step * batches.sources[number].scale)
  }
}
