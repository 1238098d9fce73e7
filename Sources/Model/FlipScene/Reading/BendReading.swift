import FlipJSON

// What cannot be drawn right on a curved surface is refused, with the names of both keys.
extension Field {
  /// Refuses the keys that do not go with this layer's `bend`.
  func checkBend() {
    guard firstUse(of: "bend") != nil else { return }
    // Its shadow is traced, and so has a blur's limit.
    _ = self["shadow"]?["radius"]?.blurRadius()
    for key in ["thickness", "backdropBlur"] {
      firstUse(of: key)?.report("\"\(key)\" cannot be drawn on a layer that has \"bend\"", remedy: "keep one of them")
    }
    forEachAnimation { animation in
      guard let field = animation["transition"], let name = field.json.text?.lowercased(),
        case .cube = Transition.named.first(where: { $0.name.lowercased() == name })?.value
      else { return }
      field.report("a cube \"transition\" cannot be drawn on a layer that has \"bend\"", remedy: "use a flip")
    }
  }

  /// A shared space cuts its layers along straight lines, and a curved one would cross them along curves.
  func refuseBendsInSpace() {
    self["layers"]?.forEachItem { sublayer in
      guard sublayer["preserve3D"]?.json.flag != true else { return }
      sublayer.firstUse(of: "bend")?.report(
        "\"bend\" cannot be drawn on a sublayer of a \"preserve3D\" layer",
        remedy: "give the parent \"sublayerPerspective\" in its place, and order the sublayers by \"zIndex\"")
    }
  }

  /// Where this layer, or else one of its animations, first gives a key a number other than 0.
  private func firstUse(of key: String) -> Field? {
    var uses = [self[key]]
    forEachAnimatedValues { uses.append($0[key]) }
    return uses.compactMap { $0 }.first { $0.json.double ?? 0 != 0 }
  }
}
