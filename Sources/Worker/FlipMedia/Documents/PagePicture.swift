import FlipPixels
import FlipScene
import FlipWire

/// Part of a PDF's page, as a pyramid of levels.
///
/// Drawing a page takes far longer than a frame. So level 0 has just the pixels that the page covers at its largest, and
/// the page is drawn once, with twice as many along each axis. Every coarser level is halved from that. Only a page that
/// comes much nearer than its keys tell, or whose layer is resized, is drawn again for each doubling.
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
  /// That level has at least this many pixels, along each axis, to one of the screen.
  private static let leastSpare = 1.4
  private static let mostDrawnPixels = 12 << 20
  /// Poppler counts a page's pixels in 32 bits, however few of them are wanted.
  private static let longestPageSide = 0x1p24

  /// `region` is in the page's points. With no `peak`, a pixel of level 0 is one of those.
  package init(
    page: Int, of pageSize: SIMD2<Double>, region asked: Rect, peak: PeakSize?, pixelRatio: Double, stamp: String,
    limits: Limits,
    decoded: DecodedPictures?, open: @escaping () throws -> AssetFile, explain: @escaping (any Error) -> any Error
  ) {
    let region = asked.reaching(edgesOf: pageSize)
    let covered = (region.size * (peak.map { $0.pointsPerPixel * pixelRatio } ?? .one)).rounded(.toNearestOrEven)
    // A power of two keeps the page's pixels in line with the screen's while it is not enlarged.
    let enlargement = max((peak?.enlargement ?? 1) * Self.leastSpare, 1).binade
    size = (pointwiseMax(covered, .one) * enlargement).clamped(
      lowerBound: .one, upperBound: .one * Self.longestPageSide)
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
