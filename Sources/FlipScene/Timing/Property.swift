/// A key that can be animated. Every value is held as four numbers, so that all keys interpolate alike.
enum Property: Int, CaseIterable {
  case size, position, translate, rotateX, rotateY, rotateZ, scale, opacity, zIndex, cornerRadius
  case background, crop, focus

  typealias Value = SIMD4<Double>

  /// Brings a value that has overshot back to what can be drawn.
  func clamp(_ value: Value) -> Value {
    switch self {
    case .size, .cornerRadius: return pointwiseMax(value, .zero)
    case .opacity: return value.clamped(lowerBound: .zero, upperBound: .one)
    case .background: return value.clamped(lowerBound: .zero, upperBound: Value(repeating: min(max(value.w, 0), 1)))
    case .crop:
      let size = value.highHalf.clamped(lowerBound: [1e-9, 1e-9], upperBound: .one)
      return Value(lowHalf: value.lowHalf.clamped(lowerBound: .zero, upperBound: 1 - size), highHalf: size)
    default: return value
    }
  }
}

extension Values {
  /// The properties that are set. `frame` counts as `size` and `position`.
  var properties: [Property] { Property.allCases.filter { value(of: $0, anchor: .zero) != nil } }

  /// A side of `size` that is left open comes back as NaN.
  func value(of property: Property, anchor: SIMD2<Double>) -> Property.Value? {
    func wide(_ pair: SIMD2<Double>?) -> Property.Value? { pair.map { SIMD4(lowHalf: $0, highHalf: .zero) } }
    func wide(_ number: Double?) -> Property.Value? { number.map { SIMD4($0, 0, 0, 0) } }
    let own = placement
    return switch property {
    case .size: wide(own.frame?.size ?? own.size.map { [$0.width ?? .nan, $0.height ?? .nan] })
    case .position: wide(own.frame.map { $0.origin + anchor * $0.size } ?? own.position)
    case .translate: own.translate.map { SIMD4($0, 0) }
    case .rotateX: wide(own.rotateX)
    case .rotateY: wide(own.rotateY)
    case .rotateZ: wide(own.rotateZ)
    case .scale: wide(own.scale)
    case .opacity: wide(own.opacity)
    case .zIndex: wide(own.zIndex)
    case .cornerRadius: wide(own.cornerRadius)
    case .background: background?.premultiplied
    case .crop: crop?.vector
    case .focus: wide(focus)
    }
  }
}
