import FlipPixels
import FlipScene

/// The settings of an output that its encoder reads. Nil takes the format's default.
package struct CodecSettings: Sendable {
  /// From 1 to 100. A WebP is lossless at 100.
  package var quality: Int?
  /// From 0 to 100: how far a GIF's pixel may stray from its nearest colour.
  package var lossy: Int?
  package var effort = Output.Effort.balanced

  /// The greatest `quality`, and the greatest `lossy`.
  static let topOfScale = 100

  package init() {}
}

/// Makes a whole file of one image.
package protocol StillEncoder {
  /// Throws a `Problem` if the image is too large for the format, or memory runs out.
  static func encode(_ pixels: Pixels, settings: CodecSettings) throws -> [UInt8]
}

/// A few neighbouring frames of an animation, with the facts about the whole animation that their encoder needs.
///
/// An animation is cut into pieces so that several workers can encode it at once.
package struct Piece: Sendable {
  package let width: Int
  package let height: Int
  package let channels: Int
  /// The piece's frames, among the animation's `frameCount`.
  package let frames: Range<Int>
  package let frameCount: Int
  /// For how long each of the piece's frames shows: in hundredths of a second for a GIF, and otherwise in milliseconds.
  package let ticks: [Int]
  /// How often the animation plays. Nil is for ever.
  package let plays: Int?

  package init(width: Int, height: Int, channels: Int, frames: Range<Int>, frameCount: Int, ticks: [Int], plays: Int?) {
    self.width = width
    self.height = height
    self.channels = channels
    self.frames = frames
    self.frameCount = frameCount
    self.ticks = ticks
    self.plays = plays
  }

  var beginsFile: Bool { frames.lowerBound == 0 }
  var endsFile: Bool { frames.upperBound == frameCount }
}

/// Encodes one piece, to bytes that depend on no other piece. The first piece begins the file, and the last ends it.
///
/// An encoder has no lock, so one thread must make all of its calls.
package protocol PieceEncoder: AnyObject {
  /// `previous` is the frame before the piece's first. It is nil for the first piece.
  init(_ piece: Piece, settings: CodecSettings, previous: Pixels?) throws
  /// Takes the piece's next frame. No pixel outside `changed` differs from the frame before, and with nil none
  /// does.
  func add(_ frame: Pixels, changed: PixelBox?) throws
  /// The piece's bytes, once all of its frames have been added.
  func finish() throws -> [UInt8]
}
