/// One frame with every rule of timing and layout applied. Colours are premultiplied, and lengths are in points.
package struct PosedFrame: Sendable {
  package var pixelRatio: Double
  package var background: SIMD4<Double>
  /// In painting order.
  package var nodes: [PosedNode]
}

/// What one of a face's sublayers comes to.
package enum PosedNode: Sendable {
  /// A layer that is flattened into its parent's plane.
  case layer(PosedLayer)
  /// Layers that hide and cut each other by depth.
  case space([PosedLayer])

  package var layers: [PosedLayer] {
    switch self {
    case .layer(let layer): [layer]
    case .space(let layers): layers
    }
  }
}

/// The side of a layer that shows.
package struct PosedLayer: Sendable {
  /// One face, or two in the middle of a transition.
  package enum Content: Sendable {
    case face(PosedFace)
    indirect case change(PosedChange)
  }

  /// From the face's coordinates, whose origin is its top left, to the parent's.
  package var matrix: Matrix4
  package var size: SIMD2<Double>
  package var opacity: Double
  /// Multiplies the colours.
  package var brightness = 1.0
  package var cornerRadius: Double
  package var clips: Bool
  package var border: Border?
  package var shadow: Shadow?
  package var reflection: Reflection?
  /// Nil for a layer that has no effect, thickness or gloss at any time.
  package var looks: PosedLooks?
  package var content: Content
  /// Whether the layer has animations or a clip of its own, at this time or any other.
  package var isAnimated: Bool
  package var activity = Activity()
  /// Whether its parent is a `preserve3D` layer.
  package var isInSharedSpace = false
  /// Whether its sublayers are a solid's parts, projected into its plane. They may rise past that plane's horizon.
  package var holdsSolid = false
  /// Set while two sides of a cube transition are in view. They follow one another in their space.
  package var boxSide: BoxSide?
  /// Set while a flip changes a side that is in view.
  package var successor: PosedSuccessor?
  /// Set for a layer that bends, now or at another time. What shows is then its `sides`, under this layer's opacity,
  /// shadow and blend.
  package var bend: PosedBend?
  /// Set for an `Inspector`.
  var source: PosedSource?
}

/// A layer that another dissolves into. The two lie in one plane, but may be mirrored or turned against each other.
package final class PosedSuccessor: Sendable {
  package let layer: PosedLayer
  /// How much of it shows.
  package let share: Double

  init(layer: PosedLayer, share: Double) {
    self.layer = layer
    self.share = share
  }
}

/// One of the two sides of a cube transition.
package struct BoxSide: Sendable {
  /// Whether it is the first of the two.
  package var isOutgoing: Bool
  /// How far it has faded in. Its layer's opacity includes this.
  package var presence: Double
  /// Whether the viewer is on its side of the edge that the two share. Its thickness then hides that of the other.
  package var isNearer: Bool
}

/// A transition under way, of a kind that moves no whole face in space.
package struct PosedChange: Sendable {
  package var transition: Transition
  package var progress: Double
  /// How long it takes in all.
  package var seconds: Double
  package var from: PosedFace
  package var to: PosedFace
  package var flap: PosedFlap?
}

/// What a face shows at one time, from the bottom to the top.
package struct PosedFace: Sendable {
  package var background = SIMD4<Double>.zero
  package var gradient: PosedGradient?
  package var image: PosedImage?
  package var text: Text? {
    get { storedText?.value }
    set { storedText = newValue.map(Indirect.stored) }
  }
  /// Set when the face shows only a slice of its text, as a part of a reveal does.
  package var slice: TextSlice? {
    get { storedSlice?.value }
    set { storedSlice = newValue.map(Indirect.stored) }
  }
  /// These two are large, and a face is copied often.
  private var storedText: Indirect<Text>?
  private var storedSlice: Indirect<TextSlice>?
  package var sublayers: [PosedNode] = []
  /// Whether its sublayers are cut to the rectangle, whatever its layer's `clip` is. A view does that.
  package var clips = false
  /// Set on a page of a book.
  package var gutter: PosedGutter?
  /// Whether its background, gradient, image and text never change.
  package var hasStillGround = true
  /// Whether they are changing now.
  package var isGroundChanging = false
  /// Set for an `Inspector`.
  var source: FaceTimeline?

  package init(background: SIMD4<Double>, sublayers: [PosedNode]) {
    self.background = background
    self.sublayers = sublayers
  }
}

