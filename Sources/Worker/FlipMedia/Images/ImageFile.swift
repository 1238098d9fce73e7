import CMedia
import FlipPixels
import FlipProtocol
import FlipScene
import FlipWire

/// An image file whose format is known from its content.
///
/// Every image goes through here, to be checked and to be decoded, so that what a probe accepts is what a frame draws.
/// libvips keeps one error message for the whole process, so images must be opened and decoded on one thread only.
package struct ImageFile {
  private enum Content {
    case pixels(any PixelFile)
    case drawing(SVGFile)
    case page(PDFFile, number: Int, PageInfo)
  }

  private let file: AssetFile
  private var stamp: String { file.stamp }
  private let format: ImageFormat
  private let content: Content
  /// Nil for a format that is not worth keeping.
  private let decoded: DecodedPictures?

  /// A thumbnail of pixels is halved this often. libjpeg can decode at that size, an eighth, and at no smaller one.
  private static let thumbnailHalvings = 3
  /// A drawing's thumbnail is less than twice 2⁸ pixels long.
  private static let thumbnailExponent = 8

  /// Reads the file's header. Throws a `Problem` if it is no image that flipd reads, or is damaged.
  /// Its pixels come from `decoded` once they are kept there.
  package init(_ file: AssetFile, page: Int = 1, decoded: DecodedPictures? = nil) throws {
    try self.init(file, pages: page...page, limits: Limits(), decoded: decoded)
  }

  /// The first of some pages, from 1. The `limits` hold for the programs that read a PDF.
  package init(_ file: AssetFile, pages: ClosedRange<Int>, limits: Limits, decoded: DecodedPictures? = nil) throws {
    let format = try ImageFormat(of: file)
    let page = pages.lowerBound
    if format != .pdf, format != .tiff { try Problem.checkPage(page, among: 1) }
    self.file = file
    self.format = format
    self.decoded = format.isSlowToDecode ? decoded : nil
    content = try Self.explaining(format) {
      switch format {
      case .jpeg: .pixels(try JPEGFile(file))
      case .png: .pixels(try PNGFile(file))
      case .webp, .gif: .pixels(try VipsFile(file.descriptor, as: format))
      case .tiff: .pixels(try TIFFFile(file, page: page))
      case .heif: .pixels(try HEIFFile(file))
      case .jxl: .pixels(try JXLFile(file))
      case .bmp: .pixels(try BMPFile(file))
      case .netpbm: .pixels(try NetpbmFile(file))
      case .svg: .drawing(try SVGFile(file))
      case .pdf: .page(PDFFile(file, limits: limits), number: page, try PDFFile(file, limits: limits).pageInfo(pages))
      }
    }
  }

  /// As it is shown, after its EXIF orientation.
  private var size: SIMD2<Double> {
    switch content {
    case .pixels(let file): SIMD2(file.header.size)
    case .drawing(let file): file.size
    case .page(_, _, let info): info.sizes[0]
    }
  }

  /// What a job needs to know of the image, with what to warn of. Throws if it is past a limit.
  /// `pages` are those with which it was opened, if the job asks for any.
  package func info(limits: Limits, pages: ClosedRange<Int>? = nil) throws -> AssetInfo {
    var info = AssetInfo(stamp: stamp)
    info.size = size
    switch content {
    case .pixels(let file):
      try checkSize(limits: limits)
      info.isOpaque = !file.header.hasAlpha
      info.warnings = try Self.explaining(format) { try file.warnings(isPagePicked: pages != nil) }
    case .drawing(let file):
      info.isVector = true
      let gaps = try SVGWarnings(in: file, limits: limits)
      info.hasText = gaps.hasText
      info.warnings = gaps.warnings
    case .page(_, _, let found):
      info.isVector = true
      info.isOpaque = true
      info.pages = found
    }
    if let pages, info.pages == nil { try note(pages, in: &info, limits: limits) }
    return info
  }

  private func note(_ pages: ClosedRange<Int>, in info: inout AssetInfo, limits: Limits) throws {
    let all = format == .tiff ? try TIFFPage.all(in: file) : []
    let others = all.prefix(pages.upperBound).dropFirst(pages.lowerBound)
    for index in others.indices where others[index].size.x * others[index].size.y > limits[.imagePixels] {
      throw Problem(.limitExceeded, limits.complaint("has too many pixels on page \(index + 1)", past: .imagePixels))
    }
    info.isOpaque = info.isOpaque && others.allSatisfy(\.isOpaque)
    info.pages = PageInfo(count: max(all.count, 1), isPDF: false, sizes: [size] + others.map(\.size))
  }

  /// Throws if the image has more pixels than the limit allows. A drawing has none of its own.
  func checkSize(limits: Limits) throws {
    guard case .pixels(let file) = content, size.x * size.y > limits[.imagePixels] else { return }
    let size = file.header.size
    throw Problem(.limitExceeded, limits.complaint("is \(size.x)×\(size.y) pixels", past: .imagePixels))
  }

  /// Decodes the picture for all workers, if that pays and there is room. Throws for any damage that it meets.
  package func keepDecoded() throws {
    guard let decoded, case .pixels(let file) = content else { return }
    try Self.explaining(format) { try decoded.keep(file.converted(), stamped: stamp) }
  }

  /// Reads every pixel, to find damage past the header.
  package func verify() throws { _ = try thumbnail() }

  /// The whole image at a size that is quick to make.
  func thumbnail() throws -> Bitmap {
    let level =
      switch content {
      case .pixels: size.min() < Double(1 << Self.thumbnailHalvings) ? 0 : Self.thumbnailHalvings
      case .drawing, .page: max(Int(size.max().exponent) - Self.thumbnailExponent, 0)
      }
    return try decode(region: Rect(origin: .zero, size: size), level: level)
  }

  /// One level of part of the upright image.
  func decode(region: Rect, level: Int) throws -> Bitmap {
    try Self.explaining(format) {
      switch content {
      case .pixels(let file):
        let request = PixelRequest(region: region, level: level)
        return try decoded?.picture(stamped: stamp).map(request.read(converted:)) ?? file.decode(request)
      case .drawing(let file):
        return try file.draw(region: region, level: level)
      case .page(let file, let number, _):
        let scale = 1 / SIMD2(repeating: level).powerOfTwo
        let pixels = pointwiseMax((region.size * scale).rounded(.up), .one)
        let drawn = try file.draw(page: number, region: region, pixelsPerPoint: scale, size: SIMD2(pixels))
        return try PixelRequest(region: Rect(origin: .zero, size: pixels), level: 0).read(converted: drawn)
      }
    }
  }

  /// Throws a complaint of libvips as damage to the file.
  static func explaining<Result>(_ format: ImageFormat, _ body: () throws -> Result) throws -> Result {
    vips_error_clear()
    do {
      return try body()
    } catch let error as VipsError {
      throw format.damage(error.description)
    }
  }
}
