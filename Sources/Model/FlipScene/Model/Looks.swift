/// A line along the inside of a layer's edge.
public struct Border: Hashable, Sendable {
  /// The keys of a border that an animation sets. One that is nil is left alone.
  public struct Changes: Hashable, Sendable {
    /// In points.
    public var width: Double?
    /// The line's colour.
    public var color: Color?

    /// Changes of the keys that are given.
    public init(width: Double? = nil, color: Color? = nil) {
      self.width = width
      self.color = color
    }
  }

  /// In points.
  public var width: Double
  /// The line's colour.
  public var color: Color

  /// A border with the job format's defaults for what is left out.
  public init(width: Double = 1, color: Color = .black) {
    self.width = width
    self.color = color
  }
}

/// A blurred copy of a layer's outline, under the layer.
public struct Shadow: Hashable, Sendable {
  /// What casts a shadow.
  public enum Shape: String, CaseIterable, Sendable {
    /// The rounded rectangle. The shadow shows only outside it.
    case box
    /// The alpha of the face and its sublayers, as in CSS's `drop-shadow()`.
    case content
  }

  /// What a shadow falls on.
  public enum Plane: String, CaseIterable, Sendable {
    /// The layer's own plane, so that it turns with the layer.
    case layer
    /// The parent's plane, as a card's shadow falls on a table.
    case parent
  }

  /// The keys of a shadow that an animation sets. One that is nil is left alone.
  public struct Changes: Hashable, Sendable {
    /// The colour where the shadow is full.
    public var color: Color?
    /// How far it is shifted, in points.
    public var offset: SIMD2<Double>?
    /// The blur's standard deviation, in points, up to 10,000.
    public var radius: Double?

    /// Changes of the keys that are given.
    public init(color: Color? = nil, offset: SIMD2<Double>? = nil, radius: Double? = nil) {
      self.color = color
      self.offset = offset
      self.radius = radius
    }
  }

  /// The colour where the shadow is full.
  public var color: Color
  /// How far it is shifted, in points.
  public var offset: SIMD2<Double>
  /// The blur's standard deviation, in points.
  public var radius: Double
  /// What casts it.
  public var shape = Shape.box
  /// What it falls on.
  public var plane = Plane.layer

  /// A shadow with the job format's defaults for what is left out.
  public init(
    color: Color = Color(red: 0, green: 0, blue: 0, alpha: 128 / 255), offset: SIMD2<Double> = [0, 4],
    radius: Double = 8
  ) {
    self.color = color
    self.offset = offset
    self.radius = radius
  }

  /// Whether it is made by blurring what the layer draws, and not from the rectangle alone.
  package var isTraced: Bool { shape == .content || plane == .parent }
}

/// The key `filter`: a blur and then changes of colour, in the order of the properties, each as in CSS.
public struct LayerFilter: Hashable, Sendable {
  /// The keys of a filter that an animation sets. One that is nil is left alone.
  public struct Changes: Hashable, Sendable {
    /// The blur's standard deviation, in points, up to 10,000.
    public var blur: Double?
    /// 0 is black, and 1 changes nothing.
    public var brightness: Double?
    /// 0 is an even grey, and 1 changes nothing.
    public var contrast: Double?
    /// 0 is shades of grey, and 1 changes nothing.
    public var saturation: Double?

    /// Changes of the keys that are given.
    public init(blur: Double? = nil, brightness: Double? = nil, contrast: Double? = nil, saturation: Double? = nil) {
      self.blur = blur
      self.brightness = brightness
      self.contrast = contrast
      self.saturation = saturation
    }
  }

  /// The blur's standard deviation, in points, up to 10,000.
  public var blur: Double
  /// 0 is black, and 1 changes nothing.
  public var brightness: Double
  /// 0 is an even grey, and 1 changes nothing.
  public var contrast: Double
  /// 0 is shades of grey, and 1 changes nothing.
  public var saturation: Double
  /// The key `opaque`: whether the blur stays inside the rectangle, with edges that do not fade.
  public var isOpaque: Bool

  /// A filter that changes only what is given.
  public init(
    blur: Double = 0, brightness: Double = 1, contrast: Double = 1, saturation: Double = 1, isOpaque: Bool = false
  ) {
    self.blur = blur
    self.brightness = brightness
    self.contrast = contrast
    self.saturation = saturation
    self.isOpaque = isOpaque
  }

  /// The largest standard deviation of a blur, in points.
  package static let largestBlur = 10_000.0
}

/// How a layer mixes with what its parent has painted so far, as in CSS's `mix-blend-mode`.
public enum BlendMode: String, CaseIterable, Sendable {
  /// It covers what is there.
  case normal
  /// It darkens, like ink.
  case multiply
  /// It lightens, like a second projector.
  case screen
  /// It darkens what is dark, and lightens what is light.
  case overlay
  /// The colours are added.
  case plusLighter
}
