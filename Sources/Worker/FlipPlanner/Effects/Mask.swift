import FlipScene

/// Drawings of which only as much shows as the alpha of others says.
struct Mask: Effect {
  var content: Group
  var mask: Group

  var groups: [Group] { [content, mask] }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let areas = placed.uncoveredParts
    let masked = plan.paintOffscreen(content, for: placed).target
    plan.copy(areas, from: plan.paintOffscreen(mask, for: placed).target, to: masked, blend: .mask)
    plan.copy(areas, from: masked, to: placed.canvas.target, blend: placed.drawing.blend, tint: placed.drawing.tint)
  }
}

extension LayerComposer {
  /// The drawings under the layer's mask, if it has one.
  func masked(_ drawings: [Drawing], hidesBeneath: Bool = true) throws -> [Drawing] {
    guard let nodes = layer.looks?.mask, !drawings.isEmpty else { return drawings }
    var plane = stage
    // A side of the mask that lies on one of the layer's would soften that edge a second time.
    if !spillsOver {
      plane.seams += outline.sides().map { Stage.Seam(line: $0, bleed: 1) }
    }
    let mask = try plane.drawings(of: nodes)
    let effect = Mask(
      content: Group(drawings: drawings, hidesBeneath: hidesBeneath), mask: Group(drawings: mask, hidesBeneath: true))
    return effect.drawing(in: drawings.bounds.intersection(mask.bounds))
  }
}
