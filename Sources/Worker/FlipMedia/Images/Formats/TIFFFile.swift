import CMedia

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

  /// The bits of a subfile's type that mark a smaller copy or a mask.
  private static let notAPage = 0b101

  init(_ file: AssetFile) throws {
    let first = try TIFFDirectory(firstOf: file)
    let bands: Int
    if let odd = try HalfOrDoubleTIFF(file, first) {
      plain = odd
      bands = odd.bands
    } else {
      let usual = try VipsFile(file.descriptor, as: .tiff)
      plain = usual
      bands = usual.metadata.bands
    }
    header = plain.header
    let extras = try first.numbers(.extraSamples)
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
    if let second = try first.next() {
      let subfileType = try second.number(.subfileType) ?? 0
      header.hasMorePages = subfileType & Self.notAPage == 0
    }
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
