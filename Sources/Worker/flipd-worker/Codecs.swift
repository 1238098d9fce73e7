import FlipCodecs
import FlipPixels
import FlipProtocol
import FlipScene

extension RenderPlan {
  var settings: CodecSettings {
    var settings = CodecSettings()
    settings.quality = quality
    settings.lossy = lossy
    settings.effort = effort
    return settings
  }

  /// A whole file of one image: a frame, or a sheet.
  func encode(still pixels: Pixels) throws -> [UInt8] {
    switch format.codec {
    case .png: try PNGEncoder.encode(pixels, settings: settings)
    case .jpeg: try JPEGEncoder.encode(pixels, settings: settings)
    case .gif: try GIFEncoder.encode(pixels, settings: settings)
    case .webp: try WebPEncoder.encode(pixels, settings: settings)
    case .ppm, .rgba, .h264, .vp9: throw Problem(.internalError, "\(format.name) has no encoder of single images")
    }
  }

  /// `previous` is the frame before the piece, if there is one.
  func encoder(ofPiece range: Range<Int>, after previous: Pixels?) throws -> any PieceEncoder {
    let ticks = range.map { format.playback?.ticks(ofFrame: $0, in: frames) ?? 0 }
    let piece = Piece(
      width: width, height: height, channels: channels, frames: range, frameCount: frames.count, ticks: ticks,
      plays: plays)
    switch format.codec {
    case .gif: return try GIFPieceEncoder(piece, settings: settings, previous: previous)
    case .webp: return try WebPPieceEncoder(piece, settings: settings, previous: previous)
    case .png: return try APNGPieceEncoder(piece, settings: settings, previous: previous)
    case .ppm, .rgba, .jpeg, .h264, .vp9: throw Problem(.internalError, "\(format.name) is not made of pieces")
    }
  }
}

extension PackedFrame {
  /// Lends the pixels of a frame that has no header.
  func withPixels<Result>(_ body: (Pixels) throws -> Result) rethrows -> Result {
    try withBytes { try body(Pixels($0, width: width, height: height, channels: channels)) }
  }
}
