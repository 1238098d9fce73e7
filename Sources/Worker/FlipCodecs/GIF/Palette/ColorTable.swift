import CCodecs
import FlipProtocol

/// A fence around the kernels' palette, which holds colours in the form that the vector search needs.
///
/// The exact colours come first. A pixel that has one is never dithered, nor swapped for a near colour. Compressing
/// writes to the table's cache of searches, so only one thread may use a table at a time.
final class ColorTable {
  /// One more index is needed for clear pixels.
  static let capacity = 255

  private let palette: OpaquePointer

  init() throws {
    guard let palette = flipd_palette_create() else { throw Problem(outOfMemoryIn: "gif") }
    self.palette = palette
  }

  deinit { flipd_palette_destroy(palette) }

  var count: Int { Int(flipd_palette_count(palette)) }
  var exactCount: Int { Int(flipd_palette_exact_count(palette)) }

  /// The bits of an index, with room for the clear one.
  var indexBits: Int { Int(flipd_palette_bits(palette)) }

  /// An index that is not in use reads as clear.
  subscript(index: Int) -> GIFColor {
    get {
      precondition(index >= 0 && index <= Self.capacity)
      return GIFColor(word: flipd_palette_color(palette, Int32(index)))
    }
    set {
      precondition(index >= exactCount && index < count)
      flipd_palette_set(palette, Int32(index), newValue.word)
    }
  }

  func append(_ color: GIFColor) {
    precondition(count < Self.capacity)
    flipd_palette_append(palette, color.word)
  }

  /// Does nothing if the colour is there already. No inexact colour may have been appended yet.
  func insertExact(_ color: GIFColor) {
    guard !isExact(color) else { return }
    precondition(color != .clear && count == exactCount && count < Self.capacity)
    flipd_palette_append_exact(palette, color.word)
  }

  func isExact(_ color: GIFColor) -> Bool { flipd_palette_is_exact(palette, color.word) }

  func nearestIndex(to color: GIFColor) -> Int { Int(flipd_palette_search(palette, color.word)) }

  /// Must be called once the colours are final, and before `compress`. Colours that differ only in so many of each
  /// channel's lowest bits share one search.
  func prepareCache(ignoredBits: Int) { flipd_palette_prepare_cache(palette, Int32(ignoredBits)) }

  /// Appends a frame's image data.
  func compress(_ update: GIFUpdate, on canvas: GIFCanvas?, options: flipd_gif_options, to bytes: inout [UInt8]) throws
  {
    let planes = canvas?.planes ?? flipd_gif_canvas()
    try withExtendedLifetime((update, canvas)) {
      try bytes.append(encodedAs: "gif") { flipd_gif_compress(flipd_gif_frame(update), planes, palette, options, $0) }
    }
  }
}
