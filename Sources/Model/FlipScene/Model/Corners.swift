/// The four places in its parent onto which a layer's rectangle is drawn, in true perspective.
public struct Corners: Hashable, Sendable {
  /// One coordinate. A number literal is in points.
  public enum Length: Hashable, Sendable, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral {
    /// From the parent's left or top.
    case points(Double)
    /// Of the parent's width or height.
    case percentage(Double)

    /// So many points.
    public init(integerLiteral points: Int) { self = .points(Double(points)) }
    /// So many points.
    public init(floatLiteral points: Double) { self = .points(points) }
  }

  /// A place in the parent.
  public struct Corner: Hashable, Sendable {
    /// Across.
    public var x: Length
    /// Down.
    public var y: Length

    /// The place with these coordinates.
    public init(_ x: Length, _ y: Length) {
      self.x = x
      self.y = y
    }
  }

  static let count = 4

  /// The top left, the top right, the bottom right and the bottom left.
  public let all: [Corner]

  /// They may neither cross nor cave in.
  public init(topLeft: Corner, topRight: Corner, bottomRight: Corner, bottomLeft: Corner) {
    all = [topLeft, topRight, bottomRight, bottomLeft]
  }
}

extension Corners.Corner {
  /// As a track holds a pair of lengths: points in the low half, and percentages in the high one.
  var vector: Vector {
    var vector = Vector.zero
    for (axis, length) in [x, y].enumerated() {
      switch length {
      case .points(let points): vector[axis] = points
      case .percentage(let percentage): vector.highHalf[axis] = percentage
      }
    }
    return vector
  }
}

extension Corners {
  static let remedyForShape = "give them in order: top left, top right, bottom right, bottom left"

  /// Whether the shape that they make depends on the parent's size, beyond a stretch.
  var mixesUnits: Bool {
    let vectors = all.map(\.vector)
    return [0, 1].contains { axis in
      vectors.contains { $0.lowHalf[axis] != 0 } && vectors.contains { $0.highHalf[axis] != 0 }
    }
  }

  func areConvex(in parentSize: SIMD2<Double>) -> Bool {
    Matrix4(pinning: .one, to: all.map { $0.vector.lengths(in: parentSize) }) != nil
  }
}
