/// A layer's size, place and other animated keys over time, apart from those of its faces.
struct Motion: Sendable {
  /// Where a key stands in `Placement.keys`. The keys that posing itself needs are looked up once.
  struct Slot {
    fileprivate let index: Int

    init(_ path: PartialKeyPath<Placement>) {
      guard let index = Placement.keys.firstIndex(where: { $0.path == path }) else {
        preconditionFailure("a property of Placement has no row in Placement.keys")
      }
      self.index = index
    }

    static let size = Slot(\.size)
    static let position = Slot(\.position)
    static let translate = Slot(\.translate)
    static let rotateX = Slot(\.rotateX)
    static let rotateY = Slot(\.rotateY)
    static let rotateZ = Slot(\.rotateZ)
    static let scale = Slot(\.scale)
    static let opacity = Slot(\.opacity)
    static let zIndex = Slot(\.zIndex)
    static let cornerRadius = Slot(\.cornerRadius)
    static let backdropBlur = Slot(\.backdropBlur)
    static let thickness = Slot(\.thickness)
    static let gloss = Slot(\.gloss)
    static let bend = Slot(\.bend)
    static let bendAxis = Slot(\.bendAxis)
    static let shade = Slot(\.shade)
  }

  /// With `"perspective": "auto"`, the viewer is this many times as far away as the layer's longer side is long.
  /// A book's is further off, so that a leaf which rises needs less room.
  private static let autoViewerDistance = (usually: 2.5, ofBook: 3.5)

  let anchor: SIMD2<Double>
  let usesZIndex: Bool
  let sublayerPerspective: Double?
  /// Whether an animation changes the layer's size.
  let isResized: Bool
  private let isReshaped: Bool
  private let isRestyled: Bool
  private let isAnimated: Bool
  private let moves: BusyTimes
  private let animations: BusyTimes
  private let perspective: Perspective
  private let transform: Matrix4?
  /// All but the parent's size, which changes with the time.
  private let surroundings: Track.Surroundings
  /// One for each of `Placement.keys`.
  private let tracks: [Track]
  /// The x and y of `translate`, where they are ever percentages.
  private let relativeShift: Track?
  let corners: CornerTimeline?

  /// `parentSize` gives the parent's size at a time.
  init(
    _ layer: Layer, in cell: GridCell?, _ schedule: [ScheduledAnimation], _ setting: Timeline.Setting,
    parentSize: (Double) -> SIMD2<Double>
  ) {
    let anchor = layer.anchor ?? [0.5, 0.5]
    let imageSize = setting.image(of: layer.front).map { $0.size * (layer.front.crop?.size ?? .one) }
    let book = layer.book.map(setting.layout)
    let surroundings = Track.Surroundings(
      imageSize: book?.spreadShape ?? imageSize, anchor: anchor, cell: cell, shareForBook: book?.shareOfParent)
    tracks = Placement.keys.map { key in
      Track(
        key.rule, own: layer.placement.vector(of: key, anchor: anchor), schedule,
        given: { $0.placement.vector(of: key, anchor: anchor) },
        surroundings: { surroundings.inParent(of: parentSize($0)) })
    }
    let animatesRelativeShift = schedule.contains { $0.animation.sets(\.placement.shiftsByPercentage) }
    if layer.placement.shiftsByPercentage || animatesRelativeShift {
      relativeShift = Track(Track.Rule(), own: layer.placement.shift, schedule, given: \.placement.shift)
    } else {
      relativeShift = nil
    }
    let sizeTrack = tracks[Slot.size.index]
    corners = CornerTimeline(layer, schedule) {
      sizeTrack.restingValue(in: surroundings.inParent(of: parentSize(0))).lowHalf
    }
    self.anchor = anchor
    self.surroundings = surroundings
    usesZIndex = tracks[Slot.zIndex.index].isUsed
    isResized = tracks[Slot.size.index].isAnimated
    isReshaped = schedule.contains(where: \.animation.reshapesLayer)
    isRestyled = schedule.contains(where: \.animation.restylesLayer)
    isAnimated = !schedule.isEmpty
    moves = BusyTimes(schedule.filter(\.animation.movesLayer))
    animations = BusyTimes(schedule)
    sublayerPerspective = layer.sublayerPerspective
    perspective = layer.perspective ?? .auto
    transform = layer.transform.map(Matrix4.listed)
  }

