import FlipJSON

extension Job {
  /// A plan for each output.
  ///
  /// `numbered` says of each output with no path whether it makes one file a frame. One value holds for all outputs,
  /// and none leaves it to their formats.
  ///
  /// Without `recordings`, the plans have no sound, and may have too few frames: see `FrameList.awaitsClips`.
  package func plans(limits: Limits, numbered: [Bool] = [], recordings: Recordings? = nil) throws(JobError)
    -> [RenderPlan]
  {
    guard numbered.count <= 1 || numbered.count == allOutputs.count else {
      throw JobError(.invalid, "numbered has \(numbered.count) values for \(allOutputs.count) output(s)", at: "")
    }
    return try allOutputs.indices.map { index throws(JobError) in
      let isNumbered = numbered.count > 1 ? numbered[index] : numbered.first
      return try RenderPlan(self, output: index, limits: limits, numbered: isNumbered, recordings: recordings)
    }
  }
}

extension RenderPlan {
  /// Plans one output. If it has no path, `numbered` overrules its format on whether it makes one file a frame.
  package init(_ job: Job, output index: Int = 0, limits: Limits, numbered: Bool? = nil, recordings: Recordings? = nil)
    throws(JobError)
  {
    let pointer = job.outputs.isEmpty ? "/output" : "/outputs/\(index)"
    do {
      try self.init(
        alone: job.keeping(output: index), index: index, pointer: pointer, limits: limits, numbered: numbered,
        recordings: recordings)
    } catch {
      let relocated = error.mistakes.map { mistake in
        JobError.Mistake(mistake.kind, mistake.message, pointer: Self.relocate(mistake.pointer, to: pointer))
      }
      throw JobError(relocated)
    }
    if !job.outputs.isEmpty { warnings = warnings.map { "\(pointer): \($0)" } }
  }

  private init(alone job: Job, index: Int, pointer: String, limits: Limits, numbered: Bool?, recordings: Recordings?)
    throws(JobError)
  {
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
    format = try Self.format(named: output.formatName, orBy: pattern)
    frames = try FrameList(job, output, limits: limits, recordings: recordings)
    isPartial = output.frames != nil
    let isOneFileByDefault = format.joinsByDefault || output.columns != nil || output.maxBytes != nil
    let isNumbered = pattern?.isNumbered ?? numbered ?? !isOneFileByDefault
    layout = try Self.layout(of: output, in: format, isNumbered: isNumbered, frameCount: frames.count)
    matte = try Self.matte(output.matte, for: format)
    quality = output.quality ?? format.defaultQuality
    lossy = output.lossy
    effort = output.effort ?? .balanced
    maxBytes = output.maxBytes
    plays = output.plays ?? (output.loop ? nil : 1)
    if layout == .animation || layout == .video { warnings += try format.playback?.fit(&frames, to: format) ?? [] }
    warnings += idleKeys(of: output)
    try checkBudget()
    try checkEncodedSize(limits)
    if let recordings, !recordings.isEmpty { sound = try Soundtrack(of: job, for: self, recordings: recordings) }
  }

  private static func frameSize(of job: Job, limits: Limits, at pointer: String) throws(JobError) -> SIMD2<Int> {
    let pixels = (job.size * job.scale).rounded(.toNearestOrAwayFromZero)
    let described = "the frame is \(JSON.format(pixels.x))×\(JSON.format(pixels.y)) pixels"
    guard pixels.min() >= 1 else { throw JobError(.invalid, described + "; it needs at least 1×1", at: pointer) }
    for (amount, limit) in [(pixels.max(), Limits.Name.frameSide), (pixels.x * pixels.y, .framePixels)] {
      guard amount <= limits[limit] else {
        throw JobError(.limit, limits.complaint(described, past: limit), at: pointer)
      }
    }
    return SIMD2<Int>(pixels)
  }

