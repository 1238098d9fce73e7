import FlipPixels
import FlipPlanner

/// Brings painted pixels into a frame, in pieces that stay in the processor's cache between being read and packed.
final class PixelReader {
  private let context: GLContext
  private let piece = Bitmap(width: Tuning.readbackPixels, height: 1)
  private let turned = Bitmap(width: Tuning.readbackPixels, height: 1)

  init(context: GLContext) { self.context = context }

  /// Reads from the current target, whose top left is the pixel `corner`. `run` is at most a tile tall.
  func copy(_ run: PixelRect, corner: SIMD2<Int>, isTransposed: Bool, to frame: PackedFrame) {
    // A piece has whole rows of the target.
    let rowLength = isTransposed ? run.height : run.width
    let pieceSize = SIMD2(rowLength, Tuning.readbackPixels / rowLength).transposed(if: isTransposed)
    for top in stride(from: run.top, to: run.bottom, by: pieceSize.y) {
      for left in stride(from: run.left, to: run.right, by: pieceSize.x) {
        let part = PixelRect(corner: [left, top], size: pieceSize).intersection(run)
        let inTarget = part.transposed(if: isTransposed).moved(by: .zero &- corner)
        context.read(inTarget, into: piece)
        if isTransposed { piece.transpose(inTarget.size, into: turned) }
        frame.store(isTransposed ? turned : piece, columns: part.left..<part.right, rows: part.top..<part.bottom)
      }
    }
  }
}
