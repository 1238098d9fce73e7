import CCodecLibraries
import CCodecs
import FlipPixels
import FlipProtocol
import FlipScene

/// A still WebP, by libwebp.
package enum WebPEncoder: StillEncoder {
  private static let format = FileFormat.webp
  private static let losslessQuality = CodecSettings.topOfScale
  /// How many bits move from busy parts to smooth ones. With libwebp's 50, its quicker methods lose fine texture.
  private static let noiseShaping: Int32 = 35

  package static func encode(_ pixels: Pixels, settings: CodecSettings) throws -> [UInt8] {
    try Problem.check(width: pixels.width, height: pixels.height, atMost: format.longestSide, for: format.name)
    var config = WebPConfig()
    var picture = WebPPicture()
    guard WebPConfigInit(&config) != 0, WebPPictureInit(&picture) != 0 else {
      throw Problem(.encoderFailed, "the installed libwebp is not the one that flipd was built for")
    }
    defer { WebPPictureFree(&picture) }
    configure(&config, for: settings)
    picture.width = Int32(pixels.width)
    picture.height = Int32(pixels.height)

    guard config.lossless == 0, pixels.isOpaque else {
      picture.use_argb = config.lossless
      let importPixels = pixels.hasAlpha ? WebPPictureImportRGBA : WebPPictureImportRGB
      let start = flipd_image(pixels).bytes
      guard importPixels(&picture, start, Int32(pixels.stride)) != 0 else { throw Problem(outOfMemoryIn: format.name) }
      return try compress(&picture, with: config)
    }
    // libwebp's conversion to YUV is slow. Only an image with alpha needs it, to weigh colours by their alpha.
    let layout = YUVLayout(width: pixels.width, height: pixels.height, hasAlpha: false)
    let memory = UnsafeMutablePointer<UInt8>.allocate(capacity: layout.size)
    defer { memory.deallocate() }
    let planes = layout.planes(at: memory)
    flipd_to_webp_yuv(flipd_image(pixels), planes)
    picture.y = planes.luma
    picture.u = planes.blue
    picture.v = planes.red
    picture.y_stride = Int32(layout.stride)
    picture.uv_stride = Int32(layout.stride / 2)
    return try compress(&picture, with: config)
  }

  private static func configure(_ config: inout WebPConfig, for settings: CodecSettings) {
    let quality = settings.quality ?? format.defaultQuality
    if quality == losslessQuality {
      // libwebp's lossless levels run from 0 to 9, and its lossy methods from 0 to 6. Higher ones are slower.
      let level: Int32 =
        switch settings.effort {
        case .fast: 0
        case .balanced: 1
        case .small: 6
        }
      WebPConfigLosslessPreset(&config, level)
      return
    }
    config.quality = Float(quality)
    config.sns_strength = noiseShaping
    config.method =
      switch settings.effort {
      case .fast: 0
      case .balanced: 2
      case .small: 5
      }
  }

  private static func compress(_ picture: inout WebPPicture, with config: WebPConfig) throws -> [UInt8] {
    var config = config
    var output = WebPMemoryWriter()
    WebPMemoryWriterInit(&output)
    defer { WebPMemoryWriterClear(&output) }
    let succeeded = withUnsafeMutablePointer(to: &output) { output in
      picture.writer = WebPMemoryWrite
      picture.custom_ptr = UnsafeMutableRawPointer(output)
      return WebPEncode(&config, &picture) != 0
    }
    if succeeded { return Array(UnsafeBufferPointer(start: output.mem, count: output.size)) }
    switch picture.error_code {
    case VP8_ENC_ERROR_OUT_OF_MEMORY, VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY, VP8_ENC_ERROR_BAD_WRITE:
      throw Problem(outOfMemoryIn: format.name)
    case VP8_ENC_ERROR_PARTITION0_OVERFLOW, VP8_ENC_ERROR_PARTITION_OVERFLOW, VP8_ENC_ERROR_FILE_TOO_BIG:
      throw Problem(.encoderFailed, "the image has too much detail for a webp; lower its size or its quality")
    default:
      throw Problem(failureIn: format.name, code: Int(picture.error_code.rawValue))
    }
  }
}