  private static func format(named name: String?, orBy pattern: PathPattern?) throws(JobError) -> FileFormat {
    if let format = (name ?? pattern?.fileExtension).flatMap(FileFormat.init(named:)) { return format }
    guard pattern != nil else { return .ppm }
    let endings = FileFormat.all.map { "." + $0.fileExtension }.joined(separator: ", ")
    throw JobError(
      .invalid, "the path's extension names no format; end it in \(endings), or give a format", at: "/output")
  }

  private static func layout(of output: Output, in format: FileFormat, isNumbered: Bool, frameCount: Int)
    throws(JobError) -> Layout
  {
    if let columns = output.columns {
      guard format.keys.contains(.columns) else {
        let formats = FileFormat.list { $0.keys.contains(.columns) }
        throw JobError(.invalid, "a sheet is \(formats), not \(format.name)", at: "/output/columns")
      }
      if isNumbered {
        throw JobError(.invalid, "a sheet is one file; take the %d out of its path", at: "/output/columns")
      }
      return .sheet(SheetLayout(columns: columns, gap: output.gap ?? 0, hasLabels: output.labels))
    }
    switch format.joining {
    case .video where isNumbered:
      throw JobError(.invalid, "a video is one file; take the %d out of its path", at: "/output")
    case .video: return .video
    case _ where isNumbered: return .separate
    case .stream: return .stream
    case .pieces: return frameCount > 1 || format.joinsByDefault ? .animation : .single
    case .never where frameCount == 1: return .single
    case .never:
      let ways =
        "put %04d in the path, pick one frame with \"times\", make a sheet with \"columns\", or use gif or webp"
      throw JobError(.invalid, "one \(format.name) file cannot hold \(frameCount) frames; \(ways)", at: "/output")
    }
  }

  /// The colour that shows through transparency. Nil when the frames keep their alpha.
  private static func matte(_ matte: Output.Matte?, for format: FileFormat) throws(JobError) -> Color? {
    if format.alpha == .always { return nil }
    switch matte {
    case nil: return .white
    case .color(let color) where color.alpha == 1: return color
    case .transparent where format.alpha == .onRequest, .color(.transparent) where format.alpha == .onRequest:
      return nil
    default:
      let others = "for transparency, use \(FileFormat.list { $0.alpha != .never })"
      throw JobError(.invalid, "the matte of a \(format.name) must be an opaque colour; \(others)", at: "/output/matte")
    }
  }

  /// Keys that do nothing here are no mistake, since `-o` can give a job another format than it was written for.
  private func idleKeys(of output: Output) -> [String] {
    var warnings: [String] = []
    func warn(of key: String, needs: String) { warnings.append("\"\(key)\" does nothing here; it is for \(needs)") }
    if output.lossy != nil, !format.keys.contains(.lossy) { warn(of: "lossy", needs: "a gif") }
    if output.plays != nil, layout != .animation { warn(of: "plays", needs: "an animated gif, webp or png") }
    if output.columns == nil {
      let sheet = "a sheet, which \"columns\" makes"
      if let gap = output.gap, gap > 0 { warn(of: "gap", needs: sheet) }
      if output.labels { warn(of: "labels", needs: sheet) }
    }
    return warnings
  }

  private func checkBudget() throws(JobError) {
    guard maxBytes != nil, layout == .separate || !format.takesBudget else { return }
    let formats = FileFormat.list(where: \.takesBudget)
    let remedy = layout == .separate ? "not for a file a frame" : "not for \(format.name)"
    throw JobError(.invalid, "\"maxBytes\" is for one \(formats) file, \(remedy)", at: "/output/maxBytes")
  }

  private func checkEncodedSize(_ limits: Limits) throws(JobError) {
    let described = "the \(layout == .animation ? "frame" : "image") is \(imageSize.x)×\(imageSize.y) pixels"
    if case .sheet = layout, Double(imageSize.x) * Double(imageSize.y) > limits[.framePixels] {
      throw JobError(.limit, limits.complaint(described, past: .framePixels), at: "/output/columns")
    }
    guard imageSize.max() <= format.longestSide else {
      let limit = "a side of a \(format.name) is at most \(format.longestSide)"
      throw JobError(.invalid, "\(described), but \(limit)", at: "/output")
    }
  }
}
