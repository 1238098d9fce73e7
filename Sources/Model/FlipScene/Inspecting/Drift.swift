extension Job {
  /// Whether these frames mostly show pictures that glide or zoom slowly, as a slideshow's do. Each frame then follows
  /// from its neighbours by one smooth movement, and a video's encoder has little to search for.
  ///
  /// It is judged from a sample of the poses, with no pixels. `imageSizes` is as for a `Timeline`.
  package func drifts(in frames: FrameList, imageSizes: [SIMD2<Double>]) -> Bool {
    let kinds = Set(assets.map(\.asset.kind))
    // What moves inside a clip is not known beforehand, and a leaf that turns is no drift.
    guard kinds.contains(.image), !kinds.contains(.video), !hasBooks, frames.count >= Drift.leastFrames else {
      return false
    }
    let timeline = Timeline(self, imageSizes: imageSizes)
    var misses = 0
    for index in Drift.sample(among: frames.count - 1) {
      let before = timeline.pose(at: frames.time(of: index))
      let after = timeline.pose(at: frames.time(of: index + 1))
      if !Drift.leads(from: before, to: after, on: size) { misses += 1 }
      if misses > Drift.mostMisses { return false }
    }
    return true
  }
}

/// Tells a drift from other movement.
private enum Drift {
  /// What happens at one point of the canvas between two frames.
  enum Movement {
    case drift
    /// Nothing there has fine detail, so any encoder does well.
    case smooth
    /// A sharp picture stands still, or something moves fast.
    case other
  }

  /// A shorter video is mostly its first frame.
  static let leastFrames = 24
  /// A third of the samples may be something else, such as the transitions between slides.
  static let mostMisses = 11
  private static let sampleCount = 36
  /// So many points along each side of the canvas are looked at.
  private static let gridSide = 12
  /// In shares of the canvas's longer side, for one frame. At 1080p that is from a fiftieth of a pixel to 12 pixels.
  private static let speeds = 1e-5...0.00625
  /// In the same unit. Faster text, such as credits, is sharp detail that moves against the picture under it.
  private static let textSpeed = 0.001
  /// A phone's upright photo covers a little more than this of a wide frame.
  private static let leastDriftingShare = 0.25
  /// Enough for a logo.
  private static let mostOtherShare = 0.1
  /// Steps of this length never fall into time with a show's slides.
  private static let goldenSection = (5.0.squareRoot() - 1) / 2

  static func sample(among count: Int) -> [Int] {
    (0..<sampleCount).map { step in
      let share = (Double(step) * goldenSection).truncatingRemainder(dividingBy: 1)
      return Int(share * Double(count))
    }
  }

  static func leads(from before: PosedFrame, to after: PosedFrame, on canvas: SIMD2<Double>) -> Bool {
    let earlier = PaintedArea.all(of: before)
    let later = PaintedArea.all(of: after)
    // A face that comes or goes, as at either end of a dissolve, leaves nothing to pair the others by.
    guard earlier.count == later.count else { return false }
    // Text that rests or glides hides too little to count.
    let areas = zip(earlier, later).filter { $0.kind != .text || $0.distance(to: $1) / canvas.max() > textSpeed }
    let movements = points(on: canvas).map { point in
      guard let (area, next) = areas.last(where: { $0.0.covers(point) }) else { return Movement.smooth }
      return movement(of: area, speed: area.distance(to: next) / canvas.max())
    }
    func share(of kind: Movement) -> Double { Double(movements.count { $0 == kind }) / Double(movements.count) }
    return share(of: .drift) >= leastDriftingShare && share(of: .other) <= mostOtherShare
  }

  private static func movement(of area: PaintedArea, speed: Double) -> Movement {
    switch area.kind {
    case .picture: speeds.contains(speed) ? .drift : .other
    case .smooth: speed <= speeds.upperBound ? .smooth : .other
    case .text, .transition: .other
    }
  }

  private static func points(on canvas: SIMD2<Double>) -> [SIMD2<Double>] {
    (0..<gridSide * gridSide).map { index in
      let cell = SIMD2(Double(index % gridSide), Double(index / gridSide))
      return (cell + 0.5) / Double(gridSide) * canvas
    }
  }
}