/// Which part of an image shows, and where.
package struct PosedImage: Sendable {
  /// The image's place in the job's `assets`.
  package var asset: Int
  /// The whole pixels that may be sampled: those of a crop that is not animated, else all.
  package var region: Rect
  /// The part to show, in pixels from the region's top left.
  package var source: Rect
  /// Where that part goes on the face. It may reach past the face's edges.
  package var destination: Rect
  /// Set when the image is a frame of a clip.
  package var moment: ClipMoment?
  /// Which of the asset's pages it is, from 0.
  package var pageIndex = 0
  /// Nil on a face whose size changes.
  package var peak: PeakSize?
}

/// How large an image ever shows, as far as keys tell. A PDF's page is drawn for that, and so only once.
package struct PeakSize: Hashable, Sendable {
  /// The face's points to a pixel of the image, under its tightest crop.
  package var pointsPerPixel: SIMD2<Double>
  /// The most by which the `scale` of its layer and of those around it enlarge the face.
  package var enlargement: Double
}

/// The darkness of a page toward its book's spine, which lies over all else on the page.
package struct PosedGutter: Hashable, Sendable {
  /// A point of the spine, in the unit square of the face, and the nearest point at which the darkness has ended.
  package var start: SIMD2<Double>
  package var end: SIMD2<Double>
  /// At the spine, from 0 to 1. It falls with the cube of the way that is left to `end`.
  package var darkness: Double
}

/// Where a face's clip has got to.
package struct ClipMoment: Sendable {
  package let playhead: Playhead
  /// In the clip's own seconds.
  package let position: Double
}

/// A gradient at one time, in the unit square of its face.
package struct PosedGradient: Hashable, Sendable {
  package var kind: Gradient.Kind
  /// Premultiplied. There are two or more.
  package var colors: [SIMD4<Double>]
  /// One for each colour, in 0…1 and never falling.
  package var locations: [Double]
  package var start: SIMD2<Double>
  package var end: SIMD2<Double>

}

extension PosedGradient {
  /// A linear gradient from one colour at its start to another, which it reaches after a share of the way.
  package init(from start: SIMD2<Double>, to end: SIMD2<Double>, colors: [SIMD4<Double>], span: Double = 1) {
    self.init(kind: .linear, colors: colors, locations: [0, span], start: start, end: end)
  }

  /// A linear gradient of black, whose alpha is given for each share of the way from `start` to `end`.
  package init(darkeningFrom start: SIMD2<Double>, to end: SIMD2<Double>, by alpha: (Double) -> Double) {
    let steps = 12
    let locations = (0...steps).map { Double($0) / Double(steps) }
    self.init(
      kind: .linear, colors: locations.map { [0, 0, 0, alpha($0)] }, locations: locations, start: start, end: end)
  }
}

/// A layer's filter at one time.
package struct PosedFilter: Hashable, Sendable {
  package var blur: Double
  package var brightness: Double
  package var contrast: Double
  package var saturation: Double
  package var isOpaque: Bool
}

/// A layer's effects, thickness and gloss at one time. It is a class so that a layer with none stays small.
package final class PosedLooks: Sendable {
  /// Nil while it changes nothing.
  package let filter: PosedFilter?
  /// Posed like a sublayer of the face that shows. Nil is no mask, and with an empty one nothing shows.
  package let mask: [PosedNode]?
  package let blend: BlendMode
  package let backdropBlur: Double
  /// The slab lies between z = 0 and z = −thickness in the face's coordinates. Near edge-on, the face may be turned
  /// away from the viewer, who then sees only the edge.
  package let thickness: Double
  /// Premultiplied.
  package let edgeColor: SIMD4<Double>
  package let gloss: Double
  /// Nil while none shows.
  package let foil: PosedFoil?

  package init(
    filter: PosedFilter?, mask: [PosedNode]?, blend: BlendMode, backdropBlur: Double, thickness: Double,
    edgeColor: SIMD4<Double>, gloss: Double, foil: PosedFoil? = nil
  ) {
    self.filter = filter
    self.mask = mask
    self.blend = blend
    self.backdropBlur = backdropBlur
    self.thickness = thickness
    self.edgeColor = edgeColor
    self.gloss = gloss
    self.foil = foil
  }
}

/// A layer's foil at one time.
package struct PosedFoil: Sendable {
  package var amount: Double
  /// Empty for a spectrum.
  package var colors: [Color]
  /// Over all of the face.
  package var mask: PosedImage?
}
