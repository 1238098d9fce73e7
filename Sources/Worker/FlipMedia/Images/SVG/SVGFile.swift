import CMedia
import FlipPixels
import FlipProtocol
import FlipScene

/// An SVG drawing. librsvg is called directly, since libvips rounds the size and has 72 units to the inch.
///
/// librsvg gets no base address, and so loads nothing but `data:` URIs.
struct SVGFile {
  /// The markup, unpacked if it was compressed.
  let text: [UInt8]
  /// In pixels, which need not be whole.
  let size: SIMD2<Double>
  /// Whether `SVGViewBox` has had to change what librsvg draws.
  let isEnlarged: Bool
  private let handle: GLibObject
  /// The size that the file gives. It differs from `size` only when it is absurdly small or large.
  private let ownSize: SIMD2<Double>

  private static let longestSide = 0x1p20
  /// In mebibytes.
  private static let largestText = 256
  /// libxml2 reads a text of more than ten million bytes only with its guards off, so they stay on for the others.
  private static let largestGuardedText = 9_000_000
  private static let gzipSignature: [UInt8] = [0x1F, 0x8B]

  /// Whether libxml2 must read it with its guards off.
  var isHuge: Bool { text.count > Self.largestGuardedText }

  /// Whether a file starts as markup, or as a compressed file.
  static func mayBegin(with start: [UInt8]) -> Bool {
    // This passes over spaces, a byte order mark and the zeros of UTF-16.
    let first = start.first { $0 > UInt8(ascii: " ") && UTF8.isASCII($0) }
    let isBlank = start.allSatisfy { (UInt8(ascii: "\t")...UInt8(ascii: " ")).contains($0) }
    return first == UInt8(ascii: "<") || isBlank || start.starts(with: gzipSignature)
  }

  init(_ file: AssetFile) throws {
    let text = try Self.markup(of: file)
    // Other XML is no damaged SVG. The second spelling is UTF-16.
    guard ["svg", "s\0v\0g"].contains(where: { text.firstRange(of: $0.utf8) != nil }) else { throw ImageFormat.unknown }
    try self.init(text: text)
  }

  init(text: [UInt8]) throws {
    self.text = text
    let isHuge = text.count > Self.largestGuardedText
    if isHuge { try SVGLinks.checkEntities(in: text) }
    let asWritten = try Self.handle(for: text, isHuge: isHuge)
    let enlarged = SVGSize.viewBox(of: asWritten).flatMap { SVGViewBox.enlarging($0, in: text, isHuge: isHuge) }
    handle = try enlarged.map { try Self.handle(for: $0, isHuge: isHuge) } ?? asWritten
    isEnlarged = enlarged != nil
    ownSize = SVGSize.of(handle)
    guard ownSize.min() > 0, ownSize.sum().isFinite else {
      throw Problem(.badInput, "is an SVG with no size; give it a viewBox, or a width and a height")
    }
    let growthToOnePixel = max(1 / ownSize.min(), 1)
    let scale = min(growthToOnePixel, Self.longestSide / ownSize.max())
    size = pointwiseMax(ownSize * scale, .one)
  }

  private static func handle(for text: [UInt8], isHuge: Bool) throws -> GLibObject {
    let flags = isHuge ? RSVG_HANDLE_FLAG_UNLIMITED : RSVG_HANDLE_FLAGS_NONE
    let handle = try text.withUnsafeBytes { text in
      let stream = try GLibObject(g_memory_input_stream_new_from_data(text.baseAddress, text.count, nil))
      return try GLibObject(
        GLibError.check(.svg) { rsvg_handle_new_from_stream_sync(stream.typed(), nil, flags, nil, $0) })
    }
    rsvg_handle_set_dpi(handle.typed(), SVGSize.pixelsPerInch)
    return handle
  }

  /// A file's text, unpacked if it is compressed.
  static func markup(of file: AssetFile) throws -> [UInt8] {
    let bytes = try file.bytes(mebibytesAtMost: largestText)
    return bytes.starts(with: gzipSignature) ? try unpacked(bytes) : bytes
  }

