import FlipPixels

/// A GIF of one image.
package enum GIFEncoder: StillEncoder {
  package static func encode(_ pixels: Pixels, settings: CodecSettings) throws -> [UInt8] {
    let piece = Piece(
      width: pixels.width, height: pixels.height, channels: pixels.channels, frames: 0..<1, frameCount: 1, ticks: [0],
      plays: 1)
    let encoder = try GIFPieceEncoder(piece, settings: settings, previous: nil)
    try encoder.add(pixels, changed: pixels.bounds)
    return try encoder.finish()
  }
}
