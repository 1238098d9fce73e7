import CPixels

/// A view of packed pixels, top row first: RGB, or RGBA with straight alpha.
///
/// It does not own its bytes, so it is valid only during the call that gets it.
package struct Pixels {
  /// The channels of a pixel without alpha, and with it.
  package static let rgb = 3
  package static let rgba = 4

  /// From the first pixel to the last.
  package let bytes: UnsafeRawBufferPointer
  package let width: Int
  package let height: Int
  /// `rgb` or `rgba`.
  package let channels: Int
  /// The bytes from the start of one row to that of the next.
  package let stride: Int

  /// Without a `stride`, the rows follow one another with no gap.
  package init(_ bytes: UnsafeRawBufferPointer, width: Int, height: Int, channels: Int, stride: Int? = nil) {
    self.bytes = bytes
    self.width = width
    self.height = height
    self.channels = channels
    self.stride = stride ?? width * channels
    precondition(bytes.count >= (height - 1) * self.stride + width * channels)
  }

  package var hasAlpha: Bool { channels == Self.rgba }
  package var bounds: PixelBox { PixelBox(width: width, height: height) }

  /// Whether no pixel needs an alpha channel.
  package var isOpaque: Bool {
    !hasAlpha || (0..<height).allSatisfy { flipd_is_opaque(row($0).baseAddress, width) }
  }

  package func row(_ y: Int) -> UnsafeRawBufferPointer {
    precondition(y >= 0 && y < height)
    let start = y * stride
    return UnsafeRawBufferPointer(rebasing: bytes[start..<start + width * channels])
  }

  /// A view of the pixels in a box, which must not be empty.
  package func cropped(to box: PixelBox) -> Pixels {
    precondition(!box.isEmpty && box.left >= 0 && box.top >= 0 && box.right <= width && box.bottom <= height)
    let start = box.top * stride + box.left * channels
    let end = (box.bottom - 1) * stride + box.right * channels
    let part = UnsafeRawBufferPointer(rebasing: bytes[start..<end])
    return Pixels(part, width: box.width, height: box.height, channels: channels, stride: stride)
  }
}
