import FlipPixels
import FlipScene
import FlipWire

/// Part of a PDF's page, as a pyramid of levels.
///
/// Drawing a page takes far longer than a frame. So where the page keeps its size in its layer, level 0 has just the
/// pixels that it covers there, and the page is drawn once, with twice as many along each axis. That serves until it is
/// enlarged by 1.4 times, and every coarser level is halved from it.
package final class PagePicture: Picture {
  package let key: String
  package let size: SIMD2<Double>
  package let pixelsPerUnit: SIMD2<Double>
  package let isOpaque = true
  package let isVector = true
  package let isMadeToMeasure = true
  package private(set) var finestLevel = 0
  private let page: Int
  private let region: Rect
  private let limits: Limits
  private let decoded: DecodedPictures?
  private let open: () throws -> AssetFile
  private let explain: (any Error) -> any Error

  /// The level that is drawn, unless a finer one is needed or it would have more than `mostDrawnPixels`.
  private static let usualLevel = -1
  private static let mostDrawnPixels = 12 << 20
  /// Poppler counts a page's pixels in 32 bits, however few of them are wanted.
  private static let longestPageSide = 0x1p24

  /// `region` is in points. `shownSize` has the pixels that it covers, unless those change.
  package init(
    page: Int, of pageSize: SIMD2<Double>, region asked: Rect, shownSize: SIMD2<Double>?, stamp: String, limits: Limits,
    decoded: DecodedPictures?, open: @escaping () throws -> AssetFile, explain: @escaping (any Error) -> any Error
  ) {
    let region = asked.reaching(edgesOf: pageSize)
    let measured = shownSize.map { $0 * region.size / asked.size } ?? region.size
    size = measured.rounded(.toNearestOrEven).clamped(lowerBound: .one, upperBound: .one * Self.longestPageSide)
    pixelsPerUnit = size / region.size
    key =
      "\(stamp) page \(page)@\(region.origin.x),\(region.origin.y),\(region.size.x),\(region.size.y) in \(size.x),\(size.y)"
    self.page = page
    self.region = region
    self.limits = limits
    self.decoded = decoded
    self.open = open
    self.explain = explain
    finestLevel = finestAffordableLevel
    while (pageSize * pixelsPerUnit / SIMD2(repeating: finestLevel).powerOfTwo).max() > Self.longestPageSide {
      finestLevel += 1
    }
  }

  package func decodedLevel(for level: Int) -> Int {
    var drawn = max(finestLevel, Self.usualLevel)
    while pixels(at: [drawn, drawn]).x * pixels(at: [drawn, drawn]).y > Self.mostDrawnPixels { drawn += 1 }
    return min(level, drawn)
  }

  package func decode(level: Int) throws -> Bitmap {
    let pixels = pixels(at: [level, level])
    func draw() throws -> Raster {
      let pixelsPerPoint = pixelsPerUnit / SIMD2(repeating: level).powerOfTwo
      return try PDFFile(open(), limits: limits).draw(
        page: page, region: region, pixelsPerPoint: pixelsPerPoint, size: pixels)
    }
    do {
      return try ImageFile.explaining(.pdf) {
        let image = try decoded?.picture(stamped: "\(key) at \(level)", orElse: draw) ?? draw()
        return try PixelRequest(region: Rect(origin: .zero, size: SIMD2(pixels)), level: 0).read(converted: image)
      }
    } catch {
      throw explain(error)
    }
  }
}
