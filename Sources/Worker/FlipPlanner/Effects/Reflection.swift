import FlipScene

/// A layer's mirror image, which fades away from the layer, and which later ones may hide.
struct MirrorImage: Effect {
  var content: Group
  /// Its alpha is how much of the content shows.
  var fade: Group
  /// What its whole, unfaded shape would hide of the reflections behind it.
  var silhouette: [Drawing]
  /// The silhouettes of the later reflections that overlap it.
  var hiders: [Drawing] = []
  /// Whether it has met its siblings' already. It then has nothing to do with those of the layers further out.
  var hasMetSiblings = false

  var groups: [Group] { [content, fade] + (hiders.isEmpty ? [] : [eraser]) }

  private var eraser: Group { Group(drawings: hiders, hidesBeneath: true) }

  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan) {
    let areas = placed.uncoveredParts
    let image = plan.paintOffscreen(content, for: placed).target
    plan.copy(areas, from: plan.paintOffscreen(fade, for: placed).target, to: image, blend: .mask)
    if !hiders.isEmpty {
      plan.copy(areas, from: plan.paintOffscreen(eraser, for: placed).target, to: image, blend: .erase)
    }
    plan.copy(areas, from: image, to: placed.canvas.target, blend: placed.drawing.blend, tint: placed.drawing.tint)
  }
}

extension LayerComposer {
  /// A reflection that is fainter than this hides less of the others too, so that they do not jump as it fades in.
  private static let faintestHiding = 0.1

  var withoutReflection: LayerComposer {
    var composer = self
    composer.layer.reflection = nil
    return composer
  }

  /// The layer once more, upside down below itself, with no shadow and nothing of its backdrop.
  func reflection() throws -> [Drawing] {
    guard let reflection = layer.reflection, reflection.opacity > 0, reflection.length > 0, layer.size.min() > 0,
      let mirrored = stage.entering(reflection.mirror(below: layer.size))
    else { return [] }
    var image = withoutShadow.withoutReflection.on(mirrored)
    image.fixedFoilPhase = foilPhase
    image.layer.matrix = layer.matrix * reflection.mirror(below: layer.size)
    image.layer.opacity = 1
    image.layer.looks = layer.looks?.withoutBackdrop
    let content = try image.unblendedDrawings()

    // The fade reaches well past all that is drawn, so that its own edges cut nothing.
    let drawn = image.layer.reach ?? image.layer.extent
    let margin = layer.size.max() * Tuning.reflectionMargin
    let around = Rect(origin: drawn.origin - margin, size: drawn.size + 2 * margin)
    let gone = layer.size.y * (1 - reflection.length)
    let strength = reflection.opacity * layer.opacity
    let gradient = PosedGradient(
      from: [0, (layer.size.y - around.origin.y) / around.size.y], to: [0, (gone - around.origin.y) / around.size.y],
      colors: [[0, 0, 0, strength], .zero])
    var plain = image.planeAcrossSlab ?? mirrored
    plain.brightness = 1
    plain.seams = []
    let fade = plain.drawing(.effect(GradientFill(gradient: gradient)), plain.shape(around))
    let shown = plain.shape(Rect(around.origin.x, gone, around.size.x, around.end.y - gone))

    let isSolid = !image.spillsOver && layer.looks?.mask == nil && image.edgeAlpha(of: content) == 1
    let silhouette = isSolid ? plain.drawing(.fill(Fill(background: .black)), image.outline) : content
    let hiding = layer.opacity * min(reflection.opacity / Self.faintestHiding, 1)
    let effect = MirrorImage(
      content: Group(drawings: content, hidesBeneath: true), fade: Group(drawings: fade, hidesBeneath: true),
      silhouette: silhouette.faded(to: hiding))
    var drawings = effect.drawing(in: shown.bounds(within: content.bounds))
    for index in drawings.indices { drawings[index].isAnimated = stage.isAnimated }
    return drawings
  }
}

extension LayerComposer {
  /// A plane from the face's far side to the back of the wall that is in view. Unlike the face's own plane, it spans all of
  /// a thick layer that nears edge-on. Nil for a thin layer.
  fileprivate var planeAcrossSlab: Stage? {
    guard let thickness = layer.looks?.thickness, thickness > 0 else { return nil }
    let viewer = layer.matrix.viewer
    let sideways = viewer.x - viewer.w * layer.size.x / 2
    let sine = sideways / SIMD2(sideways, viewer.z).length
    guard sine.isFinite else { return nil }
    var across = Matrix4.identity
    across.x.z = -thickness * sine / layer.size.x
    across.w.z = thickness * min(sine, 0)
    return parent?.entering(layer.matrix * across)
  }
}

extension [Drawing] {
  /// The drawings with each reflection cut by the later ones, as on a polished floor the nearer of two hides the other.
  func hidingEarlierReflections() -> [Drawing] {
    var drawings = self
    var later: [(silhouette: [Drawing], bounds: PixelRect)] = []
    for index in indices.reversed() {
      guard var image = self[index].effect as? MirrorImage, !image.hasMetSiblings else { continue }
      image.hasMetSiblings = true
      let overlapping = later.reversed().lazy.filter { $0.bounds.overlaps(self[index].bounds) }
      image.hiders = overlapping.prefix(Tuning.mostHidingReflections).flatMap(\.silhouette)
      drawings[index].kind = .effect(image)
      later.append((image.silhouette, image.silhouette.bounds))
    }
    return drawings
  }
}

extension Reflection {
  /// From a layer of this size to its reflection, and back.
  func mirror(below size: SIMD2<Double>) -> Matrix4 {
    var mirror = Matrix4.identity
    mirror.y.y = -1
    mirror.w.y = 2 * size.y + gap
    return mirror
  }

  /// Around a part of a layer of this size, and around that part's reflection.
  func doubling(_ part: Rect, of size: SIMD2<Double>) -> Rect {
    part.union(Rect(origin: [part.origin.x, 2 * size.y + gap - part.end.y], size: part.size))
  }
}

extension PosedLooks {
  fileprivate var withoutBackdrop: PosedLooks {
    PosedLooks(
      filter: filter, mask: mask, blend: blend, backdropBlur: 0, thickness: thickness, edgeColor: edgeColor,
      gloss: gloss,
      foil: foil)
  }
}
