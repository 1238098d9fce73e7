import CMedia
import FlipProtocol

/// A TIFF of 16-bit or 64-bit floats, which libvips 8.14 refuses. libtiff reads its rows.
struct HalfOrDoubleTIFF: PixelFile {
  let header: PixelHeader
  let bands: Int
  private let file: AssetFile
  private let directory: TIFFDirectory
  private let bits: Int
  private let orientation: Orientation
  /// Before it is turned upright.
  private let storedSize: SIMD2<Int>

  private static let mostBands = 8
  private static let longestSide = 10_000_000

  /// Nil for any other TIFF.
  init?(_ file: AssetFile, _ directory: TIFFDirectory) throws {
    guard try directory.number(.sampleFormat) == Int(SAMPLEFORMAT_IEEEFP),
      let bits = try directory.number(.bitsPerSample), bits == 16 || bits == 64
    else { return nil }
    self.file = file
    self.directory = directory
    self.bits = bits
    bands = try directory.number(.samplesPerPixel) ?? 1
    orientation = try directory.number(.orientation).map(Orientation.init) ?? .upright
    storedSize = [try directory.number(.width) ?? 0, try directory.number(.height) ?? 0]
    guard storedSize.min() > 0, storedSize.max() <= Self.longestSide, (1...Self.mostBands).contains(bands) else {
      throw ImageFormat.tiff.damage("its header gives no usable size")
    }
    // Alpha follows one band of grey, or three of colour.
    let hasAlpha = bands == 2 || bands > 3
    header = PixelHeader(size: orientation.turning(storedSize), hasAlpha: hasAlpha, hasFloats: true)
  }

  func load() throws -> Raster {
    guard let tiff = TIFFOpen(file.descriptor.procPath, "rm") else { throw VipsError() }
    defer { TIFFClose(tiff) }
    let count = storedSize.x * bands
    guard TIFFIsTiled(tiff) == 0, TIFFScanlineSize(tiff) == count * bits / UInt8.bitWidth else {
      throw Problem(
        .badInput, "has \(bits)-bit floats in tiles or planes, which flipd cannot read; save it with 32-bit floats")
    }
    let pixels = try UnsafeMutableRawBufferPointer.forRaster(count * storedSize.y * MemoryLayout<Float>.size)
    let image = try Raster(taking: pixels, size: storedSize, bands: bands, format: VIPS_FORMAT_FLOAT)
    let samples = pixels.bindMemory(to: Float.self)
    if bits == 16 {
      try readRows(of: Float16.self, from: tiff, into: samples) { Float($0) }
    } else {
      try readRows(of: Double.self, from: tiff, into: samples) { Float($0) }
    }
    image.attach(orientation: orientation)
    let profile = try directory.numbers(.profile).map(UInt8.init(truncatingIfNeeded:))
    if !profile.isEmpty { image.attach(profile: profile) }
    return image
  }

  private func readRows<Stored: Numeric & BitwiseCopyable>(
    of _: Stored.Type, from tiff: OpaquePointer, into samples: UnsafeMutableBufferPointer<Float>,
    converting convert: (Stored) -> Float
  ) throws {
    var row = [Stored](repeating: 0, count: storedSize.x * bands)
    for y in 0..<storedSize.y {
      guard TIFFReadScanline(tiff, &row, UInt32(y), 0) == 1 else { throw VipsError() }
      for index in row.indices { samples[y * row.count + index] = convert(row[index]) }
    }
  }
}
