import CCodecs
import FlipPixels

/// A video's frame, as ffmpeg's rawvideo input takes it.
package enum YUVFrame {
  /// Makes `buffer` the planes of yuv420p, or of yuva420p for four channels: BT.709, in the limited range, with chroma
  /// in the middle of its four pixels. An odd side is padded with a copy of its last row or column.
  ///
  /// ffmpeg 5.1 decodes chroma as if it lay in that middle. Sampling it on the even columns would cost up to 1 dB.
  package static func convert(_ pixels: Pixels, into buffer: inout [UInt8]) {
    let layout = YUVLayout(width: pixels.width, height: pixels.height, hasAlpha: pixels.hasAlpha)
    if buffer.count != layout.size { buffer = [UInt8](repeating: 0, count: layout.size) }
    buffer.withUnsafeMutableBufferPointer { buffer in
      guard let start = buffer.baseAddress else { return }
      flipd_to_video_yuv(flipd_image(pixels), layout.planes(at: start))
    }
  }
}

/// Where the planes of a 4:2:0 image lie in one buffer.
struct YUVLayout {
  /// The length of a row of luma or alpha. A row of chroma has half of it.
  let stride: Int
  private let lumaSize: Int
  private let hasAlpha: Bool

  init(width: Int, height: Int, hasAlpha: Bool) {
    stride = width + width % 2
    lumaSize = stride * (height + height % 2)
    self.hasAlpha = hasAlpha
  }

  private var chromaSize: Int { lumaSize / 4 }
  var size: Int { lumaSize + 2 * chromaSize + (hasAlpha ? lumaSize : 0) }

  func planes(at start: UnsafeMutablePointer<UInt8>) -> flipd_planes {
    let blue = start + lumaSize
    let red = blue + chromaSize
    return flipd_planes(luma: start, blue: blue, red: red, alpha: hasAlpha ? red + chromaSize : nil)
  }
}
