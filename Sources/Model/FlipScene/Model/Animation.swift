/// A change over time of some of a layer's keys, of its face, or of both.
///
/// It needs `to`, `from`, `keyframes`, `transition` or `hold`. A property that is nil takes the format's default.
public struct Animation: Buildable, Hashable, Sendable {
  /// The way from one `view` to another.
  public enum Path: String, CaseIterable, Sendable {
    /// A zoom has an even pace, and a long move pulls back.
    case smooth
    /// The centre stays on a line, and the zoom grows by equal factors.
    case straight
  }

  /// In seconds, on the job's clock; inside a transition's `face`, from that transition's start. 0 by default.
  public var start: Double?
  /// `"start": "then"`, in place of `start`: it starts when the one before it in the list ends, or at 0 as the first.
  public var followsPrevious = false
  /// Seconds that are added to its start. 0 by default.
  public var delay: Double?
  /// Of one pass, in seconds. By default it is 0.25, or as long as a spring takes to come to rest.
  public var duration: Double?
  /// Seconds of rest after it, which the next `"then"` and the job's end wait for. By itself it is a pause.
  public var hold: Double?
  /// `easeInOut` by default, and `ease` after a drag.
  public var easing: Easing?
  /// Only for an animation of `view`. `smooth` by default.
  public var path: Path?
  /// The values to start from. By default, those that the keys have at `start`.
  public var from: Values? {
    get { storedFrom?.value }
    set { storedFrom = newValue.map(Indirect.stored) }
  }
  /// The values to end at. By default, the layer's own.
  public var to: Values? {
    get { storedTo?.value }
    set { storedTo = newValue.map(Indirect.stored) }
  }
  /// In place of `from` and `to`: two or more, from 0 to 1, which all set the same keys.
  public var keyframes: [Keyframe] = []
  /// The key `repeat`: the number of passes.
  public var repeatCount = 1
  /// Whether every second pass runs backward.
  public var autoreverse = false
  /// How the layer changes from one face to the next. A layer's transitions may not overlap.
  public var transition: Transition?
  /// The face that the transition brings in. With none, the front and the back change places.
  public var face: Face? {
    get { storedFace?.value }
    set { storedFace = newValue.map(Indirect.stored) }
  }
  /// Whether a flip or a cube moves away as it turns, so that it stays behind the layer's plane. True by default.
  public var pullBack: Bool?
  /// From 0 to 1: how much a flip, a cube or a flap darkens a face that is edge-on. 0.3 by default.
  public var shade: Double?
  /// A gesture that drives the animation in place of the clock.
  public var drag: Drag?
  private var storedFrom: Indirect<Values>?
  private var storedTo: Indirect<Values>?
  private var storedFace: Indirect<Face>?

  /// An animation that changes nothing yet.
  public init() {}

  /// What a job file has for `start` with `followsPrevious`.
  static let then = "then"

  /// Whether it only waits, and changes nothing.
  package var isPause: Bool { hold != nil && from == nil && to == nil && keyframes.isEmpty && transition == nil }

  /// Its `from`, its `to` and those of its keyframes.
  var allValues: [Values] { [from, to].compactMap { $0 } + keyframes.map(\.values) }

  /// Whether any of `allValues` passes a test.
  func sets(_ passes: (Values) -> Bool) -> Bool {
    from.map(passes) == true || to.map(passes) == true || keyframes.contains { passes($0.values) }
  }
}

/// Values of the keys that can be animated. The keys of its `placement` can be set on it directly.
@dynamicMemberLookup
public struct Values: Buildable, Hashable, Sendable {
  /// The layer's own keys.
  public var placement = Placement()
  /// Keys of the layer's `border`.
  public var border: Border.Changes?
  /// Keys of the layer's `shadow`.
  public var shadow: Shadow.Changes?
  /// Keys of the layer's `filter`.
  public var filter: LayerFilter.Changes?
  /// Keys of the layer's `foil`.
  public var foil: Foil.Changes?
  /// Keys of the layer's `reflection`.
  public var reflection: Reflection.Changes?
  /// The layer's `corners`.
  public var corners: Corners?
  /// Keys of the layer's `book`.
  public var book: Book.Changes?
  /// The `background` of the face that holds the animation.
  public var background: Color?
  /// Keys of the `gradient` of that face.
  public var gradient: Gradient.Changes?
  /// The `crop` of that face. Animating it pans and zooms.
  public var crop: Rect?
  /// The `focus` of that face.
  public var focus: SIMD2<Double>?
  /// The `view` of that face, which is animated as one value.
  public var view: Face.View?
  /// Keys of the `text` of that face.
  public var text: Text.Changes?

  /// Values with no key set.
  public init() {}

  /// A key of `placement`, as in `values.opacity`.
  public subscript<Value>(dynamicMember key: WritableKeyPath<Placement, Value>) -> Value {
    get { placement[keyPath: key] }
    set { placement[keyPath: key] = newValue }
  }
}

/// The values that an animation passes through at one moment.
public struct Keyframe: Hashable, Sendable {
  /// Its place in a pass, from 0 to 1.
  public var at: Double
  /// Of the segment after this keyframe. By default it is the animation's, or `linear` in a drag.
  public var easing: Easing?
  /// What the keys are at that moment.
  public var values: Values

