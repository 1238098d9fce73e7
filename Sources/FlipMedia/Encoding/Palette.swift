import CMedia
import FlipProtocol

/// Up to 255 colours chosen for a picture by libimagequant.
final class Palette {
  typealias Pixel = SIMD4<UInt8>

  private let settings: OpaquePointer
  private let result: OpaquePointer
  let colors: [Pixel]

  /// `kept` is a colour that must come out exactly.
  init(for pixels: [Pixel], keeping kept: Pixel, mostColors: Int) throws {
    guard let settings = liq_attr_create() else { throw Self.failure }
    liq_set_max_colors(settings, Int32(mostColors))
    liq_set_speed(settings, 5)
    var found: OpaquePointer?
    try Self.withImage(of: pixels, settings) { image in
      liq_image_add_fixed_color(image, liq_color(r: kept.x, g: kept.y, b: kept.z, a: 255))
      return liq_image_quantize(image, settings, &found)
    }
    guard let result = found, liq_set_dithering_level(result, 0) == LIQ_OK, let list = liq_get_palette(result) else {
      throw Self.failure
    }
    (self.settings, self.result) = (settings, result)
    colors = withUnsafeBytes(of: list.pointee.entries) { entries in
      (0..<Int(list.pointee.count)).map { entries.loadUnaligned(fromByteOffset: 4 * $0, as: Pixel.self) }
    }
  }

  deinit {
    liq_result_destroy(result)
    liq_attr_destroy(settings)
  }

  /// The index of the nearest colour to each pixel.
  func nearest(to pixels: [Pixel]) throws -> [UInt8] {
    // libimagequant takes them as one row, which may not be very long.
    try stride(from: 0, to: pixels.count, by: 1 << 16).flatMap { start in
      let part = Array(pixels[start...].prefix(1 << 16))
      var indices = [UInt8](repeating: 0, count: part.count)
      try Self.withImage(of: part, settings) { liq_write_remapped_image(result, $0, &indices, part.count) }
      return indices
    }
  }

  private static let failure = Problem(.encoderFailed, "no palette could be made for a GIF frame")

  private static func withImage(of pixels: [Pixel], _ settings: OpaquePointer, _ body: (OpaquePointer) -> liq_error)
    throws
  {
    try pixels.withUnsafeBytes { bytes in
      guard let start = bytes.baseAddress, let image = liq_image_create_rgba(settings, start, Int32(pixels.count), 1, 0)
      else { throw Self.failure }
      defer { liq_image_destroy(image) }
      guard body(image) == LIQ_OK else { throw Self.failure }
    }
  }
}
