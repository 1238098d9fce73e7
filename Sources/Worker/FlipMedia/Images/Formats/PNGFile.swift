/// A PNG, with the chunks about colour and animation that libvips passes over.
struct PNGFile: PixelFile {
  private(set) var header: PixelHeader
  private let plain: VipsFile

  private static let signatureLength = 8
  /// A chunk has its length and its name before its body, and a checksum after it.
  private static let nameField = 4
  private static let bodyField = 8
  private static let checksumLength = 4
  /// cHRM is the longest chunk that is read.
  private static let longestBody = 32
  /// gAMA and cHRM count in hundred-thousandths.
  private static let unit = 100_000.0

  /// Chromium shows a PNG with a television's curve by ITU-R BT.1886, although it shows such an AVIF as sRGB.
  private static let television = Transfer.gamma(2.4)

  init(_ file: AssetFile) throws {
    plain = try VipsFile(file.descriptor, as: .png)
    header = plain.header
    let chunks = try Self.chunksBeforePixels(of: file)
    let frameCount = chunks["acTL"]?.number(at: 0, size: 4) ?? 0
    header.isAnimated = frameCount > 1
    header.colours = Self.colours(in: chunks, hasProfile: plain.metadata.profile != nil)
  }

  /// Nil when a profile decides, or the colours are sRGB. The order of precedence is the PNG specification's.
  private static func colours(in chunks: [String: Fields], hasProfile: Bool) -> ColourSpace? {
    // Its four bytes are the primaries, the transfer, the matrix and the range.
    if let codes = chunks["cICP"], codes.count == 4 {
      return ColourSpace(
        primariesCode: codes.number(at: 0, size: 1), transferCode: codes.number(at: 1, size: 1),
        isFullRange: codes.number(at: 3, size: 1) != 0, television: television)
    }
    guard !hasProfile, chunks["sRGB"] == nil else { return nil }
    guard let inverseGamma = chunks["gAMA"]?.number(at: 0, size: 4), inverseGamma > 0 else { return nil }
    return ColourSpace(gamma: unit / Double(inverseGamma), primaries: chunks["cHRM"].map(primaries(in:)) ?? .sRGB)
  }

  private static func primaries(in chunk: Fields) -> Primaries {
    func number(_ index: Int) -> Double { Double(chunk.number(at: 4 * index, size: 4)) / unit }
    func point(_ index: Int) -> SIMD2<Double> { [number(2 * index), number(2 * index + 1)] }
    return Primaries(red: point(1), green: point(2), blue: point(3), white: point(0))
  }

  func load() throws -> Raster { try plain.load() }

  /// The start of the body of each chunk before the first `IDAT`, by its name.
  static func chunksBeforePixels(of file: AssetFile) throws -> [String: Fields] {
    var chunks: [String: Fields] = [:]
    var offset = signatureLength
    while true {
      let chunk = try file.fields(at: offset, count: bodyField + longestBody)
      let name = chunk.name(at: nameField)
      guard chunk.count > bodyField, name != "IDAT" else { return chunks }
      let length = chunk.number(at: 0, size: 4)
      chunks[name] = chunk.part(at: bodyField, count: length)
      offset += bodyField + length + checksumLength
    }
  }
}
