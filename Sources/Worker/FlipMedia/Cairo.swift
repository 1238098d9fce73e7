import CMedia
import FlipPixels

extension Bitmap {
  /// Blue, green, red and alpha, a byte each.
  static let bytesPerPixel = 4

  /// Clears the bitmap, and gives `draw` a cairo context on it that is good only during the call.
  func drawWithCairo(_ draw: (_ cairo: OpaquePointer?) throws -> Void) rethrows {
    clear()
    let stride = Int32(clamping: width * Self.bytesPerPixel)
    let surface = cairo_image_surface_create_for_data(
      storage, CAIRO_FORMAT_ARGB32, Int32(clamping: width), Int32(clamping: height), stride)
    let cairo = cairo_create(surface)
    defer {
      cairo_destroy(cairo)
      cairo_surface_destroy(surface)
    }
    try draw(cairo)
    cairo_surface_flush(surface)
  }
}
