/// A text, and the sizes in which it has to fit.
package struct TextBox: Sendable {
  package let text: Text
  /// Of the face that holds the text.
  package let pointer: String
  /// The `id` of the face's layer, or of the nearest layer around it that has one.
  package let layerID: String?
  /// One size, unless that is animated. None is empty.
  package let sizes: [SIMD2<Double>]
  /// Whether the face's size is animated, by its own layer or by one around it, even at times that no output shows.
  package let isResized: Bool
}

extension Job {
  /// Every text with its box. `shown` spans the times of the outputs' frames, and the rest is as for a `Timeline`.
  ///
  /// No frame is posed, so the cost follows the job and not its length. An animated size is looked at where its
  /// animations and keyframes start and end, while the face is at rest and in view.
  package func textBoxes(imageSizes: [SIMD2<Double>], recordings: Recordings = [:], shown: ClosedRange<Double>)
    -> [TextBox]
  {
    finder(imageSizes: imageSizes, recordings: recordings, shown: shown).boxes
  }

  /// Refuses the `corners` that mix points and percentages, and cross in a parent of the size that they get.
  package func checkCorners(imageSizes: [SIMD2<Double>], recordings: Recordings) throws(Problem) {
    var hasMixedCorners = false
    forEachFace(
      { _, _ in },
      andLayer: { layer, _ in
        hasMixedCorners = hasMixedCorners || layer.allCorners.contains(where: \.mixesUnits)
      })
    guard hasMixedCorners else { return }
    let crossed = finder(imageSizes: imageSizes, recordings: recordings, shown: 0...0).layersWithCrossedCorners
    try Problem.check(
      crossed.prefix(Field.mostMistakes).map { pointer in
        let message = "in this parent, the corners cross, cave in or lie on a line"
        return Diagnostic(.invalidJob, message, remedy: Corners.remedyForShape, pointer: pointer)
      })
  }

  private func finder(imageSizes: [SIMD2<Double>], recordings: Recordings, shown: ClosedRange<Double>) -> TextBoxFinder
  {
    var finder = TextBoxFinder()
    let times = [shown.lowerBound, shown.upperBound]
    let canvas = TextBoxFinder.Holder(pointer: "", id: nil, times: times, extremes: []) { _ in size }
    finder.visit(layers, grid: grid, in: canvas, Timeline.Setting(self, imageSizes: imageSizes, recordings: recordings))
    return finder
  }

  /// Gives the faces at these pointers their text as it is set in a face whose size is animated.
  package mutating func markResized(faces pointers: [String]) {
    guard !pointers.isEmpty else { return }
    let resized = Set(pointers)
    changeFaces { face, place in if resized.contains(place.pointer) { face.text = face.text?.inResizedFace } }
  }
}

private struct TextBoxFinder {
  /// A face or the canvas, as its sublayers see it.
  struct Holder {
    let pointer: String
    let id: String?
    /// In order: when it starts and ends to show, and when it is tightest in between. There is at least one.
    let times: [Double]
    /// When each side is shortest and longest, whether or not it shows then. Empty if its size never changes.
    let extremes: [Double]
    let size: (Double) -> SIMD2<Double>
  }

  /// One of a layer's faces.
  private struct Side {
    let face: Face
    let pointer: String
    let setting: Timeline.Setting
    /// When it comes to be the layer's. Nil for a face that the layer starts with.
    var arrival: Double?
    /// The times at which it is at rest and in view.
    var times: [Double] = []
  }

  /// In points. Sizes that differ by less do so only by rounding.
  private static let leastResizing = 1e-6

  private(set) var boxes: [TextBox] = []
  private(set) var layersWithCrossedCorners: [String] = []

