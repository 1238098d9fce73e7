/// A pair of lengths, each of which is some points plus a percentage of the parent's side.
///
/// The points are the low half of a track's vector, and the percentages its high half. Both interpolate alike, so an
/// animation can run from points to a percentage.
extension Vector {
  fileprivate init(_ lengths: SIMD2<Double>, areOfParent flags: [Bool]) {
    self = .zero
    for axis in lengths.indices {
      // A side that is left open is NaN, and no percentage.
      let isShare = flags[axis] && !lengths[axis].isNaN
      self[isShare ? axis + lengths.scalarCount : axis] = lengths[axis]
    }
  }

  /// The pair in points.
  func lengths(in parentSize: SIMD2<Double>) -> SIMD2<Double> { lowHalf + highHalf * parentSize / 100 }
}

extension Placement {
  /// A key's value for its track. `frame` gives the `size` and the `position` that it is short for.
  func vector(of key: Key<Placement>, anchor: SIMD2<Double>) -> Vector? {
    guard frame != nil || !percentages.isEmpty else { return key.vector(self) }
    func pair(_ lengths: SIMD2<Double>, _ flags: Percentages...) -> Vector {
      Vector(lengths, areOfParent: flags.map(percentages.contains))
    }
    switch key.path {
    case \Placement.size:
      return (frame?.size ?? key.vector(self)?.lowHalf).map { pair($0, .width, .height) }
    case \Placement.position:
      guard let frame else { return position.map { pair($0, .x, .y) } }
      return pair(frame.origin, .x, .y) + Vector(lowHalf: anchor, highHalf: anchor) * pair(frame.size, .width, .height)
    default:
      return key.vector(self)
    }
  }

  /// The x and y of `translate`. Its z leaves no room for percentages in its own track, so they have another.
  var shift: Vector? {
    let flags = [Percentages.translateX, .translateY].map(percentages.contains)
    return translate.map { Vector(SIMD2($0.x, $0.y), areOfParent: flags) }
  }

  var shiftsByPercentage: Bool { !percentages.isDisjoint(with: [.translateX, .translateY]) }
}
