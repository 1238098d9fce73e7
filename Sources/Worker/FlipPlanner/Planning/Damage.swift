extension TileGrid {
  /// Damages every pixel that two lists of drawings may paint differently.
  func damage(changesFrom old: [Drawing], to new: [Drawing]) {
    guard old.count == new.count else { return damage(between: old, and: new) }
    for (before, after) in zip(old, new) where before != after {
      if let before = before.opened, let after = after.opened, before.shell == after.shell {
        damage(changesFrom: before.inside, to: after.inside)
      } else {
        damage(under: before)
        damage(under: after)
      }
    }
  }

  /// Damages the whole of each drawing that reads neighbouring pixels, such as a blurred backdrop, once any of it is
  /// damaged.
  func spreadDamage(over drawings: [Drawing]) {
    var waiting = drawings.flatMap(\.areasRead)
    while let index = waiting.firstIndex(where: { shows(Self.top, within: $0) }) {
      damage(waiting.remove(at: index))
    }
  }

  /// For lists of different lengths: damages all that lies between their common start and their common end.
  private func damage(between old: [Drawing], and new: [Drawing]) {
    let sameAtStart = zip(old, new).prefix { $0 == $1 }.count
    let oldRest = old.dropFirst(sameAtStart)
    let newRest = new.dropFirst(sameAtStart)
    let sameAtEnd = zip(oldRest.reversed(), newRest.reversed()).prefix { $0 == $1 }.count
    for drawing in oldRest.dropLast(sameAtEnd) + newRest.dropLast(sameAtEnd) { damage(under: drawing) }
  }

  /// A fill that is turned leaves the corners of its bounds alone, so it is damaged row by row of tiles.
  func damage(under drawing: Drawing) {
    let bounds = drawing.bounds
    let isWorthRows = bounds.pixelCount >= Tuning.smallestRowByRowDamage && !drawing.shape.toLocal.isAxisAligned
    guard isWorthRows, drawing.fill != nil else { return damage(bounds) }
    drawing.shape.tileRows(in: bounds).forEach(damage)
  }
}

extension Drawing {
  /// The parts of the canvas that it, or a drawing inside it, needs to have whole.
  var areasRead: [PixelRect] {
    guard paintsOffscreen else { return [] }
    return effect?.readsNeighbours == true ? [bounds] : groups.flatMap { $0.drawings.flatMap(\.areasRead) }
  }

  /// A group's drawing with its content taken out, and that content, so that each can be compared by itself. Nil for
  /// any other drawing.
  fileprivate var opened: (shell: Drawing, inside: [Drawing])? {
    guard var fill, case .group(let group) = fill.source else { return nil }
    var empty = group
    empty.drawings = []
    fill.source = .group(empty)
    var shell = self
    shell.kind = .fill(fill)
    return (shell, group.drawings)
  }
}
