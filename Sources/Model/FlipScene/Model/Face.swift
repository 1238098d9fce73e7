/// What one side of a layer shows.
public struct Face: Buildable, Hashable, Sendable {
  /// How an image is scaled to a face of another shape.
  public enum Fit: String, CaseIterable, Sendable {
    /// It fills the face, and what reaches past the edges is cut.
    case cover
    /// All of it shows, and part of the face may stay bare.
    case contain
    /// It is stretched to the face's shape.
    case fill
  }

  /// An axis in a layer's plane.
  public enum Axis: String, CaseIterable, Sendable {
    /// The horizontal one, about which a calendar's page turns.
    case x
    /// The vertical one, about which a book's page turns.
    case y
  }

  /// Where a face looks, and how closely. Unlike a `crop`, it holds for a face of any shape.
  public struct View: Hashable, Sendable {
    /// The point that stands in the face's middle, in units of the cropped image, or of the face if it has none. It
    /// gives way, so that nothing past the image's edge shows.
    public var center: SIMD2<Double>
    /// From 1 to 1,000. At 1 the image is as `fit` places it.
    public var zoom: Double

    package static let zooms = 1.0...1000

    /// By default, the middle at a zoom of 1.
    public init(center: SIMD2<Double> = [0.5, 0.5], zoom: Double = 1) {
      self.center = center
      self.zoom = zoom
    }
  }

  /// Fills the face, under its image. Transparent by default.
  public var background: Color?
  /// Lies over the background, and under the image.
  public var gradient: Gradient?
  /// A path, a name in the job's `files`, or a `data:` URI.
  public var image: String?
  /// The page of a PDF or a TIFF that `image` shows, from 1. The first by default.
  public var page: Int?
  /// A clip, in place of `image`. `crop`, `fit` and `focus` act on it alike.
  public var video: Video?
  /// The part of the image to show, in 0…1 of the image's size. All of it by default.
  public var crop: Rect?
  /// How the image is scaled to the face. `cover` by default.
  public var fit: Fit?
  /// Where the image sits when it does not fit exactly, from `[0, 0]` at the top left to `[1, 1]`. In the middle by
  /// default.
  public var focus: SIMD2<Double>?
  /// Pans and zooms the image with the text and the sublayers, whose percentages are then of the image. It cannot stand
  /// beside `focus`.
  public var view: View?
  /// Drawn over the image.
  public var text: Text?
  /// Sublayers, measured from the face's top left and painted first to last.
  public var layers: [Layer] = []
  /// Lays the sublayers out in cells.
  public var grid: Grid?
  /// A front's animations may change any key of its layer. Those of other faces change only that face's keys.
  public var animations: [Animation] = []
  /// Only for a layer's `back`: the axis about which the layer turns to show it.
  public var axis: Axis?

  /// A face that shows nothing.
  public init() {}
}

extension Face {
  /// Whether it has a `view` at any time.
  var hasView: Bool { view != nil || animations.contains { $0.sets { $0.view != nil } } }
}
