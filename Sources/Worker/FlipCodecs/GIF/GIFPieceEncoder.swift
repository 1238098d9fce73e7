import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire

/// Encodes a piece of a GIF. Its frames share one palette, and each writes only what changed. The file is its pieces
/// one after another.
///
/// The palette depends on all of the frames, so `add` only keeps copies, and `finish` does the work on the caller's
/// thread.
///
/// A GIF makes a pixel clear again only by wiping the frame before. So a piece of a transparent GIF must also see the
/// frame that follows it.
package final class GIFPieceEncoder: PieceEncoder {
  private struct Frame {
    var update: GIFUpdate
    var disposal = GIFBlocks.Disposal.keep
  }

  /// A palette that other pieces use too. This piece takes it unless its own is much better.
  package var commonPalette: GIFPalette?
  /// Called as `finish` starts on each frame, so that the caller can show that it is still alive.
  package var onFrame: () throws -> Void = {}

  private let piece: Piece
  private let settings: CodecSettings
  private var last: GIFPicture?
  private var frames: [Frame] = []
  /// Whether the frame after the piece makes a pixel clear. After the last piece, that may be the first frame again.
  private var nextFrameClearsPixels = true

  private var hasAlpha: Bool { piece.channels == Pixels.rgba }

  package init(_ piece: Piece, settings: CodecSettings, previous: Pixels?) throws {
    try Problem.check(width: piece.width, height: piece.height, atMost: Int(UInt16.max), for: "gif")
    self.piece = piece
    self.settings = settings
    last = previous.map(GIFPicture.init)
  }

  /// Takes the frame after the piece's last. Every piece of a transparent GIF but the last one needs that.
  package func look(ahead next: Pixels) { nextFrameClearsPixels = last.map(GIFPicture(next).clearsPixels) ?? true }

  package func add(_ frame: Pixels, changed: PixelBox?) throws {
    if let last, changed == nil {
      return frames.append(Frame(update: GIFUpdate(picture: last, before: last, box: .empty)))
    }
    let picture = GIFPicture(frame)
    if hasAlpha, let last, picture.clearsPixels(of: last) { wipeLastFrame() }
    let box =
      if let last, let changed {
        picture.box(differingFrom: last, within: changed)
      } else if piece.beginsFile, frames.isEmpty {
        picture.bounds
      } else {
        picture.opaqueBox
      }
    frames.append(Frame(update: GIFUpdate(picture: picture, before: last, box: box)))
    last = picture
  }

  /// A GIF wipes only a frame's own box, so the box is first grown to all that the canvas holds.
  private func wipeLastFrame() {
    last = nil
    guard let index = frames.indices.last else { return }
    frames[index].disposal = .wipe
    let update = frames[index].update
    if update.before != nil { frames[index].update.box = update.picture.opaqueBox }
  }

  package func finish() throws -> [UInt8] {
    if rewritesStillParts && nextFrameClearsPixels { wipeLastFrame() }
    let written = frames.map(\.update).filter { !$0.box.isEmpty }
    var palette = try GIFPalette(for: written, settings: settings)
    if let commonPalette, commonPalette.isNearlyAsGood(as: palette, for: written) { palette = commonPalette }
    let leavesOutNearPixels = lossy > 0 && written.count > 1 && !rewritesStillParts
    let canvas = leavesOutNearPixels ? last.map(GIFCanvas.init) : nil
    var blocks = GIFBlocks()
    if piece.beginsFile { blocks.begin(width: piece.width, height: piece.height, plays: piece.plays) }
    for (index, frame) in frames.enumerated() {
      try onFrame()
      let update = frame.update
      guard !update.box.isEmpty else {
        blocks.addPause(ticks: piece.ticks[index])
        continue
      }
      let clearIndex = hasAlpha || update.before != nil ? palette.clearIndex : nil
      blocks.addControl(ticks: piece.ticks[index], disposal: frame.disposal, clearIndex: clearIndex)
      blocks.beginImage(in: update.box, table: palette.tableBytes, bits: palette.indexBits)
      try palette.compress(update, on: canvas, by: compression(forFrame: index), to: &blocks.bytes)
    }
    if piece.endsFile { blocks.end() }
    return blocks.bytes
  }

  /// A transparent animation writes its still parts again and again. They flicker unless they come out the same each
  /// time, which takes a fixed dither and no near colours.
  private var rewritesStillParts: Bool { hasAlpha && piece.frameCount > 1 }

  private var lossy: Int {
    let usual = rewritesStillParts || settings.effort == .fast ? 0 : RenderPlan.usualLossy
    return min(max(settings.lossy ?? usual, 0), CodecSettings.topOfScale)
  }

  private func compression(forFrame index: Int) -> GIFCompression {
    let isFirstOrLast = [0, piece.frameCount - 1].contains(piece.frames.lowerBound + index)
    let isFollowedByPause = frames.indices.contains(index + 1) && frames[index + 1].update.box.isEmpty
    return GIFCompression(
      lossy: lossy, diffusesError: !rewritesStillParts, looksAhead: settings.effort == .small,
      isHeld: isFirstOrLast || isFollowedByPause)
  }
}
