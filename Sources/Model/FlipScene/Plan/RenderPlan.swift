/// What one of a job's outputs comes to: the frames, their size, and the files that hold them.
package struct RenderPlan: Sendable {
  /// How the frames are shared out among files.
  package enum Layout: Equatable, Sendable {
    /// One file a frame.
    case separate
    /// Raw frames one after another in one file.
    case stream
    /// One image of one frame.
    case single
    /// One image of all frames, in a grid.
    case sheet(SheetLayout)
    /// One GIF, WebP or PNG that plays.
    case animation
    case video
  }

  /// A GIF's `lossy` when the job gives none. The encoder uses it, and the search for `maxBytes` starts from it.
  package static let usualLossy = 30

  /// Its place among the job's outputs.
  package let index: Int
  /// The JSON pointer of that output.
  package let pointer: String
  package internal(set) var width: Int
  package internal(set) var height: Int
  /// Pixels per point.
  package internal(set) var scale: Double
  package internal(set) var fps: Double
  package let format: FileFormat
  package let layout: Layout
  /// Nil when the output has no path.
  package let pattern: PathPattern?
  package internal(set) var frames: FrameList
  /// Whether the output has only some of the job's numbered frames, so that others may lie beside them.
  package let isPartial: Bool
  /// What shows through transparency. Nil when the frames keep their alpha.
  package let matte: Color?
  package internal(set) var quality: Int
  /// Nil leaves it to the encoder.
  package internal(set) var lossy: Int?
  package let effort: Output.Effort
  package let maxBytes: Int?
  /// Nil is for ever.
  package let plays: Int?
  /// Nil for an output with no sound.
  package internal(set) var sound: Soundtrack?
  package internal(set) var warnings: [Diagnostic] = []

  /// The size of a sheet, and otherwise of a frame.
  package var imageSize: SIMD2<Int> {
    guard case .sheet(let sheet) = layout else { return [width, height] }
    return sheet.size(forCells: frames.count, size: [width, height])
  }

  package var fileLayout: FileLayout { layout == .separate ? .filePerFrame : .oneFile }
  package var fileCount: Int { layout == .separate ? frames.count : 1 }
  /// The numbers in the files' names.
  package var fileNumbers: Range<Int> { frames.firstNumber..<frames.firstNumber + fileCount }
  /// The bytes of a pixel: RGBA, or RGB over a matte.
  package var channels: Int { matte == nil ? 4 : 3 }

  /// Whether a process of its own takes the frames in order and makes one file of them.
  package var needsEncoder: Bool {
    switch layout {
    case .sheet, .video: true
    case .separate, .stream, .single, .animation: false
    }
  }

  /// How many frames a piece of an animation has. It follows from the job alone, so the file does too.
  package var pieceLength: Int? {
    guard layout == .animation, case .pieces(_, let size) = format.joining else { return nil }
    return max(min(size.frames, size.pixels / (width * height)), 1)
  }

  /// What stands before each raw frame's pixels.
  package var frameHeader: String { format.codec == .ppm && !needsEncoder ? Self.ppmHeader([width, height]) : "" }

  package static func ppmHeader(_ size: SIMD2<Int>) -> String { "P6\n\(size.x) \(size.y)\n255\n" }

  /// The bytes of one frame before any encoding.
  package var frameBytes: Int { frameHeader.utf8.count + width * height * channels }

  /// A video's chroma has half the pixels along each axis, so its sides are even.
  package var videoSize: SIMD2<Int> { [width + width % 2, height + height % 2] }

  /// The bytes of one frame on its way to a pipe or an encoder. A video's are planes of Y, U, V and perhaps alpha.
  package var slotBytes: Int {
    guard layout == .video else { return frameBytes }
    let plane = videoSize.x * videoSize.y
    return plane + plane / 2 + (matte == nil ? plane : 0)
  }

  /// The exact size of raw output. Nil for a compressed format.
  package var rawBytes: Int? {
    guard format.isRaw else { return nil }
    guard needsEncoder else { return frameBytes * frames.count }
    return Self.ppmHeader(imageSize).utf8.count + imageSize.x * imageSize.y * channels
  }
}

extension OutputStatus {
  /// The status of an output that is not written yet. `pattern` is its absolute path.
  package init(_ plan: RenderPlan, at pattern: PathPattern?) {
    self.init(
      output: pattern?.text, format: plan.format.nameInStatus, width: plan.imageSize.x, height: plan.imageSize.y,
      frameCount: plan.frames.count, fileCount: plan.fileCount)
  }
}
