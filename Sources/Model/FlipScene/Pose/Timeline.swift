/// A job made ready to be posed at any time. It does no input or output.
package struct Timeline: Sendable {
  /// What every layer and face needs to know while its tracks are made.
  struct Setting {
    /// An image's or a clip's place in the job's `assets`, and its upright size in pixels.
    struct Image {
      let asset: Int
      let size: SIMD2<Double>
      /// Set for a clip.
      var playhead: Playhead?
    }

    private let images: [Asset: Image]
    let recordings: Recordings
    var measurer: (any TextMeasurer)?
    /// The JSON pointer of the layer or the face. It is nil unless the timeline is for an `Inspector`.
    var pointer: String?
    private let tolerance: Double
    /// The time from which `start` counts.
    private(set) var offset = 0.0
    /// The most by which the layers around enlarge what is in them.
    private(set) var enlargement = 1.0

    init(_ job: Job, imageSizes: [SIMD2<Double>], recordings: Recordings = [:]) {
      var images: [Asset: Image] = [:]
      for (index, (use, size)) in zip(job.assets, imageSizes).enumerated() {
        images[use.asset] = Image(asset: index, size: size)
      }
      self.images = images
      self.recordings = recordings
      tolerance = Seconds.slack / job.rate
    }

    func image(of face: Face) -> Image? {
      guard let video = face.video else { return face.imageAsset.flatMap(image) }
      let asset = Asset(.video, video.path)
      var clip = images[asset]
      clip?.playhead = Playhead(video, offset: offset, seconds: recordings[asset]?.seconds ?? 0)
      return clip
    }

    func image(_ asset: Asset) -> Image? { images[asset] }

    func layout(of book: Book) -> BookLayout { BookLayout(book, recordings: recordings) }

    /// The setting of a layer's faces.
    func inside(_ layer: Layer) -> Setting {
      var largest = max(abs(layer.scale?.x ?? 1), abs(layer.scale?.y ?? 1))
      for animation in layer.front.animations where animation.sets({ $0.scale != nil }) {
        for scale in animation.allValues.compactMap(\.scale) { largest = max(largest, abs(scale.x), abs(scale.y)) }
      }
      return enlarged(by: largest)
    }

    /// The setting of what these steps of a pointer lead to.
    func at(_ steps: @autoclosure () -> String) -> Setting {
      var inner = self
      inner.pointer = pointer.map { $0 + steps() }
      return inner
    }

    func enlarged(by factor: Double) -> Setting {
      var inner = self
      inner.enlargement *= factor
      return inner
    }

    /// The setting of a transition's incoming face, whose animations count from the transition's start.
    func inside(_ transition: Clock) -> Setting {
      var inner = self
      inner.offset = transition.start
      return inner
    }

    /// The animations with their clocks, in the order in which they start.
    func schedule(_ animations: [Animation]) -> [ScheduledAnimation] {
      let scheduled = animations.clocks(offset: offset, tolerance: tolerance).enumerated().map { index, clock in
        ScheduledAnimation(index: index, animation: animations[index], clock: clock)
      }
      return scheduled.sorted { $0.clock.start < $1.clock.start }
    }
  }

  private let canvas: Parent
  private let pixelRatio: Double
  private let background: SIMD4<Double>
  private let layers: [LayerTimeline]

  /// `imageSizes` has an upright size in pixels for each of the job's `assets`.
  package init(
    _ job: Job, imageSizes: [SIMD2<Double>], recordings: Recordings = [:], measurer: (any TextMeasurer)? = nil,
    isInspected: Bool = false
  ) {
    var setting = Setting(job, imageSizes: imageSizes, recordings: recordings)
    setting.measurer = measurer
    setting.pointer = isInspected ? "" : nil
    let canvas = Parent(size: job.size, viewerDistance: job.sublayerPerspective, anchor: [0.5, 0.5])
    self.canvas = canvas
    pixelRatio = job.scale
    background = job.background?.premultiplied ?? .zero
    layers = [LayerTimeline](job.layers, in: job.grid, setting) { _ in canvas }
  }

  /// The frame at a time in seconds, which may lie before or after all animations.
  package func pose(at time: Double) -> PosedFrame {
    PosedFrame(pixelRatio: pixelRatio, background: background, nodes: layers.pose(at: time, in: canvas))
  }
}

/// What a layer takes from its parent at one moment.
struct Parent {
  var size: SIMD2<Double>
  /// Acts after the layer's own chain.
  var matrix = Matrix4.identity
  /// Whether the parent supplies the viewer, so that `auto` perspective is off.
  var hasViewer = false
  /// What a `preserve3D` parent multiplies opacity by.
  var opacity = 1.0
  /// What a sublayer has from its parent: the doings of a shared space, and the changes of a size.
  var activity = Activity()
  private let viewerDistance: Double?
  private let anchor: SIMD2<Double>

  init(size: SIMD2<Double>, viewerDistance: Double? = nil, anchor: SIMD2<Double> = .zero) {
    self.size = size
    self.viewerDistance = viewerDistance
    self.anchor = anchor
    guard let viewerDistance else { return }
    matrix = Matrix4.perspective(viewerDistance).about(anchor * size)
    hasViewer = true
  }

  /// A plane of another size with the same viewer.
  func resized(to size: SIMD2<Double>) -> Parent {
    var other = Parent(size: size, viewerDistance: viewerDistance, anchor: anchor)
    other.activity = activity
    return other
  }
}

extension [LayerTimeline] {
  /// The sublayers of a face or of the canvas. `parent` gives it as they see it at a time.
  init(_ layers: [Layer], in grid: Grid?, _ setting: Timeline.Setting, parent: (Double) -> Parent) {
    self = layers.indices.map { index in
      LayerTimeline(
        layers[index], in: GridCell(index, of: layers.count, in: grid), setting.at("/layers/\(index)"), parent: parent)
    }
  }

  /// The layers that show, in painting order.
  func pose(at time: Double, in parent: Parent) -> [PosedNode] {
    guard contains(where: \.usesZIndex) else { return compactMap { $0.pose(at: time, in: parent) } }
    let ordered = map { (layer: $0, zIndex: $0.zIndex(at: time)) }.sorted { $0.zIndex < $1.zIndex }
    return ordered.compactMap { $0.layer.pose(at: time, in: parent) }
  }
}

extension Job {
  /// When the last animation or reveal, or the last book that plays by itself, ends. That is at 0 when there is none.
  package func lastAnimationEnd(with recordings: Recordings = [:]) -> Seconds {
    var latest = 0.0
    func visit(_ layers: [Layer], offset: Double) {
      for layer in layers {
        visit(layer.front, offset: offset)
        if let back = layer.back { visit(back, offset: offset) }
        if let mask = layer.mask { visit([mask], offset: offset) }
        guard let book = layer.book else { continue }
        for page in book.shownFaces { visit(page, offset: offset) }
        guard layer.playsBook else { continue }
        let play = BookPlay(book, BookLayout(book, recordings: recordings))
        latest = Swift.max(latest, offset + play.seconds)
      }
    }
    func visit(_ face: Face, offset: Double) {
      visit(face.layers, offset: offset)
      if let reveal = face.text?.reveal, let text = face.countingText {
        latest = Swift.max(latest, reveal.times(for: text.atItsWidest ?? text, offset: offset).upperBound)
      }
      for (animation, clock) in zip(face.animations, face.animations.clocks(offset: offset)) {
        latest = Swift.max(latest, clock.endOfHold)
        if let incoming = animation.face { visit(incoming, offset: clock.start) }
      }
    }
    visit(layers, offset: 0)
    return Seconds(latest)
  }
}
