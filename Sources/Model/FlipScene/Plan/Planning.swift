import FlipJSON

/// How the frames of an output with no path are shared out among files. A path says so itself, by its `%d`.
package enum FileLayout: Sendable {
  case oneFile, filePerFrame
}

extension Job {
  /// A plan for each output.
  ///
  /// `layouts` has one entry for each output, or one for all of them. With none, their formats decide.
  ///
  /// Without `recordings`, the plans have no sound, and may have too few frames: see `FrameList.awaitsLength`.
  package func plans(limits: Limits, layouts: [FileLayout] = [], recordings: Recordings? = nil) throws(Problem)
    -> [RenderPlan]
  {
    let count = writtenOutputs.count
    guard layouts.count <= 1 || layouts.count == count else {
      throw Problem(.invalidJob, "numbered has \(layouts.count) values for \(count) output(s)", pointer: "")
    }
    return try (0..<count).map { index throws(Problem) in
      let layout = layouts.count > 1 ? layouts[index] : layouts.first
      return try RenderPlan(self, output: index, limits: limits, fileLayout: layout, recordings: recordings)
    }
  }
}

extension RenderPlan {
  /// Plans one output. If it has no path, `fileLayout` overrules its format.
  package init(
    _ job: Job, output index: Int = 0, limits: Limits, fileLayout: FileLayout? = nil, recordings: Recordings? = nil
  ) throws(Problem) {
    let pointer = job.pointer(ofOutput: index)
    do {
      try self.init(
        alone: job.keeping(output: index), index: index, pointer: pointer, limits: limits, fileLayout: fileLayout,
        recordings: recordings)
    } catch {
      throw error.replacingAll { $0.map { $0.ofOutput(at: pointer) } }
    }
  }

  private init(
    alone job: Job, index: Int, pointer: String, limits: Limits, fileLayout: FileLayout?, recordings: Recordings?
  ) throws(Problem) {
    let output = job.output ?? Output()
    let sizePointer = output.pixelRatio == nil ? "/size" : "/output/pixelRatio"
    let size = try Self.frameSize(of: job, limits: limits, at: sizePointer)
    self.index = index
    self.pointer = pointer
    width = size.x
    height = size.y
    scale = job.scale
    fps = job.rate
    pattern = output.path.flatMap { try? PathPattern($0) }
    format = try Self.format(of: output)
    frames = try FrameList(job, output, limits: limits, recordings: recordings)
    isPartial = output.frames != nil
    let isOneFileByDefault = format.joinsByDefault || output.columns != nil || output.maxBytes != nil
    let isNumbered = pattern?.isNumbered ?? fileLayout.map { $0 == .filePerFrame } ?? !isOneFileByDefault
    layout = try Self.layout(of: output, in: format, isNumbered: isNumbered, frameCount: frames.count)
    matte = try Self.matte(output.matte, for: format)
    quality = output.quality ?? format.defaultQuality
    lossy = output.lossy
    effort = output.effort ?? .balanced
    maxBytes = output.maxBytes
    plays = output.plays ?? (output.loop ? nil : 1)
    let isPlayed = layout == .animation || layout == .video
    let adjustment = try isPlayed ? format.playback?.fit(&frames, to: format) : nil
    let found = (adjustment.map { [$0] } ?? []) + idleKeys(of: output)
    warnings = found.map { $0.moved(to: pointerOfWarnings) }
    try checkBudget()
    try checkEncodedSize(limits)
    if let recordings, !recordings.isEmpty { sound = try Soundtrack(of: job, for: self, recordings: recordings) }
  }

  private static func frameSize(of job: Job, limits: Limits, at pointer: String) throws(Problem) -> SIMD2<Int> {
    let pixels = (job.size * job.scale).rounded(.toNearestOrAwayFromZero)
    let described = "the frame is \(JSON.format(pixels.x))×\(JSON.format(pixels.y)) pixels"
    // Half a pixel rounds up to one.
    let least = 0.5 / job.size.min()
    let most = min(limits[.frameSide] / job.size.max(), (limits[.framePixels] / (job.size.x * job.size.y)).squareRoot())
    let causes = [Diagnostic.Cause("pixelRatio", least: least, most: most), .init("size")]
    guard pixels.min() >= 1 else {
      throw Problem(.invalidJob, described, remedy: "it needs at least 1×1", pointer: pointer).caused(by: causes)
    }
    for (amount, limit) in [(pixels.max(), Limits.Name.frameSide), (pixels.x * pixels.y, .framePixels)] {
      guard amount <= limits[limit] else {
        throw Problem(.limitExceeded, limits.complaint(described, past: limit), pointer: pointer).caused(by: causes)
      }
    }
    return SIMD2<Int>(pixels)
  }

