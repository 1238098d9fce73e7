import CMedia

/// A Windows or OS/2 bitmap. libvips reads these only through ImageMagick, which would bring hundreds of other
/// decoders within a stranger's reach, so gdk-pixbuf's own BMP loader is asked by name.
struct BMPFile: PixelFile {
  let header: PixelHeader
  private let file: AssetFile
  private let info: Fields
  private let pixelsStart: Int
  private let pixelsEnd: Int
  /// How many bytes before `pixelsEnd` hold no pixel. Some programs leave them out.
  private let lastPadding: Int
  /// The bits of a pixel.
  private let depth: Int
  private let compression: Int

  /// Places in the second header. In the oldest kind the sides have two bytes each, which moves what follows them.
  private enum InfoField {
    static let width = 4
    static let compression = 16
    static let pixelsLength = 20
    static let colourSpace = 56
    static let profileOffset = 112
    static let profileLength = 116
  }

  private static let fileHeaderLength = 14
  private static let pixelsStartField = 10
  /// Of both headers together, with room to spare.
  private static let longestHeaders = 256
  /// The length of the second header is its first field, and tells its kind.
  private static let infoLengths: Set = [12, 40, 52, 56, 64, 108, 124]
  private static let oldestInfoLength = 12
  private static let noCompression = 0
  private static let runLengthCompressions: Set = [1, 2]
  private static let largestProfile = 16 << 20
  private static let greatestDepth = 32
  /// Rows are padded to a multiple of this many bytes.
  private static let rowAlignment = 4
  /// More rows than this are not counted, so that the length of the pixels cannot overflow.
  private static let mostCountedRows = 1 << 28

  static var isAvailable: Bool {
    guard let loader = try? GLibObject(gdk_pixbuf_loader_new_with_type("bmp", nil)) else { return false }
    gdk_pixbuf_loader_close(loader.typed(), nil)
    return true
  }

  static func recognises(_ start: [UInt8]) -> Bool {
    let length = Fields(bytes: start[...], isBigEndian: false).number(at: fileHeaderLength, size: 4)
    return start.starts(with: "BM".utf8) && infoLengths.contains(length)
  }

  init(_ file: AssetFile) throws {
    self.file = file
    let start = try file.fields(at: 0, count: Self.longestHeaders, isBigEndian: false)
    let info = start.part(at: Self.fileHeaderLength, count: start.number(at: Self.fileHeaderLength, size: 4))
    let sideSize = info.count == Self.oldestInfoLength ? 2 : 4
    // A negative height means that the rows run from the top down.
    func side(at field: Int) -> Int { abs(Int(Int32(truncatingIfNeeded: info.number(at: field, size: sideSize)))) }
    let size = SIMD2(side(at: InfoField.width), side(at: InfoField.width + sideSize))
    guard size.min() > 0 else { throw ImageFormat.bmp.damage("its header gives no size") }
    // Two bytes that count planes lie between the sides and the depth.
    let depthField = InfoField.width + 2 * sideSize + 2
    depth = min(info.number(at: depthField, size: 2), Self.greatestDepth)
    compression = info.number(at: InfoField.compression, size: 4)
    self.info = info
    pixelsStart = start.number(at: Self.pixelsStartField, size: 4)
    let isPacked = Self.runLengthCompressions.contains(compression)
    if isPacked {
      pixelsEnd = pixelsStart + info.number(at: InfoField.pixelsLength, size: 4)
      // The length may have been rounded up. `BMPRuns` tells whether the code is whole.
      lastPadding = Self.rowAlignment - 1
    } else {
      let usedLength = (size.x * depth + UInt8.bitWidth - 1) / UInt8.bitWidth
      let rowLength = (usedLength + Self.rowAlignment - 1) / Self.rowAlignment * Self.rowAlignment
      pixelsEnd = pixelsStart + rowLength * min(size.y, Self.mostCountedRows)
      // The fourth byte of a pixel with no mask is spare too.
      let hasSpareByte = depth == 32 && compression == Self.noCompression
      lastPadding = hasSpareByte ? 1 : rowLength - usedLength
    }
    header = PixelHeader(size: size, hasAlpha: depth == 32 || depth == 16 || isPacked)
  }

