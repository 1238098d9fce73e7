import CCodecs
import FlipPixels

/// A copy of a frame, with one bit of alpha, as the GIF loops take it.
final class GIFPicture {
  let pixels: UnsafeMutablePointer<UInt32>
  private let width: Int
  private let height: Int

  init(_ frame: Pixels) {
    width = frame.width
    height = frame.height
    pixels = .allocate(capacity: width * height)
    flipd_gif_import(flipd_image(frame), pixels)
  }

  deinit { pixels.deallocate() }

  var bounds: PixelBox { PixelBox(width: width, height: height) }

  /// The box around the pixels that are not clear.
  var solidBox: PixelBox {
    [UInt8](repeating: 0, count: Pixels.rgba * width).withUnsafeBytes { clearRow in
      // With a stride of zero, one row stands for a whole clear image.
      let clear = Pixels(clearRow, width: width, height: height, channels: Pixels.rgba, stride: 0)
      return view.box(differingFrom: clear, within: bounds)
    }
  }

  func box(differingFrom other: GIFPicture, within area: PixelBox) -> PixelBox {
    view.box(differingFrom: other.view, within: area)
  }

  private var view: Pixels {
    let bytes = UnsafeRawBufferPointer(start: pixels, count: Pixels.rgba * width * height)
    return Pixels(bytes, width: width, height: height, channels: Pixels.rgba)
  }

  /// Whether a pixel is clear here that is not in `other`.
  func uncovers(_ other: GIFPicture) -> Bool { flipd_gif_uncovers(pixels, other.pixels, width * height) }
}
