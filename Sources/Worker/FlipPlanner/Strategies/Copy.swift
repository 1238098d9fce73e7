// The strategy for a fill whose pixels are taken as they are. Its bytes do not depend on how it is cut into rectangles,
// so exactly what shows is painted.
extension FramePlan {
  mutating func copy(_ sampling: Sampling, as fill: Fill, of placed: CanvasDrawing) {
    if placed.drawing.tint == .one, !fill.needsTwoPasses { copyDirectly(sampling, of: placed) }
    var passes = FillPasses(sampling, as: fill, of: placed)
    let tessellator = passes.tessellator
    let bandHeight = placed.isPaintedInBands ? Tuning.pictureBandHeight : nil
    for row in passes.tileRows {
      tessellator.cover(row, stripHeight: bandHeight ?? TileGrid.side) { area, part in
        switch part {
        case .interior: placed.forEachUncoveredPart(of: area) { passes.add($0, .interior, isAffine: true) }
        case .edge: passes.addCells(of: area, .edge, width: TileGrid.side, isAffine: true)
        }
      }
    }
    passes.finish(into: &self, bandHeight: bandHeight)
  }

  /// Paints what shows of a group offscreen, and copies that.
  mutating func paint(_ group: Group, as fill: Fill, of placed: CanvasDrawing) {
    copy(Sampling(screen: paintOffscreen(group, for: placed)), as: fill, of: placed)
  }

  /// Sends the part of a source that nothing will cover straight to the frame, which spares drawing it into the target.
  private mutating func copyDirectly(_ sampling: Sampling, of placed: CanvasDrawing) {
    guard placed.canvas.isFrame else { return }
    switch sampling.source {
    case .painting(let painting) where sampling.isScreen:
      add(Readback(target: painting.target, runs: placed.claimForDirectCopy(), isTransposed: sampling.isTransposed))
    case .picture(let picture) where picture.isFleeting && picture.isOpaque:
      // A clip's frame is shown once, so making a texture of it would take longer than all the rest.
      let shift = SIMD2<Int>(sampling.map.apply(to: .origin).xy.rounded(.toNearestOrEven))
      let runs = placed.claimForDirectCopy(ifWithin: PixelRect(corner: .zero &- shift, size: picture.pixels(at: .zero)))
      if !runs.isEmpty { directCopies.append(DirectCopy(picture: picture, runs: runs, shift: shift)) }
    default: break
    }
  }
}

extension CanvasDrawing {
  /// Claims the damage in the block that it fills, for a copy straight to the frame. It is empty when a later drawing
  /// touches that block, or `area` does not hold it.
  fileprivate func claimForDirectCopy(ifWithin area: PixelRect? = nil) -> [PixelRect] {
    let later = canvas.group.drawings.dropFirst(index + 1)
    return canvas.grid.claimForDirectCopy(of: index, within: bounds) { core in
      area?.contains(core) != false && !later.contains { $0.bounds.overlaps(core) }
    }
  }
}
