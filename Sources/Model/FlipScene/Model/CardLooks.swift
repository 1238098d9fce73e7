/// Bands of colour on a layer's faces, which move whenever the layer does. A number stands for its `amount`.
public struct Foil: Hashable, Sendable {
  /// The keys of a foil that an animation sets. One that is nil is left alone.
  public struct Changes: Hashable, Sendable {
    /// From 0 to 1.
    public var amount: Double?

    /// Changes of the keys that are given.
    public init(amount: Double? = nil) { self.amount = amount }
  }

  /// From 0 to 1.
  public var amount: Double
  /// From 2 to 256, which the bands go through again and again. With none, they are a spectrum.
  public var colors: [Color]
  /// An image that is stretched over the face, and whose alpha says where the foil is.
  public var mask: String?

  /// A foil with the job format's defaults for what is left out.
  public init(amount: Double = 1, colors: [Color] = [], mask: String? = nil) {
    self.amount = amount
    self.colors = colors
    self.mask = mask
  }

  var maskAsset: Asset? { mask.map { Asset(.image, $0) } }
}

/// A layer's mirror image below its bottom edge, in its plane. A number stands for its `opacity`.
public struct Reflection: Hashable, Sendable {
  /// The keys of a reflection that an animation sets. One that is nil is left alone.
  public struct Changes: Hashable, Sendable {
    /// From 0 to 1, where it is strongest.
    public var opacity: Double?
    /// From 0 to 1: the share of the layer's height over which it fades to nothing.
    public var length: Double?
    /// The points between the layer and its reflection.
    public var gap: Double?

    /// Changes of the keys that are given.
    public init(opacity: Double? = nil, length: Double? = nil, gap: Double? = nil) {
      self.opacity = opacity
      self.length = length
      self.gap = gap
    }
  }

  /// From 0 to 1, where it is strongest.
  public var opacity: Double
  /// From 0 to 1: the share of the layer's height over which it fades to nothing.
  public var length: Double
  /// The points between the layer and its reflection.
  public var gap: Double

  /// A reflection with the job format's defaults for what is left out.
  public init(opacity: Double = 0.35, length: Double = 0.4, gap: Double = 0) {
    self.opacity = opacity
    self.length = length
    self.gap = gap
  }
}
