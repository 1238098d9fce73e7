/// The values that all of a layer's faces share at one time.
struct LayerMoment {
  let time: Double
  let opacity: Double
  let cornerRadius: Double
  let shade: Double
  let scaledSize: SIMD2<Double>
  /// The layer as the sublayers of its faces see it.
  let asParent: Parent
  /// The parts of the chain before and after a transition.
  let outer: Matrix4
  var inner: Matrix4
  /// What moves the face off the plane of a layer with no thickness.
  var slab: Slab
  /// Of the layer's own animations and its parent, without what lies inside it.
  let activity: Activity

  init(of motion: Motion, at time: Double, in parent: Parent) {
    func current(_ slot: Motion.Slot) -> Vector { motion.value(of: slot, at: time, in: parent.size) }
    let size = current(.size).lowHalf
    let scale = current(.scale).lowHalf
    self.time = time
    opacity = current(.opacity).x * parent.opacity
    cornerRadius = min(current(.cornerRadius).x, size.min() / 2)
    shade = motion.number(.shade, at: time)
    scaledSize = size * scale
    activity = motion.activity(at: time, in: parent)
    var asParent = Parent(size: size, viewerDistance: motion.sublayerPerspective, anchor: motion.anchor)
    if motion.isResized || !parent.activity.hasStillStyle {
      // Sublayers may follow the size, and so move and change with it.
      asParent.activity = activity
    }
    self.asParent = asParent
    let chain = motion.chain(at: time, in: parent, scaledSize: scaledSize)
    outer = chain.matrix
    // A card that shrinks gets thinner too, and one that is only stretched does not get thicker.
    let thickness = motion.uses(.thickness) ? current(.thickness).x * min(abs(scale.x), abs(scale.y)) : 0
    slab = Slab(thickness: thickness, depthAxis: chain.depthAxis)
    inner = .scale(scale) * .translation(-size / 2)
  }

  /// With no thickness and no transition.
  var matrix: Matrix4 { outer * inner }
  var showsReverse: Bool { slab.showsReverse(matrix) }
  /// With no transition: 1 when the viewer looks straight at the front, 0 edge-on, and −1 straight at the reverse.
  var facing: Double { slab.facing(outer) }

  /// What the layer's `shade` leaves of a flat face's colours under a matrix.
  func brightness(under matrix: Matrix4) -> Double {
    // A transition only turns the face, so `outer` tells how long its normal is.
    shade == 0 ? 1 : PosedBend.brightness(shade: shade, cosine: matrix.z.z / outer.depthSlopes.length)
  }

  /// A `preserve3D` layer as its sublayers see it.
  var asSpace: Parent {
    var space = asParent
    space.matrix = matrix * space.matrix
    space.hasViewer = true
    space.opacity = opacity
    space.activity = activity
    space.activity.hasStillStyle = asParent.activity.hasStillStyle
    return space
  }

  /// Makes a face read correctly from the reverse side.
  func overturn(about axis: Face.Axis) -> Matrix4 { .rotation(about: axis, degrees: 180).about(asParent.size / 2) }

  func pose(_ face: FaceTimeline) -> PosedFace { face.pose(at: time, as: asParent) }
}
