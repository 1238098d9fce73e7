/// A drawing that adds passes of its own to the plan, where a `Fill` would not do.
///
/// An effect's file holds its values, the method of `LayerComposer` that makes it, its passes and its `Program`. It
/// is painted again only when its values or its drawing have changed, so they must say all that its pixels depend on.
protocol Effect: Hashable {
  /// Whether it needs scratch targets.
  var paintsOffscreen: Bool { get }
  /// Whether nothing shows through the drawing's shape.
  var isOpaque: Bool { get }
  /// Whether it is opaque and reads nothing under it, so that what it covers need not be painted.
  var fillsShape: Bool { get }
  /// Whether all of it has to be painted to get any part, which makes it worth caching while it is still.
  var isWorthKeeping: Bool { get }
  /// Whether each of its pixels depends on all that the canvas holds within the drawing's bounds.
  var readsNeighbours: Bool { get }
  /// The groups that it paints offscreen in the screen's own pixels.
  var groups: [Group] { get }

  /// Adds the passes that paint it on the drawing's canvas.
  func paint(_ placed: CanvasDrawing, into plan: inout FramePlan)
}

extension Effect {
  var paintsOffscreen: Bool { true }
  var isOpaque: Bool { false }
  var fillsShape: Bool { false }
  var isWorthKeeping: Bool { false }
  var readsNeighbours: Bool { false }
  var groups: [Group] { [] }

  func equals(_ other: any Effect) -> Bool { self == other as? Self }
}
