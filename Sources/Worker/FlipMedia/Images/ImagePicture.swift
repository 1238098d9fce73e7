import FlipPixels
import FlipScene
import FlipWire

/// Part of an image file, as a pyramid of levels that are each half the size of the one before.
package final class ImagePicture: DivisiblePicture {
  package let key: String
  package let isOpaque: Bool
  package let isVector: Bool
  package private(set) var finestLevel = 0
  private let page: Int
  private let region: Rect
  private let isWhole: Bool
  private let location: Location
  private let stamp: String
  private let decoded: DecodedPictures?
  private let explain: (any Error) -> any Error

  /// An image up to this many pixels is decoded once, and halved from there.
  private static let smallArea = 4 << 20
  /// Cairo's coordinates end at 2²³, however little of a drawing is wanted. This leaves a margin.
  private static let longestDrawnSide = 0x1p22

  /// `page` is counted from 1 in the file, and from 0 in `info`. `explain` adds the image's name and place to an error.
  package init(
    _ info: AssetInfo, at location: Location, page: (number: Int, index: Int) = (1, 0), region: Rect,
    decoded: DecodedPictures?,
    explain: @escaping (any Error) -> any Error
  ) {
    let whole = info.pages.flatMap { $0.sizes.dropFirst(page.index).first } ?? info.size
    let region = info.isVector ? region.reaching(edgesOf: whole) : region
    let file = page.number == 1 ? info.stamp : "\(info.stamp) page \(page.number)"
    key = "\(file)@\(region.origin.x),\(region.origin.y),\(region.size.x),\(region.size.y)"
    self.page = page.number
    isOpaque = info.isOpaque
    isVector = info.isVector
    stamp = info.stamp
    isWhole = region.size == whole
    self.region = region
    self.location = location
    self.decoded = decoded
    self.explain = explain
    guard isVector else { return }
    finestLevel = finestAffordableLevel
    while info.size.max() / SIMD2(finestLevel, 0).powerOfTwo.x > Self.longestDrawnSide { finestLevel += 1 }
  }

  package var size: SIMD2<Double> { region.size }

  package func decodedLevel(for level: Int) -> Int {
    var coarsest = max(finestLevel, 0)
    while isWorthSkipping(level: coarsest) { coarsest += 1 }
    return min(level, coarsest)
  }

  /// Whether a level is so large that decoding the next one directly is better than halving this one.
  private func isWorthSkipping(level: Int) -> Bool {
    let extent = pixels(at: [level, level])
    guard extent.x * extent.y > Self.smallArea else { return false }
    guard isVector else { return true }
    // A crop of a drawing starts on a whole pixel only at level 0 and finer.
    let nextPixel = Double(2 << level)
    return isWhole && size.min() > nextPixel
  }

  package func decode(level: Int) throws -> Bitmap { try decode(region, level: level) }

  package func decode(level: Int, part: PixelBox) throws -> Bitmap {
    let pixel = SIMD2(repeating: level).powerOfTwo
    let start = SIMD2<Double>(SIMD2(part.left, part.top)) * pixel
    let end = pointwiseMin(SIMD2<Double>(SIMD2(part.right, part.bottom)) * pixel, size)
    return try decode(Rect(origin: region.origin + start, size: end - start), level: level)
  }

  private func decode(_ region: Rect, level: Int) throws -> Bitmap {
    do {
      let file = try ImageFile(AssetFile(location, stamp: stamp), page: page, decoded: decoded)
      return try file.decode(region: region, level: level)
    } catch {
      throw explain(error)
    }
  }
}

extension Rect {
  /// A region ends on a whole pixel, and a drawing need not. This is the region with the drawing's own edges.
  func reaching(edgesOf drawing: SIMD2<Double>) -> Rect {
    let reachesEdge = end .>= drawing.rounded(.toNearestOrEven)
    return Rect(origin: origin, size: end.replacing(with: drawing, where: reachesEdge) - origin)
  }
}
