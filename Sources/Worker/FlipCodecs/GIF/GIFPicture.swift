import CCodecs

/// A copy of a frame, with one bit of alpha, as the GIF loops take it.
final class GIFPicture {
  let pixels: UnsafeMutablePointer<UInt32>
  private let width: Int
  private let height: Int

  init(_ frame: Pixels) {
    width = frame.width
    height = frame.height
    pixels = .allocate(capacity: width * height)
    flipd_gif_import(frame.image, pixels)
  }

  deinit { pixels.deallocate() }

  private var image: flipd_image {
    let bytes = UnsafeRawPointer(pixels).assumingMemoryBound(to: UInt8.self)
    return flipd_image(bytes: bytes, width: width, height: height, channels: Pixels.rgba, stride: Pixels.rgba * width)
  }

  var bounds: flipd_box { image.bounds }

  /// The box around the pixels that are not clear.
  var solidBox: flipd_box {
    [UInt8](repeating: 0, count: image.stride).withUnsafeBufferPointer { clearRow in
      // With a stride of zero, one row stands for a whole clear image.
      let clear = flipd_image(
        bytes: clearRow.baseAddress, width: width, height: height, channels: Pixels.rgba, stride: 0)
      return flipd_difference(image, clear, bounds)
    }
  }

  func box(differingFrom other: GIFPicture, within area: ChangedArea) -> flipd_box {
    flipd_difference(image, other.image, flipd_box(area, in: image))
  }

  /// Whether a pixel is clear here that is not in `other`.
  func uncovers(_ other: GIFPicture) -> Bool { flipd_gif_uncovers(pixels, other.pixels, width * height) }
}
