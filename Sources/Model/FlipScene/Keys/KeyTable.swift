// Each key that can be animated has one row here. Reading, writing, animating and the tests of the schema all follow
// from the rows. Their order is that of the keys in a written job and in messages.

extension Placement {
  /// The keys of a layer. The renderer finds a number's value in `PosedLayer.values`, under the property's name.
  package static let keys: [Key<Placement>] = [
    Key("size", \.size, .size, default: .fittedToParent),
    Key("position", \.position, .position, default: .centreOfParent),
    // This is short for the two above, and is animated through them.
    Key("frame", \.frame, .frame),
    Key("translate", \.translate, .offset, default: .value(.zero)),
    Key("rotateX", \.rotateX, .number, default: .value(0)),
    Key("rotateY", \.rotateY, .number, default: .value(0)),
    Key("rotateZ", \.rotateZ, .number, default: .value(0)),
    Key("scale", \.scale, .numberOrPair, default: .value(.one)),
    Key("opacity", \.opacity, .fraction, default: .value(1)),
    Key("zIndex", \.zIndex, .number, default: .value(0)),
    Key("cornerRadius", \.cornerRadius, .nonNegative, default: .value(0)),
    Key("backdropBlur", \.backdropBlur, .blurRadius, default: .value(0)),
    Key("thickness", \.thickness, .nonNegative, default: .value(0)),
    Key("gloss", \.gloss, .fraction, default: .value(0)),
    Key("bend", \.bend, .arc, default: .value(0)),
    Key("bendAxis", \.bendAxis, .number, default: .value(0)),
    Key("shade", \.shade, .fraction, default: .value(0)),
  ]
}

extension Face {
  /// The keys of a face, but for its text, sublayers, grid and animations.
  /// One that can be animated has a property in `Values` too.
  package static let keys: [FaceKey] = [
    FaceKey("background", \.background, \.background, .color, default: .transparent),
    FaceKey("gradient", object: \.gradient, \.gradient),
    FaceKey("image", \.image, .fileName),
    FaceKey("page", \.page, .pageNumber),
    FaceKey("video", \.video, .video),
    FaceKey("crop", \.crop, \.crop, .crop, default: .unit),
    FaceKey("fit", \.fit, .choice()),
    FaceKey("focus", \.focus, \.focus, .pair, default: [0.5, 0.5]),
    FaceKey("view", \.view, \.view, .view, default: Face.View()),
  ]
}

extension Layer {
  /// The layer's objects, which are animated key by key. Each has a table below.
  package static let objectKeys: [SplitKey<Layer, Values>] = [
    SplitKey("border", object: \.border, \.border),
    SplitKey("shadow", object: \.shadow, \.shadow),
    SplitKey("filter", object: \.filter, \.filter),
    SplitKey("foil", object: \.foil, \.foil),
    SplitKey("reflection", object: \.reflection, \.reflection),
    // A list, whose four items each have a track.
    SplitKey(own: Key("corners", \.corners, .corners), animated: Key("corners", \.corners, .corners)),
  ]
}

extension Border: KeyedObject {
  static let keys: [InnerKey<Self, Changes>] = [
    InnerKey("width", \.width, \.width, .nonNegative),
    InnerKey("color", \.color, \.color, .color),
  ]
  static let standard = Border()
  static let absent = Border(width: 0)
  static let unchanged = Changes()
}

extension Shadow: KeyedObject {
  static let keys: [InnerKey<Self, Changes>] = [
    InnerKey("color", \.color, \.color, .color),
    InnerKey("offset", \.offset, \.offset, .pair),
    InnerKey("radius", \.radius, \.radius, .nonNegative, inAnimations: .blurRadius),
    InnerKey("shape", \.shape, .choice(), unless: .box),
    InnerKey("plane", \.plane, .choice(), unless: .layer),
  ]
  static let standard = Shadow()
  static let absent = Shadow(color: .transparent)
  static let unchanged = Changes()
}

extension LayerFilter: KeyedObject {
  static let keys: [InnerKey<Self, Changes>] = [
    InnerKey("blur", \.blur, \.blur, .blurRadius),
    InnerKey("brightness", \.brightness, \.brightness, .nonNegative),
    InnerKey("contrast", \.contrast, \.contrast, .nonNegative),
    InnerKey("saturation", \.saturation, \.saturation, .nonNegative),
    InnerKey("opaque", \.isOpaque, .flag, unless: false),
  ]
  static let standard = LayerFilter()
  static let absent = standard
  static let unchanged = Changes()
}

extension Foil: KeyedObject {
  static let keys: [InnerKey<Self, Changes>] = [
    InnerKey("amount", \.amount, \.amount, .fraction),
    InnerKey("colors", \.colors, .gradientColors, unless: []),
    InnerKey("mask", optional: \.mask, .fileName),
  ]
  static let standard = Foil()
  static let absent = Foil(amount: 0)
  static let unchanged = Changes()
  static let takesNumber = true
}

extension Reflection: KeyedObject {
  static let keys: [InnerKey<Self, Changes>] = [
    InnerKey("opacity", \.opacity, \.opacity, .fraction),
    InnerKey("length", \.length, \.length, .fraction),
    InnerKey("gap", \.gap, \.gap, .nonNegative),
  ]
  static let standard = Reflection()
  static let absent = Reflection(opacity: 0)
  static let unchanged = Changes()
  static let takesNumber = true
}

extension Gradient: KeyedObject {
  static let keys: [InnerKey<Self, Changes>] = [
    InnerKey("type", \.kind, .choice(), unless: .linear),
    InnerKey("colors", \.colors, \.colors, .gradientColors),
    InnerKey("locations", optional: \.locations, \.locations, .gradientLocations),
    InnerKey("start", \.start, \.start, .pair),
    InnerKey("end", \.end, \.end, .pair),
  ]
  static let standard = Gradient(colors: [])
  static let absent = standard
  static let unchanged = Changes()
}