  mutating func visit(_ layers: [Layer], grid: Grid?, in parent: Holder, _ setting: Timeline.Setting) {
    for (index, layer) in layers.enumerated() {
      if layer.allCorners.contains(where: { $0.mixesUnits && !$0.areConvex(in: parent.size(parent.times[0])) }) {
        layersWithCrossedCorners.append("\(parent.pointer)/layers/\(index)" + (layer.corners == nil ? "" : "/corners"))
      }
      guard layer.mayHoldText else { continue }
      let cell = GridCell(index, of: layers.count, in: grid)
      visit(layer, at: "\(parent.pointer)/layers/\(index)", cell: cell, in: parent, setting)
    }
  }

  private mutating func visit(
    _ layer: Layer, at pointer: String, cell: GridCell?, in parent: Holder, _ setting: Timeline.Setting
  ) {
    let schedule = setting.schedule(layer.front.animations)
    let motion = Motion(layer, in: cell, schedule, setting, parentSize: parent.size)
    let size = { (time: Double) in motion.value(of: .size, at: time, in: parent.size(time)).lowHalf }
    let shown = parent.times[0]...parent.times[parent.times.count - 1]
    let turningPoints = (parent.times + schedule.flatMap(Self.turningPoints)).filter(shown.contains).sorted()
    let extremes = Self.extremes(among: parent.extremes + schedule.flatMap(Self.tellingTimes), size)

    for side in Self.sides(of: layer, at: pointer, motion, schedule, setting, turningPoints: turningPoints) {
      // A face that no frame shows is held to the size that it would have.
      let times = side.times.isEmpty ? [side.arrival ?? parent.times[0]] : side.times
      let holder = Holder(
        pointer: side.pointer, id: layer.id ?? parent.id, times: Self.tightest(times, size), extremes: extremes,
        size: size)
      visit(side.face, as: holder, side.setting)
    }
    if let book = layer.book, case .faces(let faces) = book.pages {
      let layout = setting.layout(of: book)
      let times = Self.tightest(turningPoints, size)
      for page in layout.pages {
        let index = page.index + book.shownRange.lowerBound - 1
        let holder = Holder(
          pointer: "\(pointer)/book/pages/\(index)", id: layer.id ?? parent.id, times: times, extremes: extremes
        ) { layout.size(of: page, inSpread: size($0)) }
        visit(faces[index], as: holder, setting)
      }
    }
    if let mask = layer.mask, mask.mayHoldText {
      let holder = Holder(
        pointer: pointer, id: layer.id ?? parent.id, times: Self.tightest(turningPoints, size), extremes: extremes,
        size: size)
      visit(mask, at: pointer + "/mask", cell: nil, in: holder, setting)
    }
  }

  private mutating func visit(_ face: Face, as holder: Holder, _ setting: Timeline.Setting) {
    if let text = face.countingText.map({ $0.atItsWidest ?? $0 }) {
      var sizes: [SIMD2<Double>] = []
      for box in holder.times.map(holder.size) where box.min() > 0 && !sizes.contains(box) { sizes.append(box) }
      let isResized = !holder.extremes.isEmpty
      boxes.append(
        TextBox(
          text: isResized ? text.inResizedFace : text, pointer: holder.pointer, layerID: holder.id, sizes: sizes,
          isResized: isResized))
    }
    visit(
      face.layers, grid: face.grid, in: face.hasView ? Self.content(of: face, in: holder, setting) : holder, setting)
  }

  /// What the sublayers of a face with a view are laid out in.
  private static func content(of face: Face, in holder: Holder, _ setting: Timeline.Setting) -> Holder {
    let schedule = setting.schedule(face.animations)
    let image = ImageTimeline(face, schedule, setting)
    let size = { (time: Double) in image.contentSize(at: time, in: holder.size(time)) }
    let extremes = extremes(among: holder.extremes + schedule.flatMap(tellingTimes), size)
    return Holder(pointer: holder.pointer, id: holder.id, times: holder.times, extremes: extremes, size: size)
  }

  /// The times between which an animation moves one way.
  private static func turningPoints(of scheduled: ScheduledAnimation) -> [Double] {
    let clock = scheduled.clock
    let keyframeTimes = scheduled.animation.keyframes.map { clock.start + $0.at * clock.duration }
    return [clock.start, clock.start + clock.duration, clock.end] + keyframeTimes
  }

