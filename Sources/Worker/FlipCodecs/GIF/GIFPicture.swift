import CCodecs
import FlipPixels

/// A copy of a frame, with one bit of alpha, as the GIF kernels take it.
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
  var opaqueBox: PixelBox {
    [UInt8](repeating: 0, count: Pixels.rgba * width).withUnsafeBytes { clearRow in
      // With a stride of zero, one row stands for a whole clear image.
      let clear = Pixels(clearRow, width: width, height: height, channels: Pixels.rgba, stride: 0)
      return view.box(differingFrom: clear, within: bounds)
    }
  }

  func box(differingFrom other: GIFPicture, within area: PixelBox) -> PixelBox {
    view.box(differingFrom: other.view, within: area)
  }

  /// Part of a row. It must not outlive the picture.
  func row(_ y: Int, columns: Range<Int>) -> Row {
    precondition(y >= 0 && y < height && columns.lowerBound >= 0 && columns.upperBound <= width)
    return Row(start: pixels + y * width + columns.lowerBound, count: columns.count)
  }

  private var view: Pixels {
    let bytes = UnsafeRawBufferPointer(start: pixels, count: Pixels.rgba * width * height)
    return Pixels(bytes, width: width, height: height, channels: Pixels.rgba)
  }

  /// Whether a pixel is clear here that is not in `other`.
  func clearsPixels(of other: GIFPicture) -> Bool { flipd_gif_clears_pixels(pixels, other.pixels, width * height) }
}

extension GIFPicture {
  struct Row {
    /// This many equal pixels in a row are a flat area.
    private static let flatRun = 8

    fileprivate let start: UnsafePointer<UInt32>
    let count: Int

    /// Only debug builds check the bounds, since the loops over every pixel of a frame come through here.
    subscript(x: Int) -> GIFColor {
      assert(x >= 0 && x < count)
      return GIFColor(word: start[x])
    }

    func startsFlatArea(at x: Int) -> Bool {
      count - x >= Self.flatRun && (1..<Self.flatRun).allSatisfy { self[x + $0] == self[x] }
    }
  }
}
