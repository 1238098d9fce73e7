import FlipJSON

extension Field {
  private static let keysThatCornersReplace = ["position", "frame", "rotateX", "rotateY", "rotateZ"]

  func corners() -> Corners? {
    guard json.items?.count == Corners.count else {
      return expected("four [x, y]: top left, top right, bottom right and bottom left")
    }
    guard let all = list(of: "corners", { $0.corner() }), all.count == Corners.count else { return nil }
    let corners = Corners(topLeft: all[0], topRight: all[1], bottomRight: all[2], bottomLeft: all[3])
    // The others are checked once the parent's size is known.
    guard corners.mixesUnits || corners.areConvex(in: .one) else {
      return fail("the corners cross, cave in or lie on a line", remedy: Corners.remedyForShape)
    }
    return corners
  }

  private func corner() -> Corners.Corner? {
    guard let numbers = position(), let items = json.items else { return nil }
    let lengths = items.indices.map { axis -> Corners.Length in
      items[axis].percentage == nil ? .points(numbers[axis]) : .percentage(numbers[axis])
    }
    return Corners.Corner(lengths[0], lengths[1])
  }

  /// Refuses the keys that would place or turn a layer which its corners place.
  func checkCorners() {
    func refuse(in object: Field) {
      for key in Self.keysThatCornersReplace {
        object[key]?.report(
          "\"\(key)\" cannot stand beside \"corners\"",
          remedy: "move the corners, or give it to a layer around this one")
      }
    }
    refuse(in: self)
    forEachAnimatedValues(refuse)
  }
}

extension Layer {
  /// Its `corners` and those of its animations.
  var allCorners: [Corners] {
    guard corners != nil || front.animations.contains(where: { $0.sets { $0.corners != nil } }) else { return [] }
    return ([corners] + front.animations.flatMap(\.allValues).map(\.corners)).compactMap(\.self)
  }
}
