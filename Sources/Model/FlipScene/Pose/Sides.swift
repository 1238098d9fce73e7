/// The faces that a layer has between two of its transitions.
struct Sides<Side> {
  var front: Side
  var back: Side?

  /// The faces that a transition leads to. Its own face replaces the front. With none, front and back change places.
  func changed(by incoming: Side?) -> Sides {
    if let incoming { return Sides(front: incoming, back: back) }
    guard let back else { return self }
    return Sides(front: back, back: front)
  }
}

extension Sides: Sendable where Side: Sendable {}
