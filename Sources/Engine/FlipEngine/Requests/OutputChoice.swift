import FlipJSON
import FlipProtocol
import FlipScene

/// What is to be made of a job: its own outputs, or a single other output that takes its settings from one of them.
package enum OutputChoice: Sendable {
  /// Which frames a file has.
  package enum Frames: Sendable {
    /// Those of the job's own output in the same format, or all if it has none.
    case ownChoice
    case all
    /// One, at this time in seconds.
    case one(Double)
  }

  /// Settings that win over those of the job's output.
  package struct Encoding: Sendable {
    var quality: Int?
    var effort: Output.Effort?
    var maxBytes: Int?
    var pixelRatio: Double?

    package init(quality: Int? = nil, effort: Output.Effort? = nil, maxBytes: Int? = nil, pixelRatio: Double? = nil) {
      self.pixelRatio = pixelRatio
      self.quality = quality
      self.effort = effort
      self.maxBytes = maxBytes
    }
  }

  /// The job's own outputs.
  case own
  /// One frame, at a time in seconds, with the look of the first output.
  case frame(FileFormat, at: Double, Encoding)
  /// One file, with the settings and the `maxBytes` of the job's first output in that format. If there is none, the
  /// first output that is no sheet gives the settings.
  case format(FileFormat, Frames)
  /// Raw frames with their transparency, at the size and the rate of the first output. Nil is all of them.
  case excerpt(times: [Double]?)
  /// Frames that are only looked at, at the size and the rate of the first output. With neither key, it is all of them.
  case inspection(times: [Double]?, frames: ClosedRange<Int>?)
  /// A small picture of one output, at an absolute path, in so many of its frames.
  case thumbnail(ofOutput: Int, path: String, frameCount: Int)

  /// In pixels.
  fileprivate static let longestSideOfThumbnail = 240.0

  var isOwn: Bool { if case .own = self { true } else { false } }

  /// Takes the paths out of a job whose file is sent in place of being written, so that the values which only those
  /// need are not asked for.
  func withoutIdlePaths(_ written: JSON) -> JSON {
    switch self {
    case .own, .excerpt, .thumbnail: return written
    case .frame, .format, .inspection: break
    }
    var document = written
    if let outputs = written["outputs"]?.items {
      // The file is drawn even if the values leave every output out.
      let mayKeepNone = outputs.allSatisfy { output in Keys.conditions.contains { output[$0] != nil } }
      document["outputs"]?.value = .array(outputs.map(\.withoutPath) + (mayKeepNone ? [.object([:])] : []))
    } else if var output = written["output"]?.withoutPath {
      for key in Keys.conditions { output[key] = nil }
      document["output"] = output
    }
    return document
  }

  /// The index of the output whose settings the chosen one takes. Nil where the job keeps its own outputs.
  func model(among outputs: [Output]) -> Int? {
    switch self {
    case .own: return nil
    case .frame, .excerpt, .inspection: return 0
    case .thumbnail(let index, _, _): return index
    case .format(let format, _):
      // A sheet's cells are small on purpose, so it is no model for another file.
      let candidates = outputs.indices.filter { outputs[$0].columns == nil }
      return candidates.first { outputs[$0].namedFormat?.codec == format.codec } ?? candidates.first ?? 0
    }
  }

  /// The job with the chosen outputs in place of its own.
  func applied(to original: Job) -> Job {
    guard let index = model(among: original.writtenOutputs) else { return original }
    var job = original
    var model = original.writtenOutputs[index]
    switch self {
    case .own: break
    case .frame(let format, let time, let encoding):
      var output = model.look(in: format)
      output.times = [time]
      output.quality = encoding.quality ?? output.quality
      output.effort = encoding.effort ?? output.effort
      output.maxBytes = encoding.maxBytes
      output.pixelRatio = encoding.pixelRatio ?? output.pixelRatio
      job.output = output
    case .format(let format, let frames):
      if model.columns != nil { model = Output() }
      job.output = model.file(in: format, of: frames)
    case .excerpt(let times):
      var output = model.look(in: .rgba)
      output.matte = nil
      output.times = times
      job.output = output
    case .inspection(let times, let frames):
      job.output = Output { output in
        output.format = .rgba
        output.pixelRatio = model.pixelRatio
        output.fps = model.fps
        output.times = times
        output.frames = frames
      }
    case .thumbnail(_, let path, let frameCount):
      job.output = model.thumbnail(of: original, at: path, frameCount: frameCount)
    }
    return job
  }

  /// For the job that `applied(to:)` gave. Nil leaves it to the request.
  func layouts(of job: Job) -> [FileLayout]? {
    switch self {
    case .own: return nil
    case .frame(let format, _, _), .format(let format, .one):
      // As a file of its own, a frame is a still picture and no animation of one frame. That cannot have a budget.
      return [format.isVideo || job.output?.maxBytes != nil ? .oneFile : .filePerFrame]
    case .format, .excerpt, .inspection, .thumbnail: return [.oneFile]
    }
  }
}

extension Output {
  /// An output with no path, and with those of this one's settings that mean the same in another format.
  fileprivate func look(in format: FileFormat) -> Output {
    Output { output in
      output.format = format
      output.pixelRatio = pixelRatio
      output.fps = fps
      output.quality = quality
      output.effort = effort
      if format.codec == .gif { output.lossy = lossy }
      // A matte that its own format cannot have stays, so that the mistake is reported.
      if format.takes(matte) || namedFormat?.codec == format.codec { output.matte = matte }
    }
  }

  fileprivate func file(in format: FileFormat, of frames: OutputChoice.Frames) -> Output {
    var output = look(in: format)
    let isSameKind = namedFormat?.codec == format.codec
    if isSameKind { output.maxBytes = maxBytes }
    if case .one(let time) = frames {
      output.times = [time]
      return output
    }
    if isSameKind || !format.isVideo {
      output.loop = loop
      output.plays = plays
    }
    // The frames of a PNG are those of a poster, and so not those for an animated one.
    if case .ownChoice = frames, namedFormat == format {
      output.frames = self.frames
      output.times = times
      output.count = count
    }
    return output
  }

  fileprivate func thumbnail(of job: Job, at path: String, frameCount: Int) -> Output {
    var output = Output(path: PathPattern.escape(path))
    let fitting = OutputChoice.longestSideOfThumbnail / job.size.max()
    // The shorter side keeps one pixel, however narrow the job is.
    let least = 1 / job.size.min()
    output.pixelRatio = min(pixelRatio ?? job.scale, max(fitting, least))
    output.fps = fps
    if let times {
      output.times = FrameList.spread(frameCount, over: times)
    } else {
      output.frames = frames
      output.count = frameCount
    }
    return output
  }
}

extension FileFormat {
  /// Only some formats can do without an opaque matte.
  fileprivate func takes(_ matte: Output.Matte?) -> Bool {
    switch matte {
    case .color(let color) where color.alpha == 1: true
    case .transparent, .color(.transparent): alpha == .onRequest
    default: false
    }
  }
}

extension JSON {
  /// An output that is not read yet, with the format that its path names in place of that path.
  var withoutPath: JSON {
    var output = text == nil ? self : JSON(.object([]), line: line)
    let ending = outputPath?.split(separator: ".").last.flatMap { FileFormat(named: String($0)) }
    output["format"] = output["format"] ?? ending.map { .string($0.name) }
    output["path"] = nil
    return output
  }
}
