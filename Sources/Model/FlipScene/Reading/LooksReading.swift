import FlipJSON

// The objects that are animated key by key, and the rules on effects.

extension Field {
  /// A `border`, `shadow`, `filter` or `gradient`. `"none"` counts as leaving it out.
  func object<Object: KeyedObject>() -> Object? {
    if isNone { return nil }
    if json.text?.contains("(") == true {
      return fail("here it is not CSS's text, but an object with any of \(Object.names.joined(separator: ", "))")
    }
    var object = Object.standard
    if Object.takesNumber, json.members == nil {
      Object.keys[0].own.read(self, &object)
      return object
    }
    guard isObject(of: Object.names) else { return nil }
    let before = findings.mistakes.count
    read(Object.keys.map(\.own), into: &object)
    if findings.mistakes.count == before { object.check(self) }
    return object
  }

  /// The keys of such an object that an animation sets.
  func changes<Object: KeyedObject>(of type: Object.Type) -> Object.Changes? {
    let keys = Object.animatedKeys
    let names = keys.map(\.name)
    var list: String { names.joined(separator: ", ") }
    if isNone { return fail("an animation cannot lead to \"none\"; give an object with any of \(list)") }
    var changes = Object.unchanged
    if Object.takesNumber, json.members == nil {
      keys[0].read(self, &changes)
      return changes
    }
    let isValid = isObject(of: names) { key in
      Object.names.contains(key)
        ? "\"\(key)\" cannot be animated; set it outside the animation. These can: \(list)" : nil
    }
    guard isValid else { return nil }
    read(keys, into: &changes)
    return changes
  }

  // MARK: Gradients

  func gradientColors() -> [Color]? { stops(called: "colours") { $0.color() } }

  func gradientLocations() -> [Double]? {
    var previous = 0.0
    return stops(called: "locations") { item in
      guard let location = item.number(in: 0...1) else { return nil }
      defer { previous = location }
      guard location < previous else { return location }
      return item.fail("locations must rise, but the one before is \(JSON.format(previous))")
    }
  }

  /// A list with an item for each of a gradient's colours.
  private func stops<Item>(called name: String, _ read: (Field) -> Item?) -> [Item]? {
    let counts = Gradient.colorCounts
    guard let count = json.items?.count, counts.contains(count) else {
      return expected("a list of \(counts.lowerBound) to \(counts.upperBound) \(name)")
    }
    guard let items = list(of: name, read), items.count == count else { return nil }
    return items
  }

  /// Holds the animations of this face to the number of colours in its gradient, or in the first of them to have any.
  func checkGradientCounts(of face: Face) {
    guard face.animations.contains(where: { $0.sets { $0.gradient?.count != nil } }) else { return }
    var expected = face.gradient?.colors.count
    guard expected != 0 else { return }
    forEachAnimatedValues { values in
      for key in ["colors", "locations"] {
        guard let field = values["gradient"]?[key], let count = field.json.items?.count else { continue }
        guard Gradient.colorCounts.contains(count) else { continue }
        if let expected, count != expected {
          field.report(
            "an animation keeps a gradient's number of colours, which is \(expected), but this has \(count); "
              + "repeat a colour in the shorter list")
        }
        expected = expected ?? count
      }
    }
  }
}

extension Gradient {
  func check(_ field: Field) {
    guard field["colors"] != nil else {
      return field.report("the key \"colors\" is missing; add two or more, as in [\"red\", \"blue\"]")
    }
    if let locations, locations.count != colors.count {
      field["locations"]?.report("give one location for each of the \(colors.count) colours, not \(locations.count)")
    }
  }
}

extension Shadow {
  /// A plain shadow is worked out from the rectangle and blurs nothing, so its radius may be any.
  func check(_ field: Field) {
    if isTraced { _ = field["radius"]?.blurRadius() }
  }
}
