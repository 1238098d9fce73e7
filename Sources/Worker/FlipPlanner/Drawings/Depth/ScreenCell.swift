/// A block of the screen, with the layers of a crowded shared space that touch it.
///
/// Cells share no pixel, so each can be sorted and painted by itself.
struct ScreenCell {
  var area: PixelRect
  /// Indices into the list of the layers' bounds, in rising order.
  var members: [Int]

  /// Divides `area` until each cell has few layers, or layers that mostly overlap.
  static func all(in area: PixelRect, around bounds: [PixelRect]) -> [ScreenCell] {
    var cells: [ScreenCell] = []
    var work = [ScreenCell(area: area, members: Array(bounds.indices))]
    while let cell = work.popLast() {
      if let halves = cell.halves(bounds) { work += halves } else { cells.append(cell) }
    }
    return cells
  }

  /// Nil when the cell has few layers, or when either half would keep most of them.
  private func halves(_ bounds: [PixelRect]) -> [ScreenCell]? {
    guard members.count > Tuning.fewCellMembers else { return nil }
    let centres = members.map { bounds[$0].intersection(area).centre }
    func median(_ values: [Double]) -> Int { Int(flooring: values.sorted()[values.count / 2]) }
    let x = median(centres.map(\.x))
    let y = median(centres.map(\.y))
    let sideBySide = [area.columns(from: area.left, to: x), area.columns(from: x, to: area.right)]
    let stacked = [area.rows(from: area.top, to: y), area.rows(from: y, to: area.bottom)]
    let choices = [sideBySide, stacked].map { areas in
      areas.map { half in ScreenCell(area: half, members: members.filter { bounds[$0].overlaps(half) }) }
    }
    func largest(_ cells: [ScreenCell]) -> Int { cells.map(\.members.count).max() ?? 0 }
    let paying = choices.filter { Double(largest($0)) <= Tuning.largestHalfShare * Double(members.count) }
    return paying.min { largest($0) < largest($1) }
  }
}
