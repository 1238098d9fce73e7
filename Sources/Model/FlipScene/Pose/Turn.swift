/// Where a flip or a cube puts a face, about the layer's centre.
struct Turn {
  struct Options {
    private static let defaultShade = 0.3

    let pullBack: Bool
    let shade: Double

    init(_ animation: Animation) {
      pullBack = animation.pullBack ?? true
      shade = animation.shade ?? Self.defaultShade
    }
  }

  var matrix: Matrix4
  var brightness: Double

  static func flip(from edge: Transition.Edge, progress: Double, size: SIMD2<Double>, _ options: Options) -> Turn {
    let degrees = 180 * progress
    let tilt = abs(sineAndCosine(degrees: degrees).sine)
    let retreat = options.pullBack ? edge.length(of: size) / 2 * tilt : 0
    return Turn(matrix: .translation(.zero, z: -retreat) * edge.rotation(degrees), brightness: 1 - options.shade * tilt)
  }

  /// The outgoing side of the box, then the incoming one. `fold` is 1 for a true box. Toward 0 the two sides open about
  /// their shared edge, and narrow until they fill the layer's rectangle together.
  ///
  /// `ridge` is a plane through that edge, which leans as much to one side as to the other.
  static func cube(from edge: Transition.Edge, progress: Double, fold: Double, size: SIMD2<Double>, _ options: Options)
    -> (sides: [Turn], ridge: Matrix4)
  {
    let half = edge.length(of: size) / 2
    let (sine, cosine) = sineAndCosine(degrees: 90 * progress)
    // With pullBack, the box's nearest edge stays in the layer's plane.
    let centre = options.pullBack ? half * (abs(sine) + abs(cosine)) : half
    let edgeOfBox = (along: half * (cosine - sine), z: half * (sine + cosine) - centre)
    let along = fold * edgeOfBox.along + (1 - fold) * half * (1 - 2 * progress)
    let toSharedEdge = Matrix4.translation(edge.direction * along, z: fold * edgeOfBox.z)

    /// `outward` is 1 for the side that reaches from the shared edge toward `edge`, and −1 for the other.
    func side(degrees: Double, flatShare: Double, outward: Double) -> Turn {
      let width = fold + (1 - fold) * max(flatShare, 0)
      let narrowing = Matrix4.scale(edge.axis == .y ? [width, 1] : [1, width])
      let fromSharedEdge = Matrix4.translation(edge.direction * half * outward)
      return Turn(
        matrix: toSharedEdge * edge.rotation(fold * degrees) * narrowing * fromSharedEdge,
        brightness: 1 - options.shade * abs(sineAndCosine(degrees: fold * degrees).sine))
    }
    let outgoing = side(degrees: 90 * progress, flatShare: 1 - progress, outward: -1)
    let incoming = side(degrees: 90 * progress - 90, flatShare: progress, outward: 1)
    return ([outgoing, incoming], toSharedEdge * edge.rotation(fold * (90 * progress - 45)))
  }
}

extension Transition.Edge {
  /// The axis about which a face turns when this edge comes toward the viewer.
  var axis: Face.Axis { self == .left || self == .right ? .y : .x }

  /// From the centre toward this edge.
  package var direction: SIMD2<Double> {
    switch self {
    case .left: [-1, 0]
    case .right: [1, 0]
    case .top: [0, -1]
    case .bottom: [0, 1]
    }
  }

  fileprivate func length(of size: SIMD2<Double>) -> Double { abs(axis == .y ? size.x : size.y) }

  /// Brings this edge toward the viewer.
  fileprivate func rotation(_ degrees: Double) -> Matrix4 {
    .rotation(about: axis, degrees: self == .left || self == .bottom ? degrees : -degrees)
  }
}
