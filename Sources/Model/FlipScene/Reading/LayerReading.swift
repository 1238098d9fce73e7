import FlipJSON

extension Field {
  /// What holds a face, which decides the keys that it and its animations may have.
  enum FaceHolder { case layer, back, transition, page }

  /// `depth` is 1 for the job's own layers.
  func layers(depth: Int) -> [Layer]? {
    guard hasRoom(forLayers: json.items?.count ?? 0, depth: depth) else { return nil }
    return list(of: "layers") { $0.layer(depth: depth) }
  }

  private func mask(depth: Int) -> Layer? {
    if isNone { return nil }
    if json.members == nil { return expected("a layer, as in {\"image\": \"shape.png\"}") }
    return hasRoom(forLayers: 1, depth: depth) ? layer(depth: depth) : nil
  }

  /// Counts layers toward the job's limits. False once one is passed.
  func hasRoom(forLayers count: Int, depth: Int) -> Bool {
    if count > 0, depth > findings.limits.count(.layerDepth) {
      report(findings.limits.complaint("layers nest \(depth) deep", past: .layerDepth), code: .limitExceeded)
      return false
    }
    return spend(count, of: .layers, called: "layers")
  }

  private func layer(depth: Int) -> Layer? {
    let isValid = isObject(of: Keys.layer) { key in
      if key == "axis" { return "\"axis\" belongs inside \"back\"" }
      if key == "motionBlur" || key == "audio" {
        return "\"\(key)\" is the whole canvas's; move it to the top of the job"
      }
      guard Keys.animation.contains(key) else { return nil }
      return "\"\(key)\" belongs in an animation: \"animations\": [{\"\(key)\": …}]"
    }
    return isValid ? countingEffects { layerKeys(depth: depth) } : nil
  }

  private func layerKeys(depth: Int) -> Layer {
    var layer = Layer()
    layer.id = self["id"]?.textOrNumber()
    layer.placement = placement()
    layer.anchor = self["anchor"]?.pair()
    layer.perspective = self["perspective"]?.perspective()
    layer.transform = self["transform"]?.numbers(16...16, "a list of 16 numbers, m11 to m44")
    layer.sublayerPerspective = self["sublayerPerspective"]?.viewerDistance()
    layer.preserve3D = self["preserve3D"]?.bool() ?? false
    layer.clip = self["clip"]?.bool() ?? false
    read(Layer.ownObjectKeys, into: &layer)
    layer.mask = self["mask"]?.mask(depth: depth + 1)
    layer.blend = self["blend"]?.choice() ?? .normal
    layer.edgeColor = self["edgeColor"]?.color()
    layer.doubleSided = self["doubleSided"]?.bool() ?? true
    layer.front = faceKeys(of: .layer, depth: depth)
    layer.back = self["back"]?.face(of: .back, depth: depth)
    layer.book = self["book"]?.book(depth: depth)
    if layer.preserve3D { checkSpace(layer) }
    if layer.bends { checkBend() }
    if !layer.allCorners.isEmpty { checkCorners() }
    if layer.book != nil || layer.front.animations.contains(where: { $0.sets { $0.book != nil } }) { checkBook() }
    return layer
  }

  /// Refuses the keys that would give a `preserve3D` layer a face.
  private func checkSpace(_ layer: Layer) {
    let flat = Keys.faceContent + Keys.ofPlane + (layer.clip ? ["clip"] : [])
    func refuse(_ keys: [String], in object: Field?) {
      for key in keys {
        object?[key]?.report("a preserve3D layer has no face of its own, so it cannot have \"\(key)\"; use a sublayer")
      }
    }
    refuse(flat, in: self)
    if layer.front.layers.contains(where: \.bends) { refuseBendsInSpace() }
    forEachAnimation { refuse(["transition"], in: $0) }
    forEachAnimatedValues { refuse(flat.filter(Keys.values.contains), in: $0) }
  }

  func placement() -> Placement {
    if let frame = self["frame"], self["size"] != nil || self["position"] != nil {
      frame.report("\"frame\" is short for \"size\" and \"position\"; give it or them, not both")
    }
    var placement = Placement()
    read(Placement.keys, into: &placement)
    placement.percentages = percentages()
    return placement
  }

  private func perspective() -> Perspective? {
    if json.text?.lowercased() == "auto" { return .auto }
    if isNone { return .flat }
    return json.double == nil ? expected("a distance, \"auto\" or \"none\"") : positive().map(Perspective.distance)
  }

  func face(of holder: FaceHolder, depth: Int) -> Face? {
    let isValid = isObject(of: holder == .back ? Keys.back : Keys.face) { key in
      if holder == .page, Keys.layer.contains(key) {
        return "a page is a face; put \"\(key)\" on one of its \"layers\""
      }
      if key == "axis", holder == .transition { return "a transition sets the axis by itself; leave \"axis\" out" }
      return Keys.layer.contains(key) ? "\"\(key)\" is shared by all of a layer's faces; move it to the layer" : nil
    }
    return isValid ? faceKeys(of: holder, depth: depth) : nil
  }

  private func faceKeys(of holder: FaceHolder, depth: Int) -> Face {
    var face = Face()
    read(Face.ownKeys, into: &face)
    if self["image"] != nil { self["video"]?.report("\"video\" stands in place of \"image\"; keep one of them") }
    if self["image"] == nil { self["page"]?.report("\"page\" needs an \"image\" beside it, which is a PDF or a TIFF") }
    face.text = self["text"]?.text()
    face.layers = self["layers"]?.layers(depth: depth + 1) ?? []
    face.grid = self["grid"]?.grid()
    face.animations = self["animations"]?.animations(of: holder, depth: depth) ?? []
    checkGradientCounts(of: face)
    if face.hasView { checkView() }
    if let text = face.countingText, text.number != nil { self["text"]?.checkNumberMarks(in: text) }
    if holder == .back { face.axis = self["axis"]?.choice() }
    return face
  }
}
