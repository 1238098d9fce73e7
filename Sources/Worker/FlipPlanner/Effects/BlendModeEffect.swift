import FlipScene

/// Drawings whose colours are mixed with those that the canvas holds under them, by a layer's `blend`.
///
/// Each mode is built from OpenGL's blend functions where it can be, since those stay on llvmpipe's linear rasterizer.
/// Only an overlay that is tinted, or whose ground is not opaque, needs `composite.frag`.
struct BlendModeEffect: Effect {
  enum Mode { case multiply, screen, overlay }

  /// The colour that leaves all that lies under an overlay as it is.
  private static let neutralGrey = RGBA(0.5, 0.5, 0.5, 1)

  var content: Group
  var mode: Mode

  var groups: [Group] { [content] }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let areas = touchedParts(of: placed)
    let target = placed.canvas.target
    let tint = placed.drawing.tint
    let isOverOpaque = placed.canvas.group.base.alpha == 1
    if mode == .overlay, isOverOpaque, tint == .one { return overlayOnOpaque(areas, of: placed, into: &plan) }
    let upper = plan.paintOffscreen(content, for: placed, only: areas)
    func join(by blend: Blend) { plan.copy(areas, from: upper.target, to: target, blend: blend, tint: tint) }
    switch mode {
    case .screen: join(by: Blend(targetFactor: .oneMinusColor))
    case .multiply:
      join(by: Blend(targetFactor: .oneMinusAlpha, sourceFactor: .targetColor))
      // Where nothing lies under it, a colour stays its own.
      if !isOverOpaque { join(by: Blend(targetFactor: .one, sourceFactor: .oneMinusTargetAlpha)) }
    case .overlay:
      // A shader cannot read the target that it draws into.
      let lower = plan.add(RenderTarget.scratch(holding: placed.bounds))
      plan.copy(areas, from: target, to: lower, blend: .replace)
      let program = CompositeProgram(operation: .overlay, first: upper, second: plan.painting(in: lower))
      plan.add(program.pass(for: placed, rectangles: areas.map(Rectangle.init)))
    }
  }

  /// An overlay made of blend functions alone. A black overlay takes a colour `c` to 2c − 1, and a white one to 2c,
  /// each cut off at 0 and 1. Any other gives a mix of those two.
  private func overlayOnOpaque(_ areas: [PixelRect], of placed: CanvasDrawing, into plan: inout FramePlan) {
    let target = placed.canvas.target
    // Over grey, the overlay's opacity is part of its colour.
    var onGrey = content
    onGrey.base = Self.neutralGrey
    let upper = plan.paintOffscreen(onGrey, for: placed, only: areas).target
    // c + c, in a copy.
    let underWhite = plan.add(RenderTarget.scratch(holding: placed.bounds))
    plan.copy(areas, from: target, to: underWhite, blend: .replace)
    plan.fill(areas, of: underWhite, with: .one, blend: Blend(targetFactor: .one, sourceFactor: .targetColor))
    // c − (1 − c), in place.
    plan.fill(
      areas, of: target, with: .one,
      blend: Blend(targetFactor: .one, sourceFactor: .oneMinusTargetColor, isSubtracted: true))
    // The two, weighed by the overlay's darkness and its lightness.
    plan.copy(areas, from: upper, to: target, blend: Blend(targetFactor: .oneMinusColor, weight: .zero))
    plan.copy(areas, from: upper, to: underWhite, blend: Blend(targetFactor: .zero, sourceFactor: .targetColor))
    plan.copy(areas, from: underWhite, to: target, blend: .add)
  }

  /// What has to be painted. A turned face leaves the corners of its bounds alone.
  private func touchedParts(of placed: CanvasDrawing) -> [PixelRect] {
    guard content.drawings.count == 1, let face = content.drawings.first,
      face.fill != nil || face.effect is GradientFill
    else { return placed.uncoveredParts }
    return placed.uncoveredParts(of: face.shape.tileRows(in: placed.bounds))
  }
}

extension Drawing {
  /// Whether its result depends on what lies under it in some other way than by covering that.
  var mixes: Bool { isAdded || effect is BlendModeEffect }
}

extension [Drawing] {
  /// The drawings as one that joins what lies under it by a layer's `blend`.
  func blended(_ mode: BlendMode) -> [Drawing] {
    func mixed(by mode: BlendModeEffect.Mode) -> [Drawing] {
      BlendModeEffect(content: Group(drawings: self), mode: mode).drawing(in: bounds)
    }
    switch mode {
    case .normal: return self
    case .multiply: return mixed(by: .multiply)
    case .screen: return mixed(by: .screen)
    case .overlay: return mixed(by: .overlay)
    case .plusLighter:
      guard !isEmpty else { return [] }
      var added = grouped()
      added.isAdded = true
      return [added]
    }
  }

  /// The drawings of one face, kept from mixing with anything that lies under that face.
  func isolated() -> [Drawing] { contains(where: \.mixes) ? [grouped()] : self }
}