  /// With no mask for it, the fourth byte of a pixel is spare, but some programs put alpha there.
  func ownWarning() throws -> String? {
    guard depth == 32, compression == Self.noCompression else { return nil }
    let pixelLength = 4
    let spareByte = 3
    let end = min(pixelsEnd, try file.descriptor.status().size)
    var first: UInt8?
    for offset in stride(from: pixelsStart, to: end, by: AssetFile.chunkLength) {
      let chunk = try file.descriptor.read(upTo: min(AssetFile.chunkLength, pixelsEnd - offset), at: offset)
      first = first ?? chunk.dropFirst(spareByte).first
      if stride(from: spareByte, to: chunk.count, by: pixelLength).contains(where: { chunk[$0] != first }) {
        return "may have alpha that its header does not declare, and is drawn opaque; save it as PNG to keep the alpha"
      }
    }
    return nil
  }

  private func isWhole() throws -> Bool {
    guard try file.descriptor.status().size + lastPadding >= pixelsEnd else { return false }
    guard Self.runLengthCompressions.contains(compression) else { return true }
    let code = try file.bytes(mebibytesAtMost: AssetFile.largestWholeImage).dropFirst(pixelsStart)
    return BMPRuns.areWhole(code, size: header.size, depth: depth)
  }

  func load() throws -> Raster {
    // gdk-pixbuf leaves missing rows blank.
    guard try isWhole() else { throw ImageFormat.bmp.endsEarly }
    let loader = try GLibObject(GLibError.check(.bmp) { gdk_pixbuf_loader_new_with_type("bmp", $0) })
    defer { gdk_pixbuf_loader_close(loader.typed(), nil) }
    func feed(_ bytes: [UInt8]) throws {
      _ = try GLibError.check(.bmp) { gdk_pixbuf_loader_write(loader.typed(), bytes, gsize(bytes.count), $0) }
    }
    var offset = 0
    while case let chunk = try file.descriptor.read(upTo: AssetFile.chunkLength, at: offset), !chunk.isEmpty {
      try feed(chunk)
      offset += chunk.count
    }
    if offset < pixelsEnd { try feed([UInt8](repeating: 0, count: pixelsEnd - offset)) }
    // From version 2.44 on, the picture is decoded only as the loader is closed.
    _ = try GLibError.check(.bmp) { gdk_pixbuf_loader_close(loader.typed(), $0) }
    guard let pixbuf = gdk_pixbuf_loader_get_pixbuf(loader.typed()),
      header.size == [Int(gdk_pixbuf_get_width(pixbuf)), Int(gdk_pixbuf_get_height(pixbuf))]
    else { throw ImageFormat.bmp.damage("it holds no picture") }
    let image = try raster(copying: pixbuf)
    if let profile = try profile() { image.attach(profile: profile) }
    return image
  }

  private func raster(copying pixbuf: OpaquePointer) throws -> Raster {
    let bands = Int(gdk_pixbuf_get_n_channels(pixbuf))
    let rowLength = header.size.x * bands
    let pixels = try UnsafeMutableRawBufferPointer.forRaster(rowLength * header.size.y)
    let image = try Raster(taking: pixels, size: header.size, bands: bands, format: VIPS_FORMAT_UCHAR)
    for y in 0..<header.size.y {
      let row = gdk_pixbuf_read_pixels(pixbuf) + y * Int(gdk_pixbuf_get_rowstride(pixbuf))
      pixels.baseAddress?.advanced(by: y * rowLength).copyMemory(from: row, byteCount: rowLength)
    }
    return image
  }

  private func profile() throws -> [UInt8]? {
    // The name of the colour space, MBED for "embedded", is stored backwards.
    guard info.name(at: InfoField.colourSpace) == "DEBM" else { return nil }
    let length = info.number(at: InfoField.profileLength, size: 4)
    guard length > 0 else { return nil }
    let offset = Self.fileHeaderLength + info.number(at: InfoField.profileOffset, size: 4)
    return Array(try file.fields(at: offset, count: min(length, Self.largestProfile)).bytes)
  }
}
