import CCodecLibraries
import FlipPixels
import FlipProtocol
import FlipScene

/// A JPEG, by TurboJPEG.
package enum JPEGEncoder: StillEncoder {
  private static let format = FileFormat.jpeg
  private static let leastQualityWithFullChroma = 90

  package static func encode(_ pixels: Pixels, settings: CodecSettings) throws -> [UInt8] {
    try Problem.check(width: pixels.width, height: pixels.height, atMost: format.longestSide, for: format.name)
    guard let compressor = tjInitCompress() else { throw Problem(outOfMemoryIn: format.name) }
    defer { tjDestroy(compressor) }
    let quality = min(max(settings.quality ?? format.defaultQuality, 1), CodecSettings.topOfScale)
    let sampling = quality >= leastQualityWithFullChroma ? TJSAMP_444 : TJSAMP_420
    let layout = pixels.hasAlpha ? TJPF_RGBX : TJPF_RGB
    let flags: Int32 =
      switch settings.effort {
      case .fast: TJFLAG_FASTDCT
      case .balanced: TJFLAG_ACCURATEDCT
      case .small: TJFLAG_ACCURATEDCT | TJFLAG_PROGRESSIVE
      }
    var output: UnsafeMutablePointer<UInt8>?
    var length: UInt = 0
    defer { tjFree(output) }
    let start = pixels.bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
    let status = tjCompress2(
      compressor, start, Int32(pixels.width), Int32(pixels.stride), Int32(pixels.height), layout.rawValue, &output,
      &length, Int32(sampling.rawValue), Int32(quality), flags)
    guard status == 0 else {
      throw Problem(.encoderFailed, "the jpeg encoder failed: \(String(cString: tjGetErrorStr2(compressor)))")
    }
    return Array(UnsafeBufferPointer(start: output, count: Int(length)))
  }
}
