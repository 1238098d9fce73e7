import FlipJSON
import FlipProtocol
import FlipScene

/// One place that the table's `views` sends a pan to.
struct Stop: Equatable {
  enum Place: Equatable {
    /// In 0…1 of the picture.
    case point(SIMD2<Double>)
    /// The middle of a side, likewise.
    case side(SIMD2<Double>)
    case whole
    case faces
  }

  private static let named: [(name: String, place: Place)] = [
    ("left", .side([0, 0.5])), ("right", .side([1, 0.5])), ("top", .side([0.5, 0])), ("bottom", .side([0.5, 1])),
    ("whole", .whole), ("faces", .faces),
  ]
  private static let still = "still"
  private static let allowed =
    "write still, or stops with > between them: left, right, top, bottom, whole, faces, or X% Y% from 0 to 100 with an "
    + "optional zoom from 1x to 1000x, as in 14% 18% 8x > whole"
  private static let longestList = 10_000

  let place: Place
  var zoom: Double?

  /// The stops of a cell, as in `14% 18% 8x > whole`. `still` has none.
  static func list(_ cell: String) throws(Problem) -> [Stop] {
    guard cell.utf8.count <= longestList else {
      throw Problem(.badInput, "the views are over \(longestList) bytes long", remedy: allowed)
    }
    let text = cell.trimmed.lowercased()
    if text == still { return [] }
    return try text.split(separator: /-?>|→/, omittingEmptySubsequences: false).map { part throws(Problem) in
      let typed = String(part).trimmed
      if let stop = Stop(typed) { return stop }
      if typed.isEmpty { throw Problem(.badInput, "the views have a > with no stop beside it", remedy: allowed) }
      let meant = Suggestion.nearMiss(of: typed, among: named.map(\.name)).map { "did you mean \"\($0)\"? Or else " }
      throw Problem(.badInput, "\(Suggestion.quote(typed)) in the views is no stop", remedy: (meant ?? "") + allowed)
    }
  }
}

extension Stop {
  private init?(_ text: String) {
    // A comma between digits is a decimal mark, and French puts a space before a percent sign.
    let pattern = /(?:([a-z]+)|([\d.,]+)\s*%[\s,;]*([\d.,]+)\s*%)(?:[\s,;]*([\d.,]+)\s*[x×])?/
    guard let match = text.wholeMatch(of: pattern) else { return nil }
    let (_, name, across, down, factor) = match.output
    func number(_ digits: Substring?, in range: ClosedRange<Double>) -> Double? {
      digits.flatMap { Double($0.replacing(",", with: ".")) }.flatMap { range.contains($0) ? $0 : nil }
    }
    if let x = number(across, in: 0...100), let y = number(down, in: 0...100) {
      place = .point([x, y] / 100)
    } else if let known = Self.named.first(where: { $0.name[...] == name }) {
      place = known.place
    } else {
      return nil
    }
    zoom = number(factor, in: Face.View.zooms)
    if factor != nil, zoom == nil || place == .whole { return nil }
  }
}