  /// A keyframe at a place from 0 to 1.
  public init(at: Double, easing: Easing? = nil, _ values: Values) {
    self.at = at
    self.easing = easing
    self.values = values
  }
}

/// How an animation's progress follows its time.
public enum Easing: Hashable, Sendable {
  /// At one speed.
  case linear
  /// Starts slowly.
  case easeIn
  /// Ends slowly.
  case easeOut
  /// Starts and ends slowly.
  case easeInOut
  /// CSS's `ease`, which is Core Animation's default: it starts briskly and ends slowly.
  case ease
  /// A cubic Bézier curve with the control points x1, y1, x2 and y2, as in CSS. Both x are in 0…1.
  case bezier(Double, Double, Double, Double)
  /// The motion of a spring, which may overshoot.
  case spring(Spring)

  static let named: [(name: String, value: Easing)] = [
    ("linear", .linear), ("easeIn", .easeIn), ("easeOut", .easeOut), ("easeInOut", .easeInOut), ("ease", .ease),
  ]
}

/// A damped spring that pulls an animation to its end, as in `CASpringAnimation`.
public struct Spring: Hashable, Sendable {
  /// Above 0. More mass swings slower and for longer.
  public var mass: Double
  /// Above 0. A stiffer spring is quicker.
  public var stiffness: Double
  /// The friction. With 0 the spring never comes to rest, so its animation needs a `duration`.
  public var damping: Double
  /// The speed at the start, in whole distances a second, toward the target.
  public var velocity: Double

  /// A spring with the job format's defaults for what is left out.
  public init(mass: Double = 1, stiffness: Double = 100, damping: Double = 10, velocity: Double = 0) {
    self.mass = mass
    self.stiffness = stiffness
    self.damping = damping
    self.velocity = velocity
  }

  /// SwiftUI's spring. `response` is the period in seconds with no damping. A `dampingFraction` of 1 is the least that
  /// does not overshoot.
  public init(response: Double, dampingFraction: Double = 0.825, velocity: Double = 0) {
    let frequency = 2 * Double.pi / response
    self.init(stiffness: frequency * frequency, damping: 4 * .pi * dampingFraction / response, velocity: velocity)
  }
}

/// A recorded pan gesture, which drives an animation in place of the clock.
public struct Drag: Hashable, Sendable {
  /// Each is `[time after start, finger coordinate]`.
  public var samples: [SIMD2<Double>]
  /// The finger's coordinates at progress 0 and at progress 1. They must differ.
  public var range: SIMD2<Double>
  /// Whether the finger's last speed helps to decide which end the animation runs out to.
  public var fling: Bool

  /// A drag of two samples or more, whose times rise from 0.
  public init(_ samples: [SIMD2<Double>], range: SIMD2<Double> = [0, 1], fling: Bool = false) {
    self.samples = samples
    self.range = range
    self.fling = fling
  }
}

/// How a layer changes from one face to the next.
public enum Transition: Hashable, Sendable {
  /// The side of a layer from which a transition comes.
  public enum Edge: String, CaseIterable, Sendable {
    /// The left side.
    case left = "Left"
    /// The right side.
    case right = "Right"
    /// The top side.
    case top = "Top"
    /// The bottom side.
    case bottom = "Bottom"
  }

  /// The value of a shader's uniform.
  public enum Uniform: Hashable, Sendable {
    /// From 1 to 16 numbers, for a scalar, a vector or a matrix.
    case numbers([Double])
    /// For a sampler: a path, a name in the job's `files`, or a `data:` URI.
    case image(String)
  }

  /// The layer turns over, and this edge comes toward the viewer first.
  case flip(from: Edge)
  /// The new face slides in from this edge, and pushes the old one out.
  case push(from: Edge)
  /// The faces are two sides of a box that turns. The new one comes in from this edge.
  case cube(from: Edge)
  /// The old face fades into the new one.
  case crossDissolve
  /// The old face curls up and away, like a page, from over the new one.
  case curlUp
  /// The new face uncurls down over the old one.
  case curlDown
  /// The old face's upper half falls forward, as on a departure board. Its reverse is the new face's lower half.
  case flap
  /// A file in the gl-transitions format.
  case shader(String, uniforms: [String: Uniform] = [:])

  /// The transitions that a job file gives by a name alone.
  package static let named: [(name: String, value: Transition)] = {
    func fromEachEdge(_ verb: String, _ make: (Edge) -> Transition) -> [(name: String, value: Transition)] {
      Edge.allCases.map { ("\(verb)From\($0.rawValue)", make($0)) }
    }
    var named = fromEachEdge("flip", Transition.flip)
    named.append(("crossDissolve", .crossDissolve))
    named += fromEachEdge("push", Transition.push)
    named += fromEachEdge("cube", Transition.cube)
    named.append(("curlUp", .curlUp))
    named.append(("curlDown", .curlDown))
    named.append(("flap", .flap))
    return named
  }()

  /// Whether it turns whole faces, and so takes `pullBack`.
  package var turns: Bool {
    switch self {
    case .flip, .cube: true
    case .push, .crossDissolve, .curlUp, .curlDown, .flap, .shader: false
    }
  }
}
