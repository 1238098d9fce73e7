import FlipEngine
import FlipJSON
import FlipScene

extension Job {
  /// Whether it is the same job again as a worker reads it, and as a job file.
  func readsBack() throws -> Bool {
    let inWorker = try Job(Job.document(json.bytes, limits: Limits()), limits: Limits())
    return try inWorker == self && Job(parsing: fileJSON.bytes) == self
  }
}

/// Does with a job all that flipd does short of drawing it.
extension Campaign {
  private static let imageSizes: [SIMD2<Double>] = [[1, 1], [800, 400], [1, 10_000_000], [16_384, 16_384]]

  /// Returns whether the job is valid, and so was posed.
  func exercise(_ document: JSON, limits: Limits = Limits()) throws -> Bool {
    guard let job = try? Job(document, limits: limits) else { return false }
    return try exercise(job, limits: limits)
  }

  func exercise(_ job: Job, limits: Limits) throws -> Bool {
    guard let plans = try? job.plans(limits: limits, layouts: dice.pick([[], [], [.filePerFrame], [.oneFile]])) else {
      return false
    }
    for plan in plans { try check(plan, limits: limits) }
    let plan = dice.pick(plans)
    if let budget = plan.maxBytes { try search(plan, within: budget, limits: limits) }
    let timeline = Timeline(
      job.keeping(output: plan.index), imageSizes: job.assets.map { _ in dice.pick(Self.imageSizes) },
      recordings: pages(of: job))
    let last = plan.frames.count - 1
    let times = [0, dice.roll(0...last), last].map(plan.frames.time(of:))
    try promise(times.allSatisfy { $0.isFinite && $0 >= 0 }, "frames have times, not \(times)")
    // The frame routes take any time up to the largest number.
    for time in times + [abs(dice.pick(Extremes.ends))] {
      let frame = timeline.pose(at: time)
      try promise(frame.nodes.count <= job.layers.count, "a layer is posed once at most")
      for case .layer(let layer) in frame.nodes {
        try promise(layer.opacity > 0 && layer.opacity <= 1, "an opacity is in 0…1, not \(layer.opacity)")
      }
      try checkLooks(in: frame.nodes)
    }
    return true
  }

  /// What a worker might find in the files of a job's books: a few pages of any shapes.
  private func pages(of job: Job) -> Recordings {
    guard job.hasBooks else { return [:] }
    var recordings: Recordings = [:]
    for (asset, _) in job.assets where asset.kind == .image {
      let asked = asset.pages ?? 1...1
      let count = asked.lowerBound + dice.roll(0...12)
      let sizes = asked.clamped(to: 1...count).map { _ in dice.pick(Self.imageSizes) }
      recordings[asset] = Recording(pageSizes: sizes, of: count)
    }
    return recordings
  }

  /// Whatever an easing overshoots, the renderer gets values that it can draw.
  private func checkLooks(in nodes: [PosedNode]) throws {
    for node in nodes {
      switch node {
      case .layer(let layer): try checkLooks(of: layer)
      case .space(let layers): for layer in layers { try checkLooks(of: layer) }
      }
    }
  }

  private func checkLooks(of layer: PosedLayer) throws {
    let radii = 0...LayerFilter.largestBlur
    if let border = layer.border { try promise(border.width >= 0, "a border has a width") }
    if let shadow = layer.shadow, shadow.isTraced { try promise(radii.contains(shadow.radius), "a shadow is clamped") }
    if let looks = layer.looks {
      try promise([looks.backdropBlur, looks.filter?.blur ?? 0].allSatisfy(radii.contains), "a blur is clamped")
      try promise(looks.thickness >= 0 && (0...1).contains(looks.gloss), "thickness and gloss are clamped")
      try checkLooks(in: looks.mask ?? [])
    }
    if let bend = layer.bend {
      try promise((0...1).contains(bend.shade) && !bend.sides.isEmpty, "a bent layer has a side, and a clamped shade")
    }
    switch layer.content {
    case .face(let face): try checkLooks(of: face)
    case .change(let change): for face in [change.from, change.to] { try checkLooks(of: face) }
    }
  }

  private func checkLooks(of face: PosedFace) throws {
    try checkLooks(in: face.sublayers)
    guard let gradient = face.gradient else { return }
    let locations = gradient.locations
    try promise(locations.count >= 2 && locations.count == gradient.colors.count, "each colour has a location")
    try promise(locations == locations.sorted() && locations.allSatisfy((0...1).contains), "locations rise in 0…1")
    try promise(gradient.colors.allSatisfy { $0.min() >= 0 && $0.max() <= min($0.w, 1) }, "colours are premultiplied")
  }

  /// Whatever sizes the attempts have, the search ends, and each attempt can be drawn.
  private func search(_ plan: RenderPlan, within budget: Int, limits: Limits) throws {
    var search = BudgetSearch(plan, budget: budget)
    var attempts = 0
    while let reduction = search.next(after: dice.pick([0, 1, budget / 2, budget + 1, budget * 1000, 1 << 50])) {
      attempts += 1
      try promise(attempts < 20, "the search for a budget ends")
      try check(plan.reduced(to: reduction), limits: limits)
    }
  }

  private func check(_ plan: RenderPlan, limits: Limits) throws {
    let frames = plan.frames
    try promise(frames.count >= 1 && frames.count <= limits.count(.frames), "\(frames.count) frames are within limits")
    try promise(frames.rate.isFinite && frames.rate > 0, "frames play at a rate, not at \(frames.rate)")
    try promise(plan.frameBytes * frames.count > 0 && plan.rawBytes ?? 1 > 0, "the output has a size")
    for playback in [Playback.gif, .webp] {
      try promise(playback.ticks(ofFrame: frames.count - 1, in: frames) >= 0, "no frame ends before it starts")
    }
    if let pattern = plan.pattern, pattern.isNumbered {
      let number = frames.firstNumber + plan.fileCount - 1
      try promise(pattern.number(in: pattern.path(number: number)) == number, "a file's name gives its number")
    }
  }
}