  /// Times at which any change that an animation makes shows, also one that takes no time or is dragged and let go.
  private static func tellingTimes(of scheduled: ScheduledAnimation) -> [Double] {
    let start = scheduled.clock.start
    let dragged = scheduled.animation.drag?.samples.map { start + $0.x } ?? []
    return [start - 1] + turningPoints(of: scheduled) + dragged
  }

  /// Those of some times at which each side is shortest and longest. Empty if the size is the same at all of them.
  private static func extremes(among times: [Double], _ size: (Double) -> SIMD2<Double>) -> [Double] {
    let sizes = times.map { (time: $0, size: size($0)) }
    return [0, 1].flatMap { axis -> [Double] in
      guard let least = sizes.min(by: { $0.size[axis] < $1.size[axis] }),
        let most = sizes.max(by: { $0.size[axis] < $1.size[axis] }), most.size[axis] - least.size[axis] > leastResizing
      else { return [] }
      return [least.time, most.time]
    }
  }

  /// Follows a layer's transitions, and gives each turning point to the face that is in view then.
  private static func sides(
    of layer: Layer, at pointer: String, _ motion: Motion, _ schedule: [ScheduledAnimation],
    _ setting: Timeline.Setting, turningPoints: [Double]
  ) -> [Side] {
    var sides: [Side] = []
    func add(_ face: Face, at pointer: String, _ setting: Timeline.Setting) -> Int {
      sides.append(Side(face: face, pointer: pointer, setting: setting))
      return sides.count - 1
    }
    // The layer's present faces, as indices into `sides`.
    var current = Sides(front: add(layer.front, at: pointer, setting))
    current.back = layer.back.map { add($0, at: pointer + "/back", setting) }

    var pending = turningPoints[...]
    func rest(until end: Double) {
      while let time = pending.first, time <= end {
        pending.removeFirst()
        guard motion.value(of: .opacity, at: time).x > 0 else { continue }
        let inView = motion.isTurnedOver(at: time) ? current.back ?? current.front : current.front
        sides[inView].times.append(time)
      }
    }
    for change in schedule where change.animation.transition != nil {
      let clock = change.clock
      rest(until: clock.start)
      pending = pending.drop { $0 < clock.end }
      let incoming = change.animation.face.map { face in
        add(face, at: "\(pointer)/animations/\(change.index)/face", setting.inside(clock))
      }
      let arriving = incoming ?? (clock.completes ? current.back : nil)
      if let arriving, sides[arriving].arrival == nil { sides[arriving].arrival = clock.end }
      if clock.completes { current = current.changed(by: incoming) }
    }
    rest(until: .infinity)
    return sides
  }

  /// The first and the last of some times in order, and those at which the size is narrowest, lowest and smallest.
  private static func tightest(_ times: [Double], _ size: (Double) -> SIMD2<Double>) -> [Double] {
    guard times.count > 2 else { return times }
    let sizes = times.map { (time: $0, size: size($0)) }.filter { $0.size.min() > 0 }
    let measures: [(SIMD2<Double>) -> Double] = [{ $0.x }, { $0.y }, { $0.x * $0.y }]
    let extremes = measures.compactMap { measure in sizes.min { measure($0.size) < measure($1.size) }?.time }
    return Set(extremes + [times[0], times[times.count - 1]]).sorted()
  }
}

extension Layer {
  fileprivate var mayHoldText: Bool {
    front.text != nil || !front.layers.isEmpty || back != nil || mask != nil || book != nil
      || front.animations.contains { $0.face != nil }
  }
}

extension Motion {
  /// Whether the layer's own turns show its reverse side to a viewer straight ahead.
  fileprivate func isTurnedOver(at time: Double) -> Bool {
    func cosine(_ turn: Slot) -> Double { sineAndCosine(degrees: value(of: turn, at: time).x).cosine }
    return cosine(.rotateX) * cosine(.rotateY) < 0
  }
}
