import FlipJSON

extension Field {
  /// What holds a face, which decides the keys that it and its animations may have.
  enum FaceHolder { case layer, back, transition }

  func layers(depth: Int) -> [Layer]? {
    let count = json.items?.count ?? 0
    if count > 0, depth > findings.limits.count(.layerDepth) {
      report(findings.limits.complaint("layers nest \(depth) deep", past: .layerDepth), kind: .limit)
      return nil
    }
    return spend(count, of: .layers, called: "layers") ? list(of: "layers") { $0.layer(depth: depth) } : nil
  }

  private func layer(depth: Int) -> Layer? {
    let isValid = isObject(of: Keys.layer) { key in
      if key == "axis" { return "\"axis\" belongs inside \"back\"" }
      return Keys.animation.contains(key)
        ? "\"\(key)\" belongs in an animation: \"animations\": [{\"\(key)\": …}]" : nil
    }
    guard isValid else { return nil }
    var layer = Layer()
    layer.id = self["id"].flatMap { $0.json.text ?? $0.json.double.map(JSON.format) ?? $0.string() }
    layer.placement = placement()
    layer.anchor = self["anchor"]?.pair()
    layer.perspective = self["perspective"]?.perspective()
    layer.transform = self["transform"]?.numbers(16...16, "a list of 16 numbers, m11 to m44")
    layer.sublayerPerspective = self["sublayerPerspective"]?.viewerDistance()
    layer.preserve3D = self["preserve3D"]?.bool() ?? false
    layer.clip = self["clip"]?.bool() ?? false
    layer.border = self["border"]?.border()
    layer.shadow = self["shadow"]?.shadow()
    layer.doubleSided = self["doubleSided"]?.bool() ?? true
    layer.front = faceKeys(of: .layer, depth: depth)
    layer.back = self["back"]?.face(of: .back, depth: depth)
    if layer.preserve3D { checkSpace(layer) }
    return layer
  }

  private func checkSpace(_ layer: Layer) {
    let flat = Keys.faceValues + ["image", "fit", "text", "back", "border", "shadow"] + (layer.clip ? ["clip"] : [])
    func refuse(_ keys: [String], in object: Field?) {
      for key in keys {
        object?[key]?.report("a preserve3D layer has no face of its own, so it cannot have \"\(key)\"; use a sublayer")
      }
    }
    refuse(flat, in: self)
    guard self["animations"]?.json.items != nil else { return }
    _ = self["animations"]?.list(of: "animations") { animation in
      refuse(["transition"], in: animation)
      for key in ["from", "to"] { refuse(Keys.faceValues, in: animation[key]) }
      guard animation["keyframes"]?.json.items != nil else { return }
      _ = animation["keyframes"]?.list(of: "keyframes") { refuse(Keys.faceValues, in: $0) }
    }
  }

  func placement() -> Placement {
    if self["size"] != nil || self["position"] != nil {
      self["frame"]?.report("\"frame\" is short for \"size\" and \"position\"; give it or them, not both")
    }
    var placement = Placement()
    placement.size = self["size"]?.layerSize()
    placement.position = self["position"]?.pair()
    placement.frame = self["frame"]?.rect()
    placement.translate = self["translate"]?.numbers(2...3, "[x, y] or [x, y, z]").map {
      SIMD3($0[0], $0[1], $0.count > 2 ? $0[2] : 0)
    }
    placement.rotateX = self["rotateX"]?.number()
    placement.rotateY = self["rotateY"]?.number()
    placement.rotateZ = self["rotateZ"]?.number()
    placement.scale = self["scale"].flatMap {
      $0.json.items == nil ? $0.number().map(SIMD2.init(repeating:)) : $0.pair()
    }
    placement.opacity = self["opacity"]?.number(in: 0...1)
    placement.zIndex = self["zIndex"]?.number()
    placement.cornerRadius = self["cornerRadius"]?.nonNegative()
    return placement
  }

