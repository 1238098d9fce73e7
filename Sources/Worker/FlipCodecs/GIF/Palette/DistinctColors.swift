/// The colours that some frames have to write, from every pixel and in the order in which they are met.
struct DistinctColors {
  let colors: [GIFColor]
  /// False if there are more colours than the limit. The search stops at the first of those.
  let isComplete: Bool

  init(in updates: [GIFUpdate], limit: Int) {
    var found = ColorSet(capacity: limit)
    isComplete = updates.allSatisfy { update in
      update.box.rows.allSatisfy { found.insertChangedColors(of: update.row($0)) }
    }
    colors = found.colors
  }
}

extension ColorSet {
  /// Returns false as soon as a colour does not fit.
  fileprivate mutating func insertChangedColors(of row: GIFUpdate.Row) -> Bool {
    // Most pixels of a drawing repeat their neighbour, and those need no look-up.
    var lastInserted = GIFColor.clear
    for x in 0..<row.pixels.count where row.pixels[x] != lastInserted && row.isChanged(at: x) {
      lastInserted = row.pixels[x]
      guard insert(lastInserted) != nil else { return false }
    }
    return true
  }
}
