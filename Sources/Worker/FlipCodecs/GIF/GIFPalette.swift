import CCodecs
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire

/// The colours that the frames of one piece share. The index after the last colour is the clear one.
package final class GIFPalette {
  private static let mostColors = 255
  private static let fewestColors = 4
  private static let judgingSamples = 4000
  /// A squared distance that the eye does not notice.
  private static let unseenError: Int32 = 6
  /// A shared palette may have this many times the error of a piece's own.
  private static let allowedErrorRatio: Int32 = 2

  private let palette: OpaquePointer

  init(for frames: [flipd_gif_frame], settings: CodecSettings) throws {
    let quality = min(settings.quality ?? FileFormat.gif.defaultQuality, CodecSettings.topOfScale)
    let colors = max(quality * Self.mostColors / CodecSettings.topOfScale, Self.fewestColors)
    let search: (samples: Int, rounds: Int32) =
      switch settings.effort {
      case .fast: (samples: 6000, rounds: 1)
      case .balanced: (samples: 12000, rounds: 3)
      case .small: (samples: 32000, rounds: 8)
      }
    guard let palette = flipd_palette_create(frames, frames.count, Int32(colors), search.samples, search.rounds) else {
      throw Problem(outOfMemoryIn: "gif")
    }
    self.palette = palette
  }

  deinit { flipd_palette_destroy(palette) }

  /// Whether it serves some frames nearly as well as `own`, which was made for them. A palette that has all of their
  /// colours is never replaced.
  func rivals(_ own: GIFPalette, on frames: [flipd_gif_frame]) throws -> Bool {
    let sharedError = try error(on: frames)
    let ownError = try own.error(on: frames)
    guard flipd_palette_count(palette) > 0, ownError > 0 else { return false }
    return sharedError <= Self.allowedErrorRatio * ownError + Self.unseenError
  }

  /// Whether the colours that it lacks would not be missed in these frames.
  func suffices(for frames: [flipd_gif_frame]) throws -> Bool { try error(on: frames) <= Self.unseenError }

  /// The mean squared distance of the frames' new pixels from their nearest colours.
  private func error(on frames: [flipd_gif_frame]) throws -> Int32 {
    var mean: Int32 = 0
    guard flipd_palette_measure(palette, frames, frames.count, Self.judgingSamples, &mean) else {
      throw Problem(outOfMemoryIn: "gif")
    }
    return mean
  }

  var clearIndex: UInt8 { UInt8(flipd_palette_count(palette)) }

  /// The bits of an index.
  var bits: Int { Int(flipd_palette_bits(palette)) }

  /// Red, green and blue for every index that `bits` can hold.
  private(set) lazy var table: [UInt8] = {
    var table: [UInt8] = []
    for index in 0..<1 << bits {
      table.append(littleEndian: Int(flipd_palette_color(palette, Int32(index))), size: Pixels.rgb)
    }
    return table
  }()

  /// Appends a frame's image data.
  func compress(_ frame: flipd_gif_frame, on canvas: GIFCanvas?, options: flipd_gif_options, to bytes: inout [UInt8])
    throws
  {
    let planes = canvas?.planes ?? flipd_gif_canvas()
    try bytes.append(encodedAs: "gif") { flipd_gif_compress(frame, planes, palette, options, $0) }
  }
}