  private static func unpacked(_ bytes: [UInt8]) throws -> [UInt8] {
    try bytes.withUnsafeBytes { bytes in
      let packed = try GLibObject(g_memory_input_stream_new_from_data(bytes.baseAddress, bytes.count, nil))
      let gzip = try GLibObject(UnsafeMutableRawPointer(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP)))
      let stream = try GLibObject(g_converter_input_stream_new(packed.typed(), OpaquePointer(gzip.pointer)))
      var text: [UInt8] = []
      var chunk = [UInt8](repeating: 0, count: AssetFile.chunkLength)
      while text.count <= largestText * AssetFile.mebibyte {
        let count = try GLibError.check(.svg) {
          g_input_stream_read(stream.typed(), &chunk, gsize(chunk.count), nil, $0)
        }
        guard count > 0 else { return text }
        text += chunk.prefix(count)
        guard mayBegin(with: Array(text.prefix(ImageFormat.sniffedLength))) else { throw ImageFormat.unknown }
      }
      throw Problem(.badInput, "is larger than \(largestText) MiB once it is unpacked; is it the right file?")
    }
  }

  /// One level of part of the drawing.
  func draw(region: Rect, level: Int) throws -> Bitmap {
    let scale = 1 / SIMD2(level, level).powerOfTwo
    let extent = region.size * scale
    let whole = SIMD2<Int>(pointwiseMax(extent.rounded(.up), .one))
    let bitmap = Bitmap(width: whole.x, height: whole.y)
    try bitmap.drawWithCairo { cairo in
      let zoom = scale * size / ownSize
      cairo_translate(cairo, -region.origin.x * scale.x, -region.origin.y * scale.y)
      cairo_scale(cairo, zoom.x, zoom.y)
      var viewport = RsvgRectangle(x: 0, y: 0, width: ownSize.x, height: ownSize.y)
      _ = try PangoLog.muted {
        try GLibError.check(.svg) { rsvg_handle_render_document(handle.typed(), cairo, &viewport, $0) }
      }
    }
    let reach = (size - region.origin) * scale
    bitmap.fillOutEdges(covered: pointwiseMin(reach - SIMD2(whole) + 1, .one))
    return bitmap
  }
}

extension Bitmap {
  /// A thinner sliver of a pixel has lost its colour to rounding, and takes its neighbour's.
  private static let thinnestSliver = 0.25
  /// No share counts as less, so that none divides by zero.
  private static let leastShare = 1e-3
  private static let alphaChannel = 3

  /// Makes the last column and row, which a drawing covers only by these shares, as solid as the part it covers. The
  /// renderer cuts the picture at its true edge, and would otherwise fade that edge twice.
  fileprivate func fillOutEdges(covered: SIMD2<Double>) {
    func fill(_ pixel: UnsafeMutablePointer<UInt8>, share: Double, neighbour: UnsafeMutablePointer<UInt8>) {
      guard share >= Self.thinnestSliver || pixel == neighbour else {
        return pixel.update(from: neighbour, count: Self.bytesPerPixel)
      }
      let full = Double(UInt8.max)
      let gainToOpaque = full / Double(max(pixel[Self.alphaChannel], 1))
      let gain = min(1 / max(share, Self.leastShare), gainToOpaque)
      for channel in 0..<Self.bytesPerPixel {
        pixel[channel] = UInt8(min((Double(pixel[channel]) * gain).rounded(), full))
      }
    }
    func pixel(_ x: Int, _ y: Int) -> UnsafeMutablePointer<UInt8> { row(y) + Self.bytesPerPixel * max(x, 0) }
    for y in 0..<height where covered.x < 1 {
      fill(pixel(width - 1, y), share: covered.x, neighbour: pixel(width - 2, y))
    }
    for x in 0..<width where covered.y < 1 {
      fill(pixel(x, height - 1), share: covered.y, neighbour: pixel(x, height - 2))
    }
  }
}
