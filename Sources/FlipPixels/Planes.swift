import CPixels

/// How a video's planes of Y, U and V stand for colours.
package struct PlaneCoding {
  fileprivate let numbers: flipd_plane_coding

  /// `red` and `blue` are their shares in luma. `hasChromaOnLeft` puts a chroma sample on the left one of its two
  /// pixels, and not between them.
  package init(red: Double, blue: Double, isFullRange: Bool, hasChromaOnLeft: Bool) {
    // The limited range has luma from 16 to 235, and chroma from 16 to 240.
    let lumaScale = isFullRange ? 1 : 255.0 / 219
    let chromaScale = isFullRange ? 1 : 255.0 / 224
    let redFromV = 2 * (1 - red) * chromaScale
    let blueFromU = 2 * (1 - blue) * chromaScale
    let green = 1 - red - blue
    func fixed(_ weight: Double) -> Int16 { Int16((weight * Double(1 << FLIPD_PLANE_WEIGHT_BITS)).rounded()) }
    numbers = flipd_plane_coding(
      black: isFullRange ? 0 : 16, luma: fixed(lumaScale), red_from_v: fixed(redFromV),
      green_from_u: fixed(-blueFromU * blue / green), green_from_v: fixed(-redFromV * red / green),
      blue_from_u: fixed(blueFromU), has_chroma_on_left: hasChromaOnLeft)
  }
}

extension Bitmap {
  /// Fills a bitmap whose sides are even from planes of 4:2:0.
  ///
  /// ffmpeg's own quick conversion is off by several levels and repeats each chroma sample, and its exact one takes
  /// longer than all the rest of a frame.
  package func fill(fromPlanes planes: UnsafeRawBufferPointer, as coding: PlaneCoding) {
    precondition((width | height) & 1 == 0 && planes.count == width * height * 3 / 2)
    flipd_from_planes(planes.bindMemory(to: UInt8.self).baseAddress, width, height, coding.numbers, storage)
  }
}
