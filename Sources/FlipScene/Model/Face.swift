/// What one side of a layer shows.
public struct Face: Buildable, Hashable, Sendable {
  public enum Fit: String, CaseIterable, Sendable { case cover, contain, fill }
  public enum Axis: String, CaseIterable, Sendable { case x, y }

  public var background: Color?
  /// A path, a name in the job's `files`, or a `data:` URI.
  public var image: String?
  public var crop: Rect?
  public var fit: Fit?
  public var focus: SIMD2<Double>?
  public var text: Text?
  public var layers: [Layer] = []
  public var animations: [Animation] = []
  /// Only for a layer's `back`: the axis about which the layer turns to show it.
  public var axis: Axis?

  public init() {}
}

/// Plain text, wrapped to a face's width and centred on its height.
public struct Text: Hashable, Sendable {
  public enum Alignment: String, CaseIterable, Sendable { case left, center, right }

  public var string: String
  /// A family, or the path of a font file.
  public var font = "sans"
  public var size = 17.0
  public var weight = 400
  public var color = Color.black
  public var align = Alignment.center
  public var shrink = false

  public init(_ string: String) { self.string = string }

  public init(_ string: String, _ build: (inout Text) throws -> Void) rethrows {
    self.string = string
    try build(&self)
  }
}