  private func layerSize() -> Size? {
    guard let sides = pair("[width, height]", each: { $0.json.isNull ? .nan : $0.nonNegative() }) else { return nil }
    if sides.x.isNaN, sides.y.isNaN { return fail("only one side may be null; leave \"size\" out for the default") }
    return Size(sides.x.isNaN ? nil : sides.x, sides.y.isNaN ? nil : sides.y)
  }

  private func rect() -> Rect? {
    guard let parts = numbers(4...4, "[x, y, width, height]") else { return nil }
    if parts[2] < 0 || parts[3] < 0 { return fail("the width and the height cannot be negative") }
    return Rect(parts[0], parts[1], parts[2], parts[3])
  }

  func crop() -> Rect? {
    guard let crop = rect() else { return nil }
    if crop.size.min() <= 0 { return fail("a crop needs a width and a height above 0") }
    // Thirds and sevenths are typed rounded, and may overshoot a little.
    guard crop.origin.min() > -0.002, crop.end.max() < 1.002 else {
      return fail("this reaches outside the image; a crop is [x, y, width, height] in 0…1 of the image's size")
    }
    return crop
  }

  private func perspective() -> Perspective? {
    if json.text?.lowercased() == "auto" { return .auto }
    if isNone { return .flat }
    return json.double == nil ? expected("a distance, \"auto\" or \"none\"") : positive().map(Perspective.distance)
  }

  private func border() -> Border? {
    guard !isNone, isObject(of: Keys.border) else { return nil }
    var border = Border()
    border.width = self["width"]?.nonNegative() ?? border.width
    border.color = self["color"]?.color() ?? border.color
    return border
  }

  private func shadow() -> Shadow? {
    guard !isNone, isObject(of: Keys.shadow) else { return nil }
    var shadow = Shadow()
    shadow.color = self["color"]?.color() ?? shadow.color
    shadow.offset = self["offset"]?.pair() ?? shadow.offset
    shadow.radius = self["radius"]?.nonNegative() ?? shadow.radius
    return shadow
  }

  func face(of holder: FaceHolder, depth: Int) -> Face? {
    let isValid = isObject(of: holder == .back ? Keys.back : Keys.face) { key in
      if key == "axis" { return "a transition sets the axis by itself; leave \"axis\" out" }
      return Keys.layer.contains(key) ? "\"\(key)\" is shared by all of a layer's faces; move it to the layer" : nil
    }
    return isValid ? faceKeys(of: holder, depth: depth) : nil
  }

  private func faceKeys(of holder: FaceHolder, depth: Int) -> Face {
    var face = Face()
    face.background = self["background"]?.color()
    face.image = self["image"]?.fileName()
    face.crop = self["crop"]?.crop()
    face.fit = self["fit"]?.choice()
    face.focus = self["focus"]?.pair()
    face.text = self["text"]?.text()
    face.layers = self["layers"]?.layers(depth: depth + 1) ?? []
    face.animations = self["animations"]?.animations(of: holder, depth: depth) ?? []
    if holder == .back { face.axis = self["axis"]?.choice() }
    return face
  }

  private func text() -> Text? {
    if json.members == nil { return plainText().map { Text($0) } }
    guard isObject(of: Keys.text) else { return nil }
    if self["string"] == nil { report("the key \"string\" is missing; add the text to show") }
    return Text(self["string"]?.plainText() ?? "") { text in
      text.font = self["font"]?.fileName() ?? text.font
      text.size = self["size"]?.number(in: 0.01...100_000) ?? text.size
      text.weight = self["weight"]?.integer(in: 1...1000) ?? text.weight
      text.color = self["color"]?.color() ?? text.color
      text.align = self["align"]?.choice() ?? text.align
      text.shrink = self["shrink"]?.bool() ?? text.shrink
    }
  }

  private func plainText() -> String? {
    guard let text = json.text ?? json.double.map(JSON.format) else { return string() }
    return text.utf8.count <= 100_000 ? text : fail("a text may have 100000 bytes at most; split it over layers")
  }
}
