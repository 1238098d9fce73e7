/// A layer's size, place and other animated keys over time, apart from those of its faces.
struct Motion: Sendable {
  let anchor: SIMD2<Double>
  private let perspective: Perspective
  private let transform: Matrix4?
  /// The size of the front's image, cropped.
  private let imageSize: SIMD2<Double>?
  /// By `Property.rawValue`.
  private let given: [Property.Value?]
  private var tracks: [Track] = []

  private static let properties = Property.allCases.filter { $0.rawValue < Property.background.rawValue }

  init(_ layer: Layer, _ schedule: [(Animation, Clock)], image: SIMD2<Double>?, parentSize: (Double) -> SIMD2<Double>) {
    let anchor = layer.anchor ?? [0.5, 0.5]
    self.anchor = anchor
    perspective = layer.perspective ?? .auto
    transform = layer.transform.map(Matrix4.listed)
    imageSize = image.map { $0 * (layer.front.crop?.size ?? .one) }
    let own = Values { $0.placement = layer.placement }
    given = Self.properties.map { own.value(of: $0, anchor: anchor) }
    let resting = self
    tracks = Self.properties.map { property in
      Track(property, schedule, anchor: anchor) { resting.rest(of: property, in: parentSize($0)) }
    }
  }

  var usesZIndex: Bool { given[Property.zIndex.rawValue] != nil || tracks[Property.zIndex.rawValue].isAnimated }

  func value(of property: Property, at time: Double, in parentSize: SIMD2<Double>) -> Property.Value {
    tracks[property.rawValue].value(at: time, rest(of: property, in: parentSize))
  }

  private func rest(of property: Property, in parentSize: SIMD2<Double>) -> Track.Rest {
    var rest = Track.Rest(value: .zero)
    switch property {
    case .size:
      rest.proportions = imageSize ?? parentSize
      rest.value.lowHalf = imageSize.map { $0 * min((parentSize / $0).min(), 1) } ?? parentSize
    case .position: rest.value.lowHalf = parentSize / 2
    case .scale, .opacity: rest.value = .one
    default: break
    }
    rest.value = rest.resolve(given[property.rawValue])
    return rest
  }

  /// The chain from the layer's centre to its parent, up to the place where a transition acts.
  func chain(at time: Double, in parent: Parent, scaledSize: SIMD2<Double>) -> Matrix4 {
    func current(_ property: Property) -> Property.Value { value(of: property, at: time, in: parent.size) }
    var matrix = parent.matrix * .translation(current(.position).lowHalf)
    if let distance = viewerDistance(in: parent), distance > 0 { matrix = matrix * .perspective(distance) }
    if let transform { matrix = matrix * transform }
    let shift = current(.translate)
    matrix = matrix * .translation(shift.lowHalf, z: shift.z) * .rotationAboutZ(degrees: current(.rotateZ).x)
    matrix = matrix * .rotation(about: .x, degrees: current(.rotateX).x)
    return matrix * .rotation(about: .y, degrees: current(.rotateY).x) * .translation((0.5 - anchor) * scaledSize)
  }

  private func viewerDistance(in parent: Parent) -> Double? {
    switch perspective {
    case .distance(let distance): distance
    case .flat: nil
    case .auto:
      parent.hasViewer || transform?.hasPerspective == true
        ? nil : 2.5 * rest(of: .size, in: parent.size).value.lowHalf.max()
    }
  }
}
