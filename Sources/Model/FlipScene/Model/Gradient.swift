/// Colours that blend across a face. It is laid out in the unit square, and stretched to the face.
public struct Gradient: Hashable, Sendable {
  /// The way in which the colours are laid out.
  public enum Kind: String, CaseIterable, Sendable {
    /// Along the line from `start` to `end`.
    case linear
    /// Outward from `start`, to an ellipse whose radii are the x and y distances to `end`.
    case radial
    /// Clockwise about `start`, from the direction of `end`.
    case conic
  }

  /// The keys of a gradient that an animation sets. One that is nil is left alone.
  public struct Changes: Hashable, Sendable {
    /// As many as the face's gradient has.
    public var colors: [Color]?
    /// One for each colour, rising in 0…1.
    public var locations: [Double]?
    /// In units of the face's size.
    public var start: SIMD2<Double>?
    /// In units of the face's size.
    public var end: SIMD2<Double>?

    /// Changes of the keys that are given.
    public init(
      colors: [Color]? = nil, locations: [Double]? = nil, start: SIMD2<Double>? = nil, end: SIMD2<Double>? = nil
    ) {
      self.colors = colors
      self.locations = locations
      self.start = start
      self.end = end
    }

    /// How many colours it speaks of, if any.
    var count: Int? { colors?.count ?? locations?.count }
  }

  /// The key `type`.
  public var kind: Kind
  /// From 2 to 256. The first and the last go on past the ends.
  public var colors: [Color]
  /// One for each colour, rising in 0…1. Nil spaces the colours evenly.
  public var locations: [Double]?
  /// In units of the face's size.
  public var start: SIMD2<Double>
  /// In units of the face's size.
  public var end: SIMD2<Double>

  /// A gradient with the job format's defaults for what is left out, which run from the top to the bottom.
  public init(
    _ kind: Kind = .linear, colors: [Color], locations: [Double]? = nil, start: SIMD2<Double> = [0.5, 0],
    end: SIMD2<Double> = [0.5, 1]
  ) {
    self.kind = kind
    self.colors = colors
    self.locations = locations
    self.start = start
    self.end = end
  }

  /// How many colours a gradient may have.
  package static let colorCounts = 2...256
}