  /// Only `size` and `position` depend on the parent's size.
  func value(of slot: Slot, at time: Double, in parentSize: SIMD2<Double> = .zero) -> Vector {
    tracks[slot.index].value(at: time, in: surroundings.inParent(of: parentSize))
  }

  /// What the layer's own animations and its parent do to it.
  func activity(at time: Double, in parent: Parent) -> Activity {
    let inherited = parent.activity
    let isAnimating = inherited.isAnimating || animations.seconds(around: time) > 0
    // All that a parent passes on as a change of style is a change of its size, which this layer's size may follow.
    let mayBeResized = !inherited.hasStillStyle
    return Activity(
      movingSeconds: max(inherited.movingSeconds, moves.seconds(around: time)), isAnimating: isAnimating,
      isChanging: isAnimating, hasStillOutline: !mayBeResized && !isReshaped,
      hasStillStyle: !mayBeResized && !isRestyled,
      isStill: inherited.isStill && !isAnimated)
  }

  /// The value of a key that is one number and 0 by default. It costs nothing for a layer that never sets it.
  func number(_ slot: Slot, at time: Double) -> Double { uses(slot) ? value(of: slot, at: time).x : 0 }

  /// Whether the job sets or animates a key.
  func uses(_ slot: Slot) -> Bool { tracks[slot.index].isUsed }

  /// The chain from the layer's centre to its parent, up to the place where a transition acts. With it comes
  /// the z axis from before the layer's own turns.
  func chain(at time: Double, in parent: Parent, scaledSize: SIMD2<Double>) -> (matrix: Matrix4, depthAxis: Vector) {
    func current(_ slot: Slot) -> Vector { value(of: slot, at: time, in: parent.size) }
    var matrix = parent.matrix
    if let corners {
      // The layer lies as it would in a parent of its own size, and that parent is what the corners pin.
      let size = current(.size).lowHalf
      matrix = matrix * corners.matrix(at: time, size: size, in: parent.size) * .translation(anchor * size)
    } else {
      matrix = matrix * .translation(current(.position).lowHalf)
    }
    if let distance = viewerDistance(in: parent), distance > 0 { matrix = matrix * .perspective(distance) }
    if let transform { matrix = matrix * transform }
    let shift = translation(at: time, in: parent.size)
    matrix = matrix * .translation([shift.x, shift.y], z: shift.z)
    let depthAxis = matrix.z
    matrix = matrix * .rotationAboutZ(degrees: current(.rotateZ).x)
    matrix = matrix * .rotation(about: .x, degrees: current(.rotateX).x)
    matrix = matrix * .rotation(about: .y, degrees: current(.rotateY).x)
    return (matrix * .translation((0.5 - anchor) * scaledSize), depthAxis)
  }

  /// `translate` in points.
  func translation(at time: Double, in parentSize: SIMD2<Double>) -> SIMD3<Double> {
    let shift = value(of: .translate, at: time)
    return SIMD3(relativeShift?.value(at: time).lengths(in: parentSize) ?? shift.lowHalf, shift.z)
  }

  /// What `perspective` comes to.
  func viewerDistance(in parent: Parent) -> Double? {
    switch perspective {
    case .distance(let distance): return distance
    case .flat: return nil
    case .auto:
      if parent.hasViewer || transform?.hasPerspective == true { return nil }
      let size = tracks[Slot.size.index].restingValue(in: surroundings.inParent(of: parent.size)).lowHalf
      let distances = Self.autoViewerDistance
      return (surroundings.shareForBook == nil ? distances.usually : distances.ofBook) * size.max()
    }
  }
}
