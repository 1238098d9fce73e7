import FlipCodecs
import FlipPixels
import FlipRenderer
import FlipScene

/// Draws and encodes one *piece* of an animation: a few neighbouring frames that need no other piece, so that workers
/// can share one file.
struct PieceRun {
  let job: LoadedJob
  let surface: Surface
  /// Draws a frame on the surface, and says what changed.
  let draw: (_ index: Int) throws -> Renderer.Change?
  /// Tells flipd that the work goes on. Its limit on a frame's time counts from the worker's last message.
  let sendHeartbeat: () throws -> Void

  /// The frame before the piece is drawn again, so that the encoder can leave out what has not changed since.
  func encode(_ frames: Range<Int>) throws -> [UInt8] {
    let plan = job.plan
    let isTransparentGIF = plan.format.codec == .gif && plan.matte == nil
    let hasOtherPieces = frames.count < plan.frames.count
    let palette = isTransparentGIF && hasOtherPieces ? try commonPalette() : nil
    let isFirst = frames.lowerBound == 0
    if isFirst { surface.invalidate() } else { _ = try show(frames.lowerBound - 1) }
    let encoder = try surface.frame.withPixels { try plan.encoder(ofPiece: frames, after: isFirst ? nil : $0) }
    for index in frames {
      let changed = try show(index).map { PixelBox(columns: $0.columns, rows: $0.rows) }
      try surface.frame.withPixels { try encoder.add($0, changed: changed) }
    }
    if let gif = encoder as? GIFPieceEncoder {
      gif.commonPalette = palette
      gif.onFrame = sendHeartbeat
      if isTransparentGIF, frames.upperBound < plan.frames.count {
        _ = try show(frames.upperBound)
        surface.frame.withPixels(gif.look(ahead:))
      }
    }
    return try encoder.finish()
  }

  private func show(_ index: Int) throws -> Renderer.Change? {
    try sendHeartbeat()
    return try draw(index)
  }

  /// The palette of frames from all over the job. It follows from the job alone, so all workers agree on it.
  private func commonPalette() throws -> GIFPalette {
    if let palette = job.commonPalette { return palette }
    let count = job.plan.pieceLength ?? 1
    var survey = GIFSurvey()
    for step in 0..<count {
      _ = try show(step * job.plan.frames.count / count)
      surface.frame.withPixels { survey.add($0) }
    }
    let palette = try survey.palette(settings: job.plan.settings)
    job.commonPalette = palette
    return palette
  }
}
