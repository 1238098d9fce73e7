import FlipJSON

/// How a flag or a query's parameter names frames.
package enum FrameChoice {
  package static let rangeHint = "two frame numbers in order, such as 0-29"
  package static let timesHint = "seconds with commas between them, such as 0,0.5,1"

  package static func range(_ text: String) -> ClosedRange<Int>? {
    let ends = text.split(separator: "-", omittingEmptySubsequences: false).map { UInt32($0).map(Int.init) }
    guard ends.count <= 2, let first = ends[0], let last = ends[ends.count - 1], first <= last else { return nil }
    return first...last
  }

  package static func times(_ text: String) -> [Double]? {
    let times = text.split(separator: ",").map { Quantity.read(String($0), units: Quantity.time) }
    return times.isEmpty || times.contains(nil) ? nil : times.compactMap { $0 }
  }
}

extension Output {
  /// What a flag or a parameter may ask for. The limits on a frame's size still hold.
  package static let askedPixelRatios = 0.0001...10_000
}
