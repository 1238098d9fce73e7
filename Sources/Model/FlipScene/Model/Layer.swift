/// A rectangle with a face. The keys of its `placement` and its `front` can be set on the layer itself.
@dynamicMemberLookup
public struct Layer: Buildable, Hashable, Sendable {
  /// A name for messages.
  public var id: String?
  /// The layer's own keys that can be animated.
  public var placement = Placement()
  /// The point about which the layer turns and scales, in units of its size. Its centre by default.
  public var anchor: SIMD2<Double>?
  /// How far away the layer's own viewer is. `auto` by default.
  public var perspective: Perspective?
  /// A `CATransform3D` as 16 numbers, `m11, m12, … m44`.
  public var transform: [Double]?
  /// One viewer for all sublayers, this far in front of the anchor.
  public var sublayerPerspective: Double?
  /// Whether the sublayers share one space, in which they hide and cut each other by depth. Such a layer has no face.
  public var preserve3D = false
  /// Whether sublayers and text are cut to the rounded rectangle.
  public var clip = false
  /// A line inside the edge, over the sublayers.
  public var border: Border?
  /// A shadow under the layer.
  public var shadow: Shadow?
  /// Blurs or recolours the layer, with its sublayers, border and shadow.
  public var filter: LayerFilter?
  /// Bands of colour that move with the layer.
  public var foil: Foil?
  /// Its mirror image below its bottom edge.
  public var reflection: Reflection?
  /// Where its four corners lie in the parent. It cannot stand beside `position`, `frame` or a turn.
  public var corners: Corners?
  /// How the layer mixes with what its parent has painted so far.
  public var blend = BlendMode.normal
  /// Of the edge of a layer with a `thickness`. `#e5e5e5` by default.
  public var edgeColor: Color?
  /// With no `back`, whether the reverse side shows the front mirrored, or else nothing.
  public var doubleSided = true
  /// The front face. Its animations are the layer's.
  public var front = Face()
  /// The face on the reverse side.
  public var back: Face?
  /// Holds the mask, since a struct cannot hold one of its own type directly.
  private var masks: [Layer] = []
  private var storedBook: Indirect<Book>?

  /// Makes the layer a book, whose open spread is its rectangle. Such a layer has no other face.
  public var book: Book? {
    get { storedBook?.value }
    set { storedBook = newValue.map(Indirect.stored) }
  }

  /// A layer, placed and animated like a sublayer, whose alpha says where this one shows.
  public var mask: Layer? {
    get { masks.first }
    set { masks = newValue.map { [$0] } ?? [] }
  }

  /// A layer that fills its parent and shows nothing.
  public init() {}

  /// A key of `placement`, as in `layer.opacity`.
  public subscript<Value>(dynamicMember key: WritableKeyPath<Placement, Value>) -> Value {
    get { placement[keyPath: key] }
    set { placement[keyPath: key] = newValue }
  }

  /// A key of `front`, as in `layer.image`.
  public subscript<Value>(dynamicMember key: WritableKeyPath<Face, Value>) -> Value {
    get { front[keyPath: key] }
    set { front[keyPath: key] = newValue }
  }
}

/// The keys of a layer that can be animated, apart from those of its face.
///
/// On a layer, one that is nil takes its default. In an animation's `Values`, one that is nil is left alone.
public struct Placement: Hashable, Sendable {
  /// In points. By default it is the cropped image's, shrunk to fit the parent, or else the parent's.
  public var size: Size?
  /// Where the anchor sits in the parent. The parent's centre by default.
  public var position: SIMD2<Double>?
  /// `size` and `position` in one. It cannot stand beside them.
  public var frame: Rect?
  /// A shift in points, with z toward the viewer.
  public var translate: SIMD3<Double>?
  /// In degrees. Positive lifts the bottom edge toward the viewer.
  public var rotateX: Double?
  /// In degrees. Positive lifts the left edge toward the viewer.
  public var rotateY: Double?
  /// In degrees, clockwise.
  public var rotateZ: Double?
  /// Factors for the width and the height.
  public var scale: SIMD2<Double>?
  /// From 0 to 1, of the layer, its shadow and its sublayers as one.
  public var opacity: Double?
  /// Siblings are painted by rising `zIndex`, and then in order.
  public var zIndex: Double?
  /// In points. At most half the shorter side takes effect.
  public var cornerRadius: Double?
  /// Blurs what lies under the rounded rectangle. It is the standard deviation in points, up to 10,000.
  public var backdropBlur: Double?
  /// In points. It makes the layer a slab, whose edge shows as it turns.
  public var thickness: Double?
  /// From 0 to 1: the strength of a band of light that sweeps across the face as it turns.
  public var gloss: Double?
  /// From −360 to 360: the degrees by which the layer curves from end to end. Above 0, both ends come toward the viewer.
  public var bend: Double?
  /// The direction in which it curves, in degrees clockwise from x.
  public var bendAxis: Double?
  /// From 0 to 1: how much a point darkens that is turned fully away from the viewer.
  public var shade: Double?
  /// Which numbers of `size`, `position`, `frame` and `translate` are percentages of the parent's size.
  public var percentages: Percentages = []

  /// A placement with no key set.
  public init() {}
}

/// A layer's size. A side that is nil keeps the proportions of the image, or else of the parent.
public struct Size: Hashable, Sendable {
  /// In points. Nil follows the height.
  public var width: Double?
  /// In points. Nil follows the width.
  public var height: Double?

  /// A size of these sides. Two that are nil are a mistake when the job is checked.
  public init(_ width: Double?, _ height: Double?) {
    self.width = width
    self.height = height
  }
}

/// An upright rectangle, written `[x, y, width, height]` in a job file.
public struct Rect: Hashable, Sendable {
  /// The top left corner.
  public var origin: SIMD2<Double>
  /// The width and the height.
  public var size: SIMD2<Double>

  /// A rectangle whose top left corner is at `x` and `y`.
  public init(_ x: Double, _ y: Double, _ width: Double, _ height: Double) {
    origin = [x, y]
    size = [width, height]
  }

  package init(origin: SIMD2<Double>, size: SIMD2<Double>) {
    self.origin = origin
    self.size = size
  }
  init(_ vector: SIMD4<Double>) {
    origin = vector.lowHalf
    size = vector.highHalf
  }

  /// The bottom right corner.
  package var end: SIMD2<Double> { origin + size }
  var vector: SIMD4<Double> { SIMD4(lowHalf: origin, highHalf: size) }
  static let unit = Rect(0, 0, 1, 1)
}

/// How far a layer's viewer is from it.
public enum Perspective: Hashable, Sendable {
  /// 2.5 times the layer's longer side, unless its parent or its `transform` supplies a viewer.
  case auto
  /// No foreshortening. It is written `"none"` in a job file.
  case flat
  /// This many points away.
  case distance(Double)
}

extension Layer {
  /// Whether it has a `bend` other than 0 at any time.
  var bends: Bool { placement.bend ?? 0 != 0 || front.animations.contains { $0.sets { $0.bend ?? 0 != 0 } } }
}

extension Rect {
  /// The corners of a box as shares of its size, clockwise from the top left.
  package static let unitCorners: [SIMD2<Double>] = [[0, 0], [1, 0], [1, 1], [0, 1]]
}
