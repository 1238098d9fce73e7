/// A rectangle with a face. The keys of its `placement` and its `front` can be set on the layer itself.
@dynamicMemberLookup
public struct Layer: Buildable, Hashable, Sendable {
  public var id: String?
  public var placement = Placement()
  public var anchor: SIMD2<Double>?
  public var perspective: Perspective?
  /// A `CATransform3D` as 16 numbers, `m11, m12, … m44`.
  public var transform: [Double]?
  public var sublayerPerspective: Double?
  public var preserve3D = false
  public var clip = false
  public var border: Border?
  public var shadow: Shadow?
  public var doubleSided = true
  /// The front face. Its animations are the layer's.
  public var front = Face()
  public var back: Face?

  public init() {}

  public subscript<Value>(dynamicMember key: WritableKeyPath<Placement, Value>) -> Value {
    get { placement[keyPath: key] }
    set { placement[keyPath: key] = newValue }
  }

  public subscript<Value>(dynamicMember key: WritableKeyPath<Face, Value>) -> Value {
    get { front[keyPath: key] }
    set { front[keyPath: key] = newValue }
  }
}

/// The keys of a layer that can be animated, apart from those of its face.
public struct Placement: Hashable, Sendable {
  public var size: Size?
  public var position: SIMD2<Double>?
  public var frame: Rect?
  public var translate: SIMD3<Double>?
  public var rotateX: Double?
  public var rotateY: Double?
  public var rotateZ: Double?
  public var scale: SIMD2<Double>?
  public var opacity: Double?
  public var zIndex: Double?
  public var cornerRadius: Double?

  public init() {}
}

/// A layer's size. A side that is nil keeps the proportions of the image, or else of the parent.
public struct Size: Hashable, Sendable {
  public var width: Double?
  public var height: Double?

  public init(_ width: Double?, _ height: Double?) { (self.width, self.height) = (width, height) }
}

public struct Rect: Hashable, Sendable {
  public var origin: SIMD2<Double>
  public var size: SIMD2<Double>

  public init(_ x: Double, _ y: Double, _ width: Double, _ height: Double) {
    (origin, size) = ([x, y], [width, height])
  }

  package init(origin: SIMD2<Double>, size: SIMD2<Double>) { (self.origin, self.size) = (origin, size) }
  init(_ vector: SIMD4<Double>) { (origin, size) = (vector.lowHalf, vector.highHalf) }

  package var end: SIMD2<Double> { origin + size }
  var vector: SIMD4<Double> { SIMD4(lowHalf: origin, highHalf: size) }
  static let unit = Rect(0, 0, 1, 1)
}

public enum Perspective: Hashable, Sendable {
  case auto
  /// Written `"none"` in a job file.
  case flat
  case distance(Double)
}

public struct Border: Hashable, Sendable {
  public var width: Double
  public var color: Color

  public init(width: Double = 1, color: Color = .black) { (self.width, self.color) = (width, color) }
}

public struct Shadow: Hashable, Sendable {
  public var color: Color
  public var offset: SIMD2<Double>
  /// The blur's standard deviation.
  public var radius: Double

  public init(
    color: Color = Color(red: 0, green: 0, blue: 0, alpha: 128 / 255), offset: SIMD2<Double> = [0, 4],
    radius: Double = 8
  ) {
    (self.color, self.offset, self.radius) = (color, offset, radius)
  }
}
