extension TileGrid {
  /// Damages every pixel that two lists of drawings may paint differently.
  func damage(changesFrom old: [Drawing], to new: [Drawing]) {
    guard old.count == new.count else {
      let same = zip(old, new).prefix { $0 == $1 }.count
      let tail = zip(old[same...].reversed(), new[same...].reversed()).prefix { $0 == $1 }.count
      for drawing in old[same...].dropLast(tail) + new[same...].dropLast(tail) { damage(drawing.bounds) }
      return
    }
    for (before, after) in zip(old, new) where before != after {
      if let (shell, inside) = before.opened, let (newShell, newInside) = after.opened, shell == newShell {
        damage(changesFrom: inside, to: newInside)
      } else {
        damage(before.bounds)
        damage(after.bounds)
      }
    }
  }
}

extension Drawing {
  /// A group without its drawings, and those drawings.
  fileprivate var opened: (shell: Drawing, inside: [Drawing])? {
    guard case .fill(var fill) = kind, case .group(let group) = fill.source else { return nil }
    var shell = self
    fill.source = .group(Group(base: group.base, drawings: []))
    shell.kind = .fill(fill)
    return (shell, group.drawings)
  }

  /// Where nothing under it shows.
  var opaqueInterior: Region? {
    guard isOpaque, case .fill(let fill) = kind else { return nil }
    return Region(shape.interior(border: fill.borderWidth))
  }
}