  private static func format(of output: Output) throws(Problem) -> FileFormat {
    if let format = output.namedFormat { return format }
    guard output.path != nil else { return .ppm }
    let endings = FileFormat.all.map { "." + $0.fileExtension }.joined(separator: ", ")
    throw Problem(
      .invalidJob, "the path's extension names no format", remedy: "end it in \(endings), or give a format",
      pointer: "/output")
  }

  private static func layout(of output: Output, in format: FileFormat, isNumbered: Bool, frameCount: Int)
    throws(Problem) -> Layout
  {
    if let columns = output.columns {
      guard format.keys.contains(.columns) else {
        let formats = FileFormat.list { $0.keys.contains(.columns) }
        throw Problem(.invalidJob, "a sheet is \(formats), not \(format.name)", pointer: "/output/columns")
          .caused(by: .ofFormat)
      }
      if isNumbered {
        throw Problem(
          .invalidJob, "a sheet is one file", remedy: "take the %d out of its path", pointer: "/output/columns"
        )
        .caused(by: [.init("path")])
      }
      return .sheet(SheetLayout(columns: columns, gap: output.gap ?? 0, hasLabels: output.labels))
    }
    switch format.joining {
    case .video where isNumbered:
      throw Problem(.invalidJob, "a video is one file", remedy: "take the %d out of its path", pointer: "/output")
    case .video: return .video
    case _ where isNumbered: return .separate
    case .stream: return .stream
    case .pieces: return frameCount > 1 || format.joinsByDefault ? .animation : .single
    case .never where frameCount == 1: return .single
    case .never:
      let ways =
        "put %04d in the path, pick one frame with \"times\", make a sheet with \"columns\", or use gif or webp"
      throw Problem(
        .invalidJob, "one \(format.name) file cannot hold \(frameCount) frames", remedy: ways, pointer: "/output"
      )
      .caused(by: .ofFormat + .ofFrameCount)
    }
  }

  /// The colour that shows through transparency. Nil when the frames keep their alpha.
  private static func matte(_ matte: Output.Matte?, for format: FileFormat) throws(Problem) -> Color? {
    if format.alpha == .always { return nil }
    switch matte {
    case nil: return .white
    case .color(let color) where color.alpha == 1: return color
    case .transparent where format.alpha == .onRequest, .color(.transparent) where format.alpha == .onRequest:
      return nil
    default:
      let others = "for transparency, use \(FileFormat.list { $0.alpha != .never })"
      throw Problem(
        .invalidJob, "the matte of a \(format.name) must be an opaque colour", remedy: others, pointer: "/output/matte"
      )
      .caused(by: .ofFormat)
    }
  }

  /// Keys that do nothing here are no mistake, since `-o` can give a job another format than it was written for.
  private func idleKeys(of output: Output) -> [Diagnostic] {
    var warnings: [Diagnostic] = []
    func warn(of key: String, needs: String) {
      warnings.append(.warning(.idleKey, "\"\(key)\" does nothing here", remedy: "it is for \(needs)"))
    }
    if output.lossy != nil, !format.keys.contains(.lossy) { warn(of: "lossy", needs: "a gif") }
    if output.plays != nil, layout != .animation { warn(of: "plays", needs: "an animated gif, webp or png") }
    if output.columns == nil {
      let sheet = "a sheet, which \"columns\" makes"
      if let gap = output.gap, gap > 0 { warn(of: "gap", needs: sheet) }
      if output.labels { warn(of: "labels", needs: sheet) }
    }
    return warnings
  }

  private func checkBudget() throws(Problem) {
    guard maxBytes != nil, layout == .separate || !format.takesBudget else { return }
    let formats = FileFormat.list(where: \.takesBudget)
    let remedy = layout == .separate ? "not for a file a frame" : "not for \(format.name)"
    throw Problem(.invalidJob, "\"maxBytes\" is for one \(formats) file, \(remedy)", pointer: "/output/maxBytes")
      .caused(by: .ofFormat)
  }

  private func checkEncodedSize(_ limits: Limits) throws(Problem) {
    let described = "the \(layout == .animation ? "frame" : "image") is \(imageSize.x)×\(imageSize.y) pixels"
    if case .sheet = layout, Double(imageSize.x) * Double(imageSize.y) > limits[.framePixels] {
      throw Problem(.limitExceeded, limits.complaint(described, past: .framePixels), pointer: "/output/columns")
        .caused(by: .ofFrameSize + .ofFrameCount)
    }
    guard imageSize.max() <= format.longestSide else {
      let limit = "a side of a \(format.name) is at most \(format.longestSide)"
      throw Problem(.invalidJob, "\(described), but \(limit)", pointer: "/output")
        .caused(by: .ofFormat + .ofFrameSize)
    }
  }
}
