import CCodecs

/// A PNG. It has an alpha channel only if some pixel needs one.
package enum PNGEncoder: StillEncoder {
  package static func encode(_ pixels: Pixels, settings: CodecSettings) throws -> [UInt8] {
    let channels = flipd_is_opaque(pixels.image) ? Pixels.rgb : Pixels.rgba
    var chunks = PNGChunks()
    chunks.begin(width: pixels.width, height: pixels.height, channels: channels)
    try chunks.add(pixels.image, channels: channels, effort: settings.effort)
    chunks.end()
    return chunks.bytes
  }
}
