import FlipPixels

/// A PNG. It has an alpha channel only if some pixel needs one.
package enum PNGEncoder: StillEncoder {
  package static func encode(_ pixels: Pixels, settings: CodecSettings) throws -> [UInt8] {
    let channels = pixels.isOpaque ? Pixels.rgb : Pixels.rgba
    var chunks = PNGChunks()
    chunks.begin(width: pixels.width, height: pixels.height, channels: channels)
    try chunks.add(pixels, channels: channels, effort: settings.effort)
    chunks.end()
    return chunks.bytes
  }
}
