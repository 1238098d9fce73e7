import FlipPixels

/// Brings painted pixels into a frame, in pieces that stay in the processor's cache between being read and packed.
final class Readback {
  private let context: GLContext
  private let piece = Bitmap(width: 16_384, height: 1)
  private let turned = Bitmap(width: 16_384, height: 1)

  init(context: GLContext) { self.context = context }

  /// Reads from the current target, whose top left is the pixel `corner`. `run` is at most a tile tall.
  func copy(_ run: PixelRect, corner: SIMD2<Int>, isTransposed: Bool = false, to frame: PackedFrame) {
    let size = isTransposed ? SIMD2(piece.width / run.height, run.height) : [run.width, piece.width / run.width]
    for top in stride(from: run.top, to: run.bottom, by: size.y) {
      for left in stride(from: run.left, to: run.right, by: size.x) {
        let part = PixelRect(left: left, top: top, right: left + size.x, bottom: top + size.y).intersection(run)
        context.read((isTransposed ? part.transposed : part).moved(by: .zero &- corner), into: piece)
        if isTransposed { piece.transpose(part.transposed.size, into: turned) }
        frame.store(isTransposed ? turned : piece, columns: left..<part.right, rows: top..<part.bottom)
      }
    }
  }
}
