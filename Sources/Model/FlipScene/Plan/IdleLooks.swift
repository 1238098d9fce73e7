extension Job {
  private static let mostIdleLooks = 20

  /// A warning for each key that is sound, but can never show. The first 20 are named, and the rest are counted.
  package var warningsOfIdleLooks: [String] {
    var warnings = grid?.crowding(of: layers.count, in: size).map { ["/\($0)"] } ?? []
    forEachFace(
      { face, pointer in warnings += face.idleLooks.map { "\(pointer)/\($0)" } },
      andLayer: { layer, pointer in warnings += layer.idleLooks.map { "\(pointer)/\($0)" } })
    let unnamed = warnings.count - Self.mostIdleLooks
    guard unnamed > 0 else { return warnings }
    return warnings.prefix(Self.mostIdleLooks) + ["\(unnamed) more key(s) show nothing"]
  }
}

extension Face {
  fileprivate func animates(_ isSet: (Values) -> Bool) -> Bool { animations.contains { $0.sets(isSet) } }

  /// Each starts with the key that it is about.
  fileprivate var idleLooks: [String] {
    guard gradient == nil, animates({ $0.gradient != nil }), !animates({ $0.gradient?.colors != nil }) else {
      return []
    }
    return ["animations: the gradient never shows; give the face a \"gradient\", or animate its \"colors\" too"]
  }
}

extension Layer {
  /// Each starts with the key that it is about.
  fileprivate var idleLooks: [String] {
    var warnings: [String] = []
    if border == nil, front.animates({ $0.border != nil }), !front.animates({ $0.border?.width != nil }) {
      warnings.append("animations: the border never shows; give the layer a \"border\", or animate its \"width\" too")
    }
    if shadow == nil, front.animates({ $0.shadow != nil }), !front.animates({ $0.shadow?.color != nil }) {
      warnings.append("animations: the shadow never shows; give the layer a \"shadow\", or animate its \"color\" too")
    }
    if edgeColor != nil, placement.thickness == nil, !front.animates({ $0.placement.thickness != nil }) {
      warnings.append("edgeColor: the edge never shows; give the layer a \"thickness\"")
    }
    if let fixedSize, let crowding = front.grid?.crowding(of: front.layers.count, in: fixedSize) {
      warnings.append(crowding)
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
  /// A warning when the cells come to nothing. It starts with the key.
  fileprivate func crowding(of sublayers: Int, in size: SIMD2<Double>) -> String? {
    guard sublayers > 0, cellSize(for: sublayers, in: size).min() == 0 else { return nil }
    return "grid: the gaps and the padding leave no room for the cells; make them smaller"
  }
}
