import FlipPixels

/// A JPEG, which can be shrunk as it is decoded.
struct JPEGFile: PixelFile {
  private let file: AssetFile
  private let plain: VipsFile

  /// What stops libvips, by its own names.
  private enum Strictness: String { case warning, error }

  /// libjpeg can shrink to an eighth.
  private static let mostHalvings = 3

  init(_ file: AssetFile) throws {
    self.file = file
    plain = try VipsFile(file.descriptor, as: .jpeg)
  }

  var header: PixelHeader { plain.header }

  func load() throws -> Raster { try plain.load() }

  func decode(_ request: PixelRequest) throws -> Bitmap {
    // The zeros of a download that broke off would decode as pixels with no complaint.
    if try JPEGEnding.isZeros(in: file), let mended = try mended() { return try decode(request, from: mended) }
    do {
      return try decodeAllowingQuirks(request)
    } catch let error as VipsError {
      guard let mended = try? mended() else { throw error }
      return try decode(request, from: mended)
    }
  }

  /// libjpeg only warns of damage, so a warning must stop it. It warns too of quirks that leave the picture whole.
  private func decodeAllowingQuirks(_ request: PixelRequest) throws -> Bitmap {
    do {
      return try decode(request, from: plain, failingOn: .warning)
    } catch let error as VipsError where JPEGComplaint(words: error.lines.first ?? "") == .quirk {
      return try decode(request, from: plain)
    }
  }

  /// Nil if the file's ending needs no mending.
  private func mended() throws -> VipsFile? {
    let bytes = try file.bytes(mebibytesAtMost: AssetFile.largestWholeImage)
    guard let mended = try JPEGEnding.mended(bytes) else { return nil }
    return try VipsFile(.memoryFile(mended), as: .jpeg)
  }

  private func decode(_ request: PixelRequest, from file: VipsFile, failingOn: Strictness = .error) throws -> Bitmap {
    // Only by a factor that divides every edge: libjpeg's blocks would otherwise shift a turned or cropped picture.
    let edges = header.size | request.origin | request.extent
    let shrunk = min(request.halvings, Self.mostHalvings, (edges.x | edges.y).trailingZeroBitCount)
    var rest = request
    rest.origin &>>= shrunk
    rest.extent &>>= shrunk
    rest.halvings -= shrunk
    let image = try file.load(["shrink": "\(1 << shrunk)", "fail_on": failingOn.rawValue])
    return try rest.read(image, as: header)
  }
}
