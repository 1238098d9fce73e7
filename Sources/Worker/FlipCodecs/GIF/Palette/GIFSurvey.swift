import FlipPixels

/// Collects a few frames from all over an animation, to choose colours for the whole of it.
package struct GIFSurvey {
  /// From the lowest up.
  private static let triedQualities = [10, 20, 30, 45, 60]

  private var updates: [GIFUpdate] = []

  package init() {}

  /// Keeps a copy of a frame.
  package mutating func add(_ frame: Pixels) {
    let picture = GIFPicture(frame)
    let box = picture.opaqueBox
    if !box.isEmpty { updates.append(GIFUpdate(picture: picture, before: nil, box: box)) }
  }

  /// The palette of all frames added so far. Throws if memory runs out.
  ///
  /// A transparent GIF writes its still parts again whenever something moves. With a palette for each piece, they would
  /// change colour where pieces meet.
  package func palette(settings: CodecSettings) throws -> GIFPalette {
    try GIFPalette(for: updates, settings: settings)
  }

  /// The lowest quality whose palette has all the colours that show. Nil for frames as colourful as a photo.
  package func lowestFaithfulQuality() throws -> Int? {
    try Self.triedQualities.first { quality in
      var settings = CodecSettings()
      settings.quality = quality
      return try palette(settings: settings).hasNoVisibleError(on: updates)
    }
  }
}
