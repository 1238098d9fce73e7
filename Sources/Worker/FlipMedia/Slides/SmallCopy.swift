import CMedia
import FlipPixels
import FlipScene
import FlipWire

/// A slide's picture, decoded once at a size that is quick to search.
package struct SmallCopy {
  /// A picture counts as transparent from this share of clear pixels up. The corners of a window's screenshot do not.
  private static let leastClearShare = 0.002
  private static let halfByte = 128
  /// The places of the colours in a bitmap's pixel, which is the order of their weights too.
  private static let (blue, green, red) = (0, 1, 2)
  private static let lumaWeights = SIMD3(0.114, 0.587, 0.299)

  private let bitmap: Bitmap

  /// The copy has from one to four times `leastPixels`, or all of a smaller picture's. Throws for damage.
  package init(of image: ImageFile, size: SIMD2<Double>, leastPixels: Double) throws {
    let spare = (size.x * size.y / leastPixels).squareRoot()
    bitmap = try image.decode(region: Rect(origin: .zero, size: size), level: max(Int(spare.exponent), 0))
  }

  var size: SIMD2<Double> { SIMD2(SIMD2(bitmap.width, bitmap.height)) }

  /// Nil for a picture that is opaque after all, as most with an alpha channel are.
  package var ink: SlideFacts.Ink? {
    var clear = 0
    var light = 0.0
    var coverage = 0.0
    for y in 0..<bitmap.height {
      for x in 0..<bitmap.width {
        let pixel = bitmap.row(y) + Bitmap.byteCount(of: [x, 1])
        let alpha = bitmap.alpha(x: x, y: y)
        if alpha < Self.halfByte { clear += 1 }
        light += (SIMD3<Double>(SIMD3(pixel[0], pixel[1], pixel[2])) * Self.lumaWeights).sum()
        coverage += Double(alpha)
      }
    }
    guard Double(clear) >= Self.leastClearShare * size.x * size.y else { return nil }
    return light > coverage / 2 ? .light : .dark
  }

  /// Its red, green and blue as they would show over black, stretched to a square.
  func colours(side: Int) throws -> Raster {
    var small = bitmap
    while min(small.width, small.height) >= 2 * side { small = small.halved() }
    return try Self.raster(of: small, bytes: [Self.red, Self.green, Self.blue], size: [side, side])
  }

  /// Its green, which has most of its brightness, stretched to this size.
  func grey(size: SIMD2<Int>) throws -> Raster { try Self.raster(of: bitmap, bytes: [Self.green], size: size) }

  /// `bytes` are the places in a pixel of those that make the bands.
  private static func raster(of bitmap: Bitmap, bytes: [Int], size: SIMD2<Int>) throws -> Raster {
    let count = bitmap.width * bitmap.height
    let stride = Bitmap.byteCount(of: .one)
    let pixels = try UnsafeMutableRawBufferPointer.forRaster(count * bytes.count)
    for (band, byte) in bytes.enumerated() {
      for index in 0..<count { pixels[index * bytes.count + band] = bitmap.storage[index * stride + byte] }
    }
    let whole = try Raster(
      taking: pixels, size: [bitmap.width, bitmap.height], bands: bytes.count, format: VIPS_FORMAT_UCHAR)
    let scale = SIMD2<Double>(size) / SIMD2(SIMD2(bitmap.width, bitmap.height))
    return try whole.applying("resize", ["scale": "\(scale.x)", "vscale": "\(scale.y)", "kernel": "linear"]).inMemory()
  }
}
