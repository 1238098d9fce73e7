import FlipPixels
import FlipWire

/// A piece of an animated WebP, for `WebPJoiner`. Each frame replaces the box that changed.
package final class WebPPieceEncoder: PieceEncoder {
  private let piece: Piece
  private let settings: CodecSettings
  private var changes: ChangeTracker
  private var bytes: [UInt8] = []
  private var framesAdded = 0

  package init(_ piece: Piece, settings: CodecSettings, previous: Pixels?) throws {
    self.piece = piece
    self.settings = settings
    changes = ChangeTracker(previous: previous)
    guard piece.beginsFile else { return }
    WebPRecord.canvas(width: piece.width, height: piece.height, plays: piece.plays).append(to: &bytes)
  }

  package func add(_ frame: Pixels, changed: PixelBox?) throws {
    let milliseconds = piece.ticks[framesAdded]
    framesAdded += 1
    guard var box = changes.advance(to: frame, within: changed) else {
      return WebPRecord.pause(milliseconds: milliseconds).append(to: &bytes)
    }
    // WebP stores half of a frame's offsets, so they must be even.
    box.left -= box.left % 2
    box.top -= box.top % 2
    let part = frame.cropped(to: box)
    let still = try WebPEncoder.encode(part, settings: settings)
    let image = WebPRecord.Frame(
      columns: box.columns, rows: box.rows, milliseconds: milliseconds, hasAlpha: !part.isOpaque, still: still[...])
    WebPRecord.frame(image).append(to: &bytes)
  }

  package func finish() throws -> [UInt8] { bytes }
}
