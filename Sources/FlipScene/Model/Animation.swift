public struct Animation: Buildable, Hashable, Sendable {
  public var start: Double?
  public var duration: Double?
  public var easing: Easing?
  public var from: Values?
  public var to: Values?
  public var keyframes: [Keyframe] = []
  /// The key `repeat`: the number of passes.
  public var repeatCount = 1
  public var autoreverse = false
  public var transition: Transition?
  public var face: Face?
  public var pullBack: Bool?
  public var shade: Double?
  public var drag: Drag?

  public init() {}
}

/// Values of the keys that can be animated. The keys of its `placement` can be set on it directly.
@dynamicMemberLookup
public struct Values: Buildable, Hashable, Sendable {
  public var placement = Placement()
  public var background: Color?
  public var crop: Rect?
  public var focus: SIMD2<Double>?

  public init() {}

  public subscript<Value>(dynamicMember key: WritableKeyPath<Placement, Value>) -> Value {
    get { placement[keyPath: key] }
    set { placement[keyPath: key] = newValue }
  }
}

public struct Keyframe: Hashable, Sendable {
  public var at: Double
  /// Of the segment after this keyframe.
  public var easing: Easing?
  public var values: Values

  public init(at: Double, easing: Easing? = nil, _ values: Values) {
    (self.at, self.easing, self.values) = (at, easing, values)
  }
}

public enum Easing: Hashable, Sendable {
  case linear, easeIn, easeOut, easeInOut, ease
  case bezier(Double, Double, Double, Double)
  case spring(Spring)

  static let named: KeyValuePairs<String, Easing> = [
    "linear": .linear, "easeIn": .easeIn, "easeOut": .easeOut, "easeInOut": .easeInOut, "ease": .ease,
  ]
}

public struct Spring: Hashable, Sendable {
  public var mass: Double
  public var stiffness: Double
  public var damping: Double
  /// In whole distances a second, toward the target.
  public var velocity: Double

  public init(mass: Double = 1, stiffness: Double = 100, damping: Double = 10, velocity: Double = 0) {
    (self.mass, self.stiffness, self.damping, self.velocity) = (mass, stiffness, damping, velocity)
  }
}

/// A recorded pan gesture, which drives an animation in place of the clock.
public struct Drag: Hashable, Sendable {
  /// Each is `[time after start, finger coordinate]`.
  public var samples: [SIMD2<Double>]
  public var range: SIMD2<Double>
  public var fling: Bool

  public init(_ samples: [SIMD2<Double>], range: SIMD2<Double> = [0, 1], fling: Bool = false) {
    (self.samples, self.range, self.fling) = (samples, range, fling)
  }
}

public enum Transition: Hashable, Sendable {
  public enum Edge: String, CaseIterable, Sendable {
    case left = "Left"
    case right = "Right"
    case top = "Top"
    case bottom = "Bottom"
  }

  /// The value of a shader's uniform.
  public enum Uniform: Hashable, Sendable {
    case numbers([Double])
    case image(String)
  }

  case flip(from: Edge)
  case push(from: Edge)
  case cube(from: Edge)
  case crossDissolve, curlUp, curlDown
  /// A file in the gl-transitions format.
  case shader(String, uniforms: [String: Uniform] = [:])

  package static let named: [(name: String, transition: Transition)] =
    Edge.allCases.map { ("flipFrom\($0.rawValue)", .flip(from: $0)) } + [("crossDissolve", .crossDissolve)]
    + Edge.allCases.map { ("pushFrom\($0.rawValue)", .push(from: $0)) }
    + Edge.allCases.map { ("cubeFrom\($0.rawValue)", .cube(from: $0)) } + [
      ("curlUp", .curlUp), ("curlDown", .curlDown),
    ]

  /// Whether it takes `pullBack` and `shade`.
  package var turns: Bool {
    switch self {
    case .flip, .cube: true
    default: false
    }
  }
}
