import CMedia
import FlipPixels
import FlipScene

/// A file of pixels, as opposed to a drawing. Making one reads no more than its header.
protocol PixelFile {
  var header: PixelHeader { get }

  /// All the pixels as the file has them, before they are turned upright or their colours are converted.
  func load() throws -> Raster
  /// Part of the upright picture, in sRGB.
  func decode(_ request: PixelRequest) throws -> Bitmap
  /// What is not drawn as the file asks, for a reason that only its format has.
  func ownWarning() throws -> String?
}

/// What a file says of its pixels.
struct PixelHeader {
  /// As it is shown, after its EXIF orientation.
  var size: SIMD2<Int>
  var hasAlpha: Bool
  var hasFloats = false
  /// Whether the samples are signed integers, or have 32 bits.
  var hasOddIntegers = false
  /// The colours that the file names by a code. They take precedence over a profile.
  var colours: ColourSpace?
  var isAnimated = false
  /// Whether it is an animation that a face's `video` can play.
  var isClip = false
  var hasMorePages = false
}

/// An EXIF orientation, from 1 to 8.
struct Orientation {
  let code: Int

  static let upright = Orientation(code: 1)
  private static let quarterTurns = 5...8
  /// The codes that mirror each axis, after a quarter turn has swapped the two.
  private static let mirrorsX = [2, 3, 6, 7]
  private static let mirrorsY = [3, 4, 7, 8]

  var isUpright: Bool { code <= Self.upright.code }

  /// The size of a stored picture once it is upright.
  func turning(_ size: SIMD2<Int>) -> SIMD2<Int> { Self.quarterTurns.contains(code) ? [size.y, size.x] : size }

  /// Where a point in 0…1 of a stored picture lies once that is upright.
  func upright(_ point: SIMD2<Double>) -> SIMD2<Double> {
    let swapped = Self.quarterTurns.contains(code) ? SIMD2(point.y, point.x) : point
    let isMirrored: SIMDMask<SIMD2<Int64>> = [Self.mirrorsX.contains(code), Self.mirrorsY.contains(code)]
    return swapped.replacing(with: 1 - swapped, where: isMirrored)
  }
}

extension PixelFile {
  func decode(_ request: PixelRequest) throws -> Bitmap { try request.read(load(), as: header, range: judgedRange()) }

  /// The whole picture, upright and in sRGB.
  func converted() throws -> Raster {
    let whole = PixelRequest(region: Rect(origin: .zero, size: SIMD2(header.size)), level: 0)
    return try whole.converted(load(), as: header, range: judgedRange())
  }

  /// What is not drawn as the file asks.
  func warnings(isPagePicked: Bool) throws -> [String] {
    var warnings: [String] = []
    let remedy = header.isClip ? "; to play it, give it as \"video\"" : ""
    if header.isAnimated { warnings.append("is animated, and only its first frame is drawn" + remedy) }
    if header.hasMorePages, !isPagePicked {
      warnings.append("has several pages, and only the first is drawn; \"page\" picks another")
    }
    return warnings + [header.colours?.warning, try judgedRange()?.warning, try ownWarning()].compactMap { $0 }
  }

  func ownWarning() throws -> String? { nil }

  /// Nil where the samples' format tells their range.
  private func judgedRange() throws -> SampleRange? {
    header.hasFloats || header.hasOddIntegers ? try SampleRange(of: load()) : nil
  }
}

/// One level of part of an upright image.
struct PixelRequest {
  var origin: SIMD2<Int>
  var extent: SIMD2<Int>
  var halvings: Int

  private static let leastStripRows = 16

  init(region: Rect, level: Int) {
    origin = SIMD2(region.origin)
    extent = SIMD2(region.size)
    halvings = level
  }

  /// Turns, crops, converts and halves what a loader gave.
  func read(_ loaded: Raster, as header: PixelHeader, range: SampleRange? = nil) throws -> Bitmap {
    try halved(converted(loaded, as: header, range: range))
  }

  /// Crops and halves a picture that is upright and in sRGB already.
  func read(converted image: Raster) throws -> Bitmap { try halved(cropped(image)) }

  fileprivate func converted(_ loaded: Raster, as header: PixelHeader, range: SampleRange?) throws -> Raster {
    var image = loaded
    if !image.orientation.isUpright { image = try image.inMemory().applying("autorot") }
    return try cropped(image).inSRGB(header.colours, range: range ?? SampleRange(image.format))
  }

  private func cropped(_ image: Raster) throws -> Raster {
    guard origin != .zero || extent != [image.width, image.height] else { return image }
    // A loader reads from the top down, and libvips would hold all the rows that one request makes it pass over.
    let passed = min(origin.y, image.height) - Self.leastStripRows
    if passed > 0 {
      let column = ["x": "0", "y": "0", "width": "1", "height": "\(passed)"]
      try image.applying("embed", column).forEachStrip(rows: Self.leastStripRows) { _, _ in }
    }
    let options = [
      "x": "\(-origin.x)", "y": "\(-origin.y)", "width": "\(extent.x)", "height": "\(extent.y)", "extend": "copy",
    ]
    return try image.applying("embed", options)
  }

  /// Reads strip by strip, so that only the halved image is ever whole in memory.
  private func halved(_ image: Raster) throws -> Bitmap {
    let factor = 1 << halvings
    let result = Bitmap(width: (image.width + factor - 1) / factor, height: (image.height + factor - 1) / factor)
    try image.forEachStrip(rows: max(factor, Self.leastStripRows)) { pixels, rows in
      var strip = Bitmap(width: image.width, height: rows.count)
      strip.fill(from: pixels, channels: image.bands)
      for _ in 0..<halvings { strip = strip.halved() }
      result.paste(strip, atRow: rows.lowerBound / factor)
    }
    return result
  }
}
