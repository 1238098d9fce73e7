import FlipProtocol

/// A page of a TIFF. Its other directories are smaller copies and masks.
struct TIFFPage {
  /// The bits of a subfile's type that mark a smaller copy or a mask.
  private static let notAPage = 0b101
  /// A chain of directories may run in a circle. The format's own page numbers end here.
  private static let mostDirectories = 1 << 16
  private static let greyAndRGBSamples = [1, 3]

  let directory: TIFFDirectory
  /// Its place among all directories, from 0, by which libvips knows it.
  let directoryIndex: Int
  /// Upright, in pixels.
  let size: SIMD2<Double>
  let isOpaque: Bool

  /// The first `count` pages, or as many as there are.
  static func all(in file: AssetFile, upTo count: Int = .max) throws -> [TIFFPage] {
    var pages: [TIFFPage] = []
    var next: TIFFDirectory? = try TIFFDirectory(firstOf: file)
    for index in 0..<mostDirectories {
      guard let directory = next else { break }
      let subfileType = try directory.number(.subfileType) ?? 0
      if index == 0 || subfileType & notAPage == 0 { pages.append(try TIFFPage(directory, at: index)) }
      if pages.count == count { break }
      next = try directory.next()
    }
    return pages
  }

  private init(_ directory: TIFFDirectory, at index: Int) throws {
    self.directory = directory
    directoryIndex = index
    let stored = try SIMD2(directory.number(.width) ?? 1, directory.number(.height) ?? 1)
    let orientation = Orientation(code: try directory.number(.orientation) ?? Orientation.upright.code)
    size = pointwiseMax(SIMD2(orientation.turning(stored)), .one)
    isOpaque = Self.greyAndRGBSamples.contains(try directory.number(.samplesPerPixel) ?? 1)
  }
}
