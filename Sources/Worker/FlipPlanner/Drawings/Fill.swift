/// What fills a drawing's shape: a source over a background, under a border.
struct Fill: Hashable {
  enum Source: Hashable {
    case none
    /// `toPicture` goes from the shape's coordinates to pixels of the picture.
    case picture(PictureReference, toPicture: LayerToSource)
    case group(Group)
    /// What earlier passes of the plan have painted. `toPainting` goes from the shape's coordinates to its pixels.
    case painting(Painting, toPainting: LayerToSource)
    /// What lies at the bottom of the frame, painted in the screen's own pixels.
    case backdrop(Painting, isOpaque: Bool)

    var isOpaque: Bool {
      switch self {
      case .none, .painting: false
      case .picture(let reference, _): reference.picture.isOpaque
      case .group(let group): group.base.alpha == 1
      case .backdrop(_, let isOpaque): isOpaque
      }
    }
  }

  var background = RGBA.zero
  var source = Source.none
  /// In points, inward from the outline.
  var borderWidth = 0.0
  var borderColor = RGBA.zero
  /// Set on the far part of a layer that is cut in two. Its edge along the cut then makes up for the near part, which
  /// is blended over it later, so that no seam shows.
  var isFarPart = false

  var hasSource: Bool { if case .none = source { false } else { true } }
  var isOpaque: Bool { source.isOpaque || background.alpha == 1 }

  /// Whether the background shows through the source. The linear rasterizer then draws one after the other.
  var needsTwoPasses: Bool { background.alpha > 0 && hasSource && !source.isOpaque }

  /// Whether only the border draws anything.
  var isHollow: Bool { background.alpha == 0 && !hasSource }
}
