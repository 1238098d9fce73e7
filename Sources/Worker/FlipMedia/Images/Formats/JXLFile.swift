import CMedia

/// A JPEG XL file. libjxl is called directly: libvips 8.14 gives an animation's last frame, takes every extra channel
/// for alpha, and tells nothing of HDR.
struct JXLFile: PixelFile {
  private(set) var header: PixelHeader
  private let file: AssetFile
  private let info: JxlBasicInfo
  private var profile: [UInt8]?

  private static let mostBoxBytes = 1 << 20

  static func recognises(_ start: [UInt8]) -> Bool {
    [JXL_SIG_CODESTREAM, JXL_SIG_CONTAINER].contains(JxlSignatureCheck(start, start.count))
  }

  init(_ file: AssetFile) throws {
    let decoder = try JXLDecoding(file, events: [JXL_DEC_COLOR_ENCODING])
    try decoder.run(until: JXL_DEC_COLOR_ENCODING)
    var info = JxlBasicInfo()
    JxlDecoderGetBasicInfo(decoder.pointer, &info)
    self.file = file
    self.info = info
    header = PixelHeader(
      size: [Int(info.xsize), Int(info.ysize)], hasAlpha: info.alpha_bits > 0, isAnimated: info.have_animation != 0)
    var encoding = JxlColorEncoding()
    if flipd_jxl_encoding(decoder.pointer, &encoding), let colours = Self.colours(codedAs: encoding) {
      header.colours = colours
    } else {
      var bytes = [UInt8](repeating: 0, count: flipd_jxl_profile_size(decoder.pointer))
      if !bytes.isEmpty, flipd_jxl_profile(decoder.pointer, &bytes, bytes.count) { profile = bytes }
    }
    header.hasFloats = info.exponent_bits_per_sample > 0
  }

  /// Nil when no standard codes name the colours, and a profile must describe them.
  private static func colours(codedAs encoding: JxlColorEncoding) -> ColourSpace? {
    let primaries = encoding.color_space == JXL_COLOR_SPACE_GRAY ? JXL_PRIMARIES_SRGB : encoding.primaries
    guard encoding.white_point == JXL_WHITE_POINT_D65, primaries != JXL_PRIMARIES_CUSTOM,
      encoding.transfer_function != JXL_TRANSFER_FUNCTION_GAMMA
    else { return nil }
    // libjxl numbers these as the standard does, but has one number for P3 with any white.
    let primariesCode = primaries == JXL_PRIMARIES_P3 ? Primaries.displayP3Code : Int(primaries.rawValue)
    return ColourSpace(primariesCode: primariesCode, transferCode: Int(encoding.transfer_function.rawValue))
  }

  /// The kind of sample that loses nothing, by libjxl's name and by libvips's.
  private var sampleKind: (type: JxlDataType, format: VipsBandFormat) {
    if header.hasFloats { return (JXL_TYPE_FLOAT, VIPS_FORMAT_FLOAT) }
    if info.bits_per_sample > UInt8.bitWidth { return (JXL_TYPE_UINT16, VIPS_FORMAT_USHORT) }
    return (JXL_TYPE_UINT8, VIPS_FORMAT_UCHAR)
  }

  func load() throws -> Raster {
    let decoder = try JXLDecoding(file, events: [JXL_DEC_FULL_IMAGE])
    try decoder.run(until: JXL_DEC_NEED_IMAGE_OUT_BUFFER)
    let (type, format) = sampleKind
    let bands = info.num_color_channels + (header.hasAlpha ? 1 : 0)
    var layout = JxlPixelFormat(num_channels: bands, data_type: type, endianness: JXL_NATIVE_ENDIAN, align: 0)
    var length = 0
    JxlDecoderImageOutBufferSize(decoder.pointer, &layout, &length)
    let pixels = try UnsafeMutableRawBufferPointer.forRaster(length)
    let image = try Raster(taking: pixels, size: header.size, bands: Int(bands), format: format)
    JxlDecoderSetImageOutBuffer(decoder.pointer, &layout, pixels.baseAddress, length)
    try decoder.run(until: JXL_DEC_FULL_IMAGE)
    if let profile { image.attach(profile: profile) }
    return image
  }

  /// The body of a box of metadata, such as `Exif`, which may be compressed. Nil when the file has none.
  static func box(named wanted: String, of file: AssetFile) throws -> [UInt8]? {
    let decoder = try JXLDecoding(file, events: [JXL_DEC_BOX])
    JxlDecoderSetDecompressBoxes(decoder.pointer, 1)
    var name = [CChar](repeating: 0, count: 4)
    while JxlDecoderProcessInput(decoder.pointer) == JXL_DEC_BOX {
      JxlDecoderGetBoxType(decoder.pointer, &name, 1)
      guard name.elementsEqual(wanted.utf8CString.dropLast()) else { continue }
      return [UInt8](unsafeUninitializedCapacity: mostBoxBytes) { buffer, count in
        JxlDecoderSetBoxBuffer(decoder.pointer, buffer.baseAddress, mostBoxBytes)
        JxlDecoderProcessInput(decoder.pointer)
        count = mostBoxBytes - JxlDecoderReleaseBoxBuffer(decoder.pointer)
      }
    }
    return nil
  }

  /// A decoder that has the whole file as its input.
  private final class JXLDecoding {
    let pointer: OpaquePointer?
    private let input: UnsafeMutableBufferPointer<UInt8>

    init(_ file: AssetFile, events: [JxlDecoderStatus]) throws {
      let bytes = try file.bytes(mebibytesAtMost: AssetFile.largestWholeImage)
      input = .allocate(capacity: bytes.count)
      _ = input.initialize(from: bytes)
      pointer = JxlDecoderCreate(nil)
      JxlDecoderSubscribeEvents(pointer, events.reduce(0) { $0 | Int32($1.rawValue) })
      JxlDecoderSetUnpremultiplyAlpha(pointer, 1)
      JxlDecoderSetInput(pointer, input.baseAddress, input.count)
    }

    deinit {
      JxlDecoderDestroy(pointer)
      input.deallocate()
    }

    func run(until event: JxlDecoderStatus) throws {
      switch JxlDecoderProcessInput(pointer) {
      case event: return
      case JXL_DEC_NEED_MORE_INPUT: throw ImageFormat.jxl.endsEarly
      default: throw ImageFormat.jxl.damage("libjxl cannot decode it")
      }
    }
  }
}
