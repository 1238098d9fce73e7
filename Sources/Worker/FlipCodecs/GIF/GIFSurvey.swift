import CCodecs
import FlipPixels

/// Looks at the colours of a few frames from all over an animation.
package struct GIFSurvey {
  /// From the lowest up.
  private static let triedQualities = [10, 20, 30, 45, 60]

  private var pictures: [GIFPicture] = []

  package init() {}

  /// Keeps a copy of a frame.
  package mutating func add(_ frame: Pixels) { pictures.append(GIFPicture(frame)) }

  /// The palette of all frames added so far. Throws if memory runs out.
  ///
  /// A transparent GIF writes its still parts again whenever something moves. With a palette for each piece, they would
  /// change colour where pieces meet.
  package func palette(settings: CodecSettings) throws -> GIFPalette {
    try withFrames { try GIFPalette(for: $0, settings: settings) }
  }

  /// The lowest quality whose palette has all the colours that show. Nil for frames as colourful as a photo.
  package func plainQuality() throws -> Int? {
    try Self.triedQualities.first { quality in
      var settings = CodecSettings()
      settings.quality = quality
      return try withFrames(palette(settings: settings).suffices)
    }
  }

  private func withFrames<Result>(_ body: ([flipd_gif_frame]) throws -> Result) rethrows -> Result {
    let frames = pictures.map {
      flipd_gif_frame(pixels: $0.pixels, before: nil, width: $0.bounds.width, box: flipd_box($0.solidBox))
    }
    return try withExtendedLifetime(pictures) { try body(frames.filter { $0.box.right > $0.box.left }) }
  }
}
