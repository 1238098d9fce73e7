// The strategy for any fill that resamples: rectangles that are small enough for an affine fit each, or else true
// perspective. Their places follow from the drawing alone, and each is drawn whole or not at all.
extension FramePlan {
  mutating func paintMosaic(of sampling: Sampling, as fill: Fill, of placed: CanvasDrawing) {
    var passes = FillPasses(sampling, as: fill, of: placed)
    let tessellator = passes.tessellator
    let bandHeight = placed.isPaintedInBands || placed.drawing.isWideAndScaled ? Tuning.pictureBandHeight : nil
    let takesWholeStrips = bandHeight != nil && placed.canvas.grid.isTileRow && passes.hasOneTile
    for row in passes.tileRows {
      let cell = MosaicCellSize(bend: sampling.map.greatestBend(in: row, within: tessellator.outer))
      tessellator.cover(row, stripHeight: bandHeight ?? cell.height) { area, part in
        if takesWholeStrips {
          placed.canvas.grid.cut(area, aroundOccludersOver: placed.index) { passes.add($0, part, isAffine: true) }
        } else {
          passes.addCells(of: area, part, width: cell.width, isAffine: cell.isAffine)
        }
      }
    }
    passes.finish(into: &self, bandHeight: bandHeight)
  }
}

extension ScreenToSource {
  /// The most by which the scale changes from one pixel to the next, in the part of `area` that lies in `region`.
  fileprivate func greatestBend(in area: PixelRect, within region: Region) -> SIMD2<Double> {
    guard !isAffine else { return .zero }
    return area.polygon.reduce(.zero) { greatest, corner in
      pointwiseMax(greatest, tangent(at: region.pullingIn(corner)).bend.magnitude)
    }
  }
}
