import CMedia
import FlipProtocol

/// A TIFF. libvips takes any channel after the colours for alpha, although the file says what each one is.
struct TIFFFile: PixelFile {
  private enum ExtraSample: Int {
    case premultipliedAlpha = 1
    case straightAlpha = 2
  }

  private(set) var header: PixelHeader
  private let plain: any PixelFile
  private let colourBands: Int
  private var alpha: (band: Int, kind: ExtraSample)?

  /// `page` counts from 1.
  init(_ file: AssetFile, page: Int) throws {
    let pages = try TIFFPage.all(in: file, upTo: page + 1)
    try Problem.checkPage(page, among: pages.count)
    let directory = pages[page - 1].directory
    let bands: Int
    if page == 1, let odd = try HalfOrDoubleTIFF(file, directory) {
      plain = odd
      bands = odd.bands
    } else {
      let usual = try VipsFile(file.descriptor, as: .tiff, options: ["page": "\(pages[page - 1].directoryIndex)"])
      plain = usual
      bands = usual.metadata.bands
    }
    header = plain.header
    let extras = try directory.numbers(.extraSamples)
    if extras.isEmpty || extras.count >= bands {
      // Some programs write alpha and do not label it.
      colourBands = bands
    } else {
      colourBands = bands - extras.count
      for (index, extra) in extras.enumerated().reversed() {
        if let kind = ExtraSample(rawValue: extra) { alpha = (colourBands + index, kind) }
      }
      header.hasAlpha = alpha != nil
    }
    header.hasMorePages = pages.count > 1
  }

  func load() throws -> Raster {
    let image = try plain.load()
    if image.isCoded { return image }
    var colours = try image.bands(0..<colourBands)
    guard let alpha else { return colours }
    let opacity = try image.bands(alpha.band..<alpha.band + 1)
    if alpha.kind == .premultipliedAlpha, plain is HalfOrDoubleTIFF {
      return try colours.joined(with: opacity).applying("unpremultiply", ["max_alpha": "1"])
    }
    if alpha.kind == .premultipliedAlpha, image.hasFloats {
      // libvips has divided by alpha as if it ran up to what it assumes, which before 8.15 is 255 even for floats.
      let isRecent = (vips_version(0), vips_version(1)) >= (8, 15)
      let isRight = image.interpretation == VIPS_INTERPRETATION_scRGB && isRecent
      if !isRight { colours = try colours.applying("linear", ["a": "\(1 / Double(UInt8.max))", "b": "0"]) }
    }
    return try colours.joined(with: opacity)
  }
}
