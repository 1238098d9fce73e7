import FlipJSON

/// A type of value that can be animated: how it is read, written and interpolated, and what bounds an overshoot.
struct AnimatableType<Value>: Sendable {
  let read: @Sendable (Field) -> Value?
  let json: @Sendable (Value) -> JSON
  let vector: @Sendable (Value) -> Vector
  /// The reverse of `vector`.
  let value: @Sendable (Vector) -> Value
  var clamp = Clamp.unbounded
}

extension AnimatableType<Double> {
  static let number = Self(clamp: .unbounded) { $0.number() }
  static let nonNegative = Self(clamp: .nonNegative) { $0.nonNegative() }
  /// From 0 to 1.
  static let fraction = Self(clamp: .fraction) { $0.number(in: 0...1) }
  /// A blur's standard deviation.
  static let blurRadius = Self(clamp: .blurRadius) { $0.blurRadius() }
  /// Degrees of a circle, either way round.
  static let arc = Self(clamp: .arc) { $0.number(in: -Clamp.wholeCircle...Clamp.wholeCircle) }

  private init(clamp: Clamp, read: @escaping @Sendable (Field) -> Double?) {
    self.init(read: read, json: { $0.json }, vector: { Vector($0, 0, 0, 0) }, value: { $0.x }, clamp: clamp)
  }
}

extension AnimatableType<SIMD2<Double>> {
  static let pair = Self(
    read: { $0.pair() }, json: { $0.json }, vector: { Vector($0.x, $0.y, 0, 0) }, value: { $0.lowHalf })
  /// A pair whose numbers may be percentages.
  static let position = Self(read: { $0.position() }, json: pair.json, vector: pair.vector, value: pair.value)
  /// One number stands for both.
  static let numberOrPair = Self(
    read: { $0.numberOrPair() }, json: { $0.x == $0.y ? $0.x.json : $0.json }, vector: pair.vector, value: pair.value)
}

extension AnimatableType<SIMD3<Double>> {
  /// `[x, y]` or `[x, y, z]`.
  static let offset = Self(
    read: { $0.offset() }, json: { $0.json }, vector: { Vector($0, 0) }, value: { SIMD3($0.x, $0.y, $0.z) })
}

extension AnimatableType<Size> {
  /// A side that is left open is NaN in the vector, until the track fills it in.
  static let size = Self(
    read: { $0.layerSize() }, json: { .array([$0.width?.json ?? .null, $0.height?.json ?? .null]) },
    vector: { Vector($0.width ?? .nan, $0.height ?? .nan, 0, 0) }, value: { Size($0.x, $0.y) }, clamp: .nonNegative)
}

extension AnimatableType<Color> {
  static let color = Self(
    read: { $0.color() }, json: { $0.json }, vector: { $0.premultiplied }, value: { Color(premultiplied: $0) },
    clamp: .premultipliedColor)
}

extension AnimatableType<Rect> {
  /// A part of an image, in units of its size.
  static let crop = Self(
    read: { $0.crop() }, json: { $0.vector.json }, vector: { $0.vector }, value: { Rect($0) }, clamp: .insideImage)
}

extension AnimatableType<Face.View> {
  static let view = Self(
    read: { $0.view() }, json: { $0.json }, vector: { $0.vector }, value: { Face.View($0) }, clamp: .view)
}

/// A type of value that is only read and written.
struct PlainType<Value>: Sendable {
  let read: @Sendable (Field) -> Value?
  let json: @Sendable (Value) -> JSON
}

extension PlainType<Rect> {
  static let frame = Self(read: { $0.layerFrame() }, json: { $0.vector.json })
}

extension PlainType<String> {
  static let fileName = Self(read: { $0.fileName() }, json: { .string($0) })
}

extension PlainType<Int> {
  static let pageNumber = Self(read: { $0.pageNumber() }, json: { .integer($0) })
}

extension PlainType<Book.Changes> {
  static let bookChanges = Self(read: { $0.bookChanges() }, json: { .object(["turned": $0.turned?.json]) })
}

extension PlainType<Text.Changes> {
  static let textChanges = Self(read: { $0.textChanges() }, json: { .object(["number": $0.number?.json]) })
}

extension PlainType<Corners> {
  static let corners = Self(read: { $0.corners() }, json: { $0.json })
}

extension PlainType<Video> {
  static let video = Self(read: { $0.video() }, json: { $0.json })
}

extension PlainType<Bool> {
  static let flag = Self(read: { $0.bool() }, json: { .bool($0) })
}

extension PlainType<[Color]> {
  static let gradientColors = Self(read: { $0.gradientColors() }, json: { .array($0.map(\.json)) })
}

extension PlainType<[Double]> {
  static let gradientLocations = Self(read: { $0.gradientLocations() }, json: { .numbers($0) })
}

extension PlainType where Value: CaseIterable & RawRepresentable<String> & Sendable {
  /// One of an enum's cases, by its name.
  static func choice() -> Self { Self(read: { $0.choice() }, json: { $0.json }) }
}

/// Brings a value that an easing has overshot back to what can be drawn.
enum Clamp {
  case unbounded
  case nonNegative
  case fraction
  case blurRadius
  case arc
  /// Alpha is in 0…1, and no colour is above alpha.
  case premultipliedColor
  /// A rectangle that is not empty, inside the unit square.
  case insideImage
  /// A view's bounds depend on its face, so `ViewGeometry` applies them, and finds the way between two views.
  case view

  static let wholeCircle = 360.0
  private static let smallestCropSide = 1e-9

  func apply(to value: Vector) -> Vector {
    switch self {
    case .unbounded, .view: return value
    case .nonNegative: return pointwiseMax(value, .zero)
    case .fraction: return value.clamped(lowerBound: .zero, upperBound: .one)
    case .blurRadius: return value.clamped(lowerBound: .zero, upperBound: Vector(repeating: LayerFilter.largestBlur))
    case .arc: return value.clamped(lowerBound: .zero - Self.wholeCircle, upperBound: .zero + Self.wholeCircle)
    case .premultipliedColor:
      let alpha = min(max(value.w, 0), 1)
      return value.clamped(lowerBound: .zero, upperBound: Vector(repeating: alpha))
    case .insideImage:
      let size = value.highHalf.clamped(lowerBound: SIMD2(repeating: Self.smallestCropSide), upperBound: .one)
      let origin = value.lowHalf.clamped(lowerBound: .zero, upperBound: 1 - size)
      return Vector(lowHalf: origin, highHalf: size)
    }
  }
}
