import CPixels

/// How a video's planes of Y, U and V stand for colours.
package struct PlaneCoding {
  fileprivate let weights: flipd_plane_coding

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
    weights = flipd_plane_coding(
      black: isFullRange ? 0 : 16, luma: fixed(lumaScale), red_from_v: fixed(redFromV),
      green_from_u: fixed(-blueFromU * blue / green), green_from_v: fixed(-redFromV * red / green),
      blue_from_u: fixed(blueFromU), has_chroma_on_left: hasChromaOnLeft)
  }
}

/// The tables by which a ten-bit video's red, green and blue become linear light, and then sRGB.
package struct LightTables {
  fileprivate let light: [Int16]
  fileprivate let matrix: [Int16]
  fileprivate let levels: [UInt8]

  /// `light` and `sRGBLight` take a sample from 0 to 1 to its light from 0 to 1. `matrix` has three rows, which take
  /// light from the video's primaries to sRGB's.
  package init(isFullRange: Bool, light: (Double) -> Double, matrix: [Float], sRGBLight: (Double) -> Double) {
    precondition(matrix.count == 9)
    let white = Double(1 << FLIPD_LIGHT_BITS)
    // The weights of a `PlaneCoding` bring white to 255 in eight bits, and leave a full range as it is.
    let stepOfWhite = isFullRange ? 1023.0 * 4 : 255.0 * 16
    self.light = (0..<FLIPD_LIGHT_STEPS).map { Int16((light(min(Double($0) / stepOfWhite, 1)) * white).rounded()) }
    self.matrix = matrix.map { Int16(($0 * Float(1 << FLIPD_MATRIX_BITS)).rounded()) }
    var levels: [UInt8] = []
    for level in UInt8.min...UInt8.max {
      let highest = Int(sRGBLight(min((Double(level) + 0.5) / 255, 1)) * white + 1e-6)
      levels += repeatElement(level, count: highest + 1 - levels.count)
    }
    precondition(levels.count == Int(white) + 1)
    self.levels = levels
  }
}

extension Bitmap {
  /// Fills a bitmap whose sides are even from planes of 4:2:0.
  ///
  /// ffmpeg's own quick conversion is off by several levels and repeats each chroma sample, and its exact one takes
  /// longer than all the rest of a frame.
  package func fill(fromPlanes planes: UnsafeRawBufferPointer, as coding: PlaneCoding) {
    precondition((width | height) & 1 == 0 && planes.count == width * height * 3 / 2)
    flipd_from_planes(planes.bindMemory(to: UInt8.self).baseAddress, width, height, coding.weights, storage)
  }

  /// Fills a bitmap whose sides are even from planes of ten bits, in colours other than sRGB's.
  package func fill(from10BitPlanes planes: UnsafeRawBufferPointer, as coding: PlaneCoding, through tables: LightTables)
  {
    precondition((width | height) & 1 == 0 && planes.count == width * height * 3)
    let samples = planes.bindMemory(to: UInt16.self).baseAddress
    flipd_from_10_bit_planes(
      samples, width, height, coding.weights, tables.light, tables.matrix, tables.levels, storage)
  }
}
