import FlipScene

// Shadows that take their shape from what is drawn: the blurred alpha of a second, flat painting of it.
extension LayerComposer {
  /// The shadow of the layer's body, in the layer's plane.
  func contentShadow(_ shadow: Shadow) throws -> [Drawing] {
    try stage.shadow(shadow, of: layer, around: layer.extent) { flat in
      var caster = on(flat)
      caster.layer = try layer.silhouette(with: stage.assets)
      return try caster.body()
    }
  }

  /// The shadow of the whole layer, in its parent's plane. `otherSide` is that of a cube transition.
  func shadowOnParent(with otherSide: LayerComposer? = nil) throws -> [Drawing] {
    guard let shadow = layer.shadow, var parent else { return [] }
    parent.isAnimated = stage.isAnimated
    let caster = try withoutShadow.withoutReflection.layer.silhouette(with: stage.assets)
    let node = otherSide.map { PosedNode.space([caster, $0.withoutShadow.withoutReflection.layer]) } ?? .layer(caster)
    return try parent.shadow(shadow, of: layer, around: layer.extentInParent) { flat in try flat.drawings(of: [node]) }
  }

  var withoutShadow: LayerComposer {
    var composer = self
    composer.layer.shadow = nil
    return composer
  }
}

extension PosedLayer {
  /// A layer with the same alpha that is quicker to paint: an opaque face counts only by its outline.
  fileprivate func silhouette(with assets: any AssetLibrary) throws -> PosedLayer {
    if let bend {
      var sides = bend.sides
      for index in sides.indices {
        sides[index].layer.reflection = nil
        sides[index].layer = try sides[index].layer.silhouette(with: assets)
      }
      var silhouette = self
      silhouette.bend = PosedBend(bend.cylinder, shade: 0, sides: sides)
      return silhouette
    }
    guard case .face(let face) = content, try face.isOpaque(over: size, with: assets) else { return self }
    var silhouette = self
    silhouette.content = .face(PosedFace(background: .black, sublayers: clips ? [] : face.sublayers))
    silhouette.border = nil
    return silhouette
  }
}

extension PosedFace {
  fileprivate func isOpaque(over size: SIMD2<Double>, with assets: any AssetLibrary) throws -> Bool {
    if base.alpha == 1 { return true }
    guard let image, image.covers(size) else { return false }
    return try assets.picture(of: image).isOpaque
  }
}

extension Stage {
  fileprivate func shadow(
    _ shadow: Shadow, of layer: PosedLayer, around subject: Rect, of content: (Stage) throws -> [Drawing]
  ) rethrows
    -> [Drawing]
  {
    guard shadow.color.alpha > 0 else { return [] }
    var plane = shifted(by: shadow.offset)
    plane.brightness = 1
    plane.seams = []
    return try plane.spreadingBlur(
      deviation: shadow.radius, isSteady: layer.activity.hasStillStyle, around: subject,
      shadowColor: shadow.color.premultiplied, content: content)
  }
}
