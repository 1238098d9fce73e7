import FlipScene

/// Turns one posed layer into drawings.
///
/// `unblendedDrawings()` is the one place that fixes the order of a layer's parts: face, foil, gloss, shadow, edge, filter,
/// mask, opacity and reflection. Each part is an extension of this type, in the file of its effect. A composer is a cheap value, so
/// a variation on the layer, such as one without its shadow, is drawn by changing a copy. Composing paints nothing, and
/// runs on the worker's drawing thread.
struct LayerComposer {
  var layer: PosedLayer
  /// The layer's own plane.
  var stage: Stage
  /// The plane that holds the layer. It is kept only for a layer that draws outside its own, or has a successor.
  private(set) var parent: Stage?
  /// Set while the layer is painted flat, on a stage that no longer tells how it lies.
  var fixedFoilPhase: Double?

  /// Nil when the layer is seen edge-on, and has neither thickness nor a bend.
  init?(_ layer: PosedLayer, on parent: Stage) {
    self.layer = layer
    let isSlab = layer.looks.map { $0.thickness > 0 } ?? false
    let leavesPlane = isSlab || layer.bend != nil
    if leavesPlane { self.layer.matrix = layer.matrix.withVisiblePlane }
    if leavesPlane || layer.shadow?.plane == .parent || layer.successor != nil { self.parent = parent }
    guard let stage = parent.entering(self.layer) else { return nil }
    self.stage = stage
  }

  /// The whole layer.
  func drawings() throws -> [Drawing] { try unblendedDrawings().blended(layer.looks?.blend ?? .normal) }

  /// The layer with all its effects and its opacity, before its `blend` is applied.
  func unblendedDrawings() throws -> [Drawing] {
    if let successor = layer.successor { return try dissolving(into: successor) }
    if layer.shadow?.plane == .parent { return try shadowOnParent() + withoutShadow.unblendedDrawings() }
    if let bend = layer.bend, let parent {
      return try BendComposer(bend, on: parent)?.drawings().faded(to: layer.opacity) ?? []
    }
    if layer.reflection != nil { return try reflection() + withoutReflection.unblendedDrawings() }
    if let kept = try keptLayer() { return kept }
    guard let looks = layer.looks else { return try plainDrawings() }
    let changesFace = looks.filter != nil || looks.mask != nil
    let addsNothing =
      looks.backdropBlur == 0 && looks.blend == .normal && glossStrength == 0 && looks.foil == nil && edgeDepth == 0
    // Effects that show nothing are skipped, so that the layer has exactly the bytes that it would have without them.
    if !changesFace, addsNothing { return try plainDrawings() }
    var own: [Drawing]
    if changesFace {
      own = try shadedAfterwards { unshaded in
        let face = try unshaded.blurred()
        return try unshaded.masked(unshaded.recoloured(unshaded.blurredSlabEdge(beside: face) + face))
      }
    } else {
      let body = try lit(body())
      own = try shadow(under: body) + slabEdge(beside: body) + body
    }
    if looks.filter != nil || looks.blend != .normal || layer.opacity < 1 { own = own.hidingBeneath() }
    // The blurred backdrop stays apart from the rest, since it has to see what lies under the layer.
    let backdrop = try masked(blurredBackdrop(), hidesBeneath: false)
    return backdrop.faded(to: layer.opacity) + own.faded(to: layer.opacity)
  }

  /// Draws content at full brightness, and shades the result. The shade of a flip or a cube is light that falls on the
  /// finished face, so no filter or blend acts on it.
  func shadedAfterwards(_ content: (LayerComposer) throws -> [Drawing]) rethrows -> [Drawing] {
    var unshaded = self
    unshaded.stage.brightness = 1
    var drawings = try content(unshaded)
    let shade = RGBA(SIMD3(repeating: stage.brightness), 1)
    for index in drawings.indices { drawings[index].tint *= shade }
    return drawings
  }

  /// A layer with no effect but a shadow.
  private func plainDrawings() throws -> [Drawing] {
    var body = try body()
    if layer.opacity < 1 { body = body.hidingBeneath() }
    // A box's shadow lies only outside the outline, so the two can fade apart when the body stays inside.
    guard body.count <= 1, staysInside, layer.shadow?.shape != .content else {
      return try (shadow(under: body) + body).faded(to: layer.opacity)
    }
    return try shadow(under: body, opacity: layer.opacity).faded(to: layer.opacity) + body.faded(to: layer.opacity)
  }

  /// The face that shows, or the two of a transition, with the sublayers and the border.
  func body() throws -> [Drawing] {
    guard !isFaceTurnedAway else { return [] }
    switch layer.content {
    case .face(let face): return try drawings(of: face)
    case .change(let change): return try drawings(of: change)
    }
  }

  /// What a filter acts on: the body, its foil, its gloss and its shadow.
  func unfiltered() throws -> [Drawing] {
    let body = try lit(body())
    return try shadow(under: body) + body
  }

  /// Whether anything is drawn outside the rectangle.
  var spillsOver: Bool {
    let looks = layer.looks
    let hasSpillingLook =
      layer.shadow != nil || layer.reflection != nil || looks?.filter != nil || (looks?.thickness ?? 0) > 0
    return !staysInside || hasSpillingLook || layer.successor != nil
  }

  var rect: Rect { Rect(origin: .zero, size: layer.size) }
  var outline: Shape { stage.shape(rect, radius: layer.cornerRadius) }

  /// Whether the faces draw nothing outside the rectangle.
  var staysInside: Bool {
    switch layer.content {
    case .face(let face): layer.clips || face.sublayers.isEmpty
    case .change: false
    }
  }

  /// The fill under the layer's border, if it has one that shows.
  func bordered(_ fill: Fill = Fill()) -> Fill {
    guard let border = layer.border, border.width > 0, border.color.alpha > 0 else { return fill }
    var fill = fill
    fill.borderWidth = min(border.width, layer.size.min() / 2)
    fill.borderColor = border.color.premultiplied
    return fill
  }

  /// The border by itself.
  func border() -> [Drawing] {
    let fill = bordered()
    return fill.borderWidth > 0 ? stage.drawing(.fill(fill), outline) : []
  }

  /// Draws content inside the outline and under the border, with one smooth edge for all of it.
  func clipping(base: RGBA = .zero, content: (LayerComposer) throws -> [Drawing]) rethrows -> [Drawing] {
    let outline = outline
    var inner = self
    inner.stage = stage.clipped(to: outline)
    guard !inner.stage.clip.isEmpty, layer.size.min() > 0 else { return [] }
    // The stage's own clip cuts a block of pixels exactly, so that needs no group.
    if outline.isPixelAligned {
      let ground = base.alpha > 0 ? stage.drawing(.fill(Fill(background: base)), outline) : []
      return try ground + content(inner) + border()
    }
    // The group is shaded as a whole.
    inner.stage.brightness = 1
    let group = Group(base: base, drawings: try content(inner))
    return stage.drawing(.fill(bordered(Fill(source: .group(group)))), outline)
  }
}
