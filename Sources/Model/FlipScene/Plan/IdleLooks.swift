extension Job {
  private static let mostIdleLooks = 20

  /// A warning for each key that is valid, but can never show. The first 20 are named, and the rest are counted.
  package var warningsOfIdleLooks: [Diagnostic] {
    var warnings = grid?.crowding(of: layers.count, in: size, at: "") ?? []
    forEachFace(
      { face, pointer in warnings += face.idleLooks(at: pointer) },
      andLayer: { layer, pointer in warnings += layer.idleLooks(at: pointer) })
    let unnamed = warnings.count - Self.mostIdleLooks
    guard unnamed > 0 else { return warnings }
    return warnings.prefix(Self.mostIdleLooks) + [.warning(.idleKey, "\(unnamed) more key(s) show nothing")]
  }
}

extension Face {
  fileprivate func animates(_ isSet: (Values) -> Bool) -> Bool { animations.contains { $0.sets(isSet) } }

  fileprivate func idleLooks(at pointer: String) -> [Diagnostic] {
    var warnings: [Diagnostic] = []
    if gradient == nil, animates({ $0.gradient != nil }), !animates({ $0.gradient?.colors != nil }) {
      let remedy = "give the face a \"gradient\", or animate its \"colors\" too"
      warnings.append(.warning(.idleKey, "the gradient never shows", remedy: remedy, pointer: pointer + "/animations"))
    }
    if text?.number != nil || animates({ $0.text?.number != nil }), text?.mentionsNumber != true {
      let place = pointer + (text == nil ? "/animations" : "/text")
      warnings.append(
        .warning(.idleKey, "the number never shows", remedy: "write {n} in the face's text", pointer: place))
    }
    for (index, animation) in animations.enumerated() where animation.face?.text?.mentionsNumber == true {
      guard animation.face?.countingText?.number == nil, countingText?.number != nil else { continue }
      let remedy = "give its text a \"number\", or the face an animation of one"
      let place = "\(pointer)/animations/\(index)/face/text"
      warnings.append(
        .warning(.idleKey, "this face has no number, so it shows {n} as it stands", remedy: remedy, pointer: place))
    }
    return warnings
  }
}

extension Layer {
  fileprivate func idleLooks(at pointer: String) -> [Diagnostic] {
    var warnings: [Diagnostic] = []
    func warn(of look: String, at key: String, remedy: String) {
      warnings.append(.warning(.idleKey, "the \(look) never shows", remedy: remedy, pointer: "\(pointer)/\(key)"))
    }
    if border == nil, front.animates({ $0.border != nil }), !front.animates({ $0.border?.width != nil }) {
      warn(of: "border", at: "animations", remedy: "give the layer a \"border\", or animate its \"width\" too")
    }
    if shadow == nil, front.animates({ $0.shadow != nil }), !front.animates({ $0.shadow?.color != nil }) {
      warn(of: "shadow", at: "animations", remedy: "give the layer a \"shadow\", or animate its \"color\" too")
    }
    if reflection == nil, front.animates({ $0.reflection != nil }), !front.animates({ $0.reflection?.opacity != nil }) {
      warn(
        of: "reflection", at: "animations", remedy: "give the layer a \"reflection\", or animate its \"opacity\" too")
    }
    if edgeColor != nil, placement.thickness == nil, !front.animates({ $0.placement.thickness != nil }) {
      warn(of: "edge", at: "edgeColor", remedy: "give the layer a \"thickness\"")
    }
    if let fixedSize, let grid = front.grid, !front.hasView {
      warnings += grid.crowding(of: front.layers.count, in: fixedSize, at: pointer)
    }
    return warnings
  }

  /// The size, where the layer alone decides it.
  private var fixedSize: SIMD2<Double>? {
    let isResized = front.animates { $0.placement.size != nil || $0.placement.frame != nil }
    guard placement.percentages.isDisjoint(with: [.width, .height]), !isResized else { return nil }
    if let frame = placement.frame { return frame.size }
    guard let width = placement.size?.width, let height = placement.size?.height else { return nil }
    return [width, height]
  }
}

extension Grid {
  /// A warning when the cells come to nothing. `pointer` is that of the grid's owner.
  fileprivate func crowding(of sublayers: Int, in size: SIMD2<Double>, at pointer: String) -> [Diagnostic] {
    guard sublayers > 0, cellSize(for: sublayers, in: size).min() == 0 else { return [] }
    let message = "the gaps and the padding leave no room for the cells"
    return [.warning(.idleKey, message, remedy: "make them smaller", pointer: pointer + "/grid")]
  }
}
