import CPixels

/// Pixels in memory: premultiplied B, G, R, A, top row first.
///
/// That is the format which llvmpipe samples fastest, so pictures are decoded to it and filtered in it. A bitmap owns
/// its memory and has no lock.
package final class Bitmap {
  /// The weight that stands for 1 in `soften`.
  package static let wholeWeight: Int32 = 256
  /// Past a third, the filter would start to let the finest stripes through again.
  private static let mostWeight = wholeWeight / 3 + 1
  static let bytesPerPixel = 4
  private static let alphaOffset = 3

  package let width: Int
  package let height: Int
  /// For the C libraries that fill and read the pixels.
  package let storage: UnsafeMutablePointer<UInt8>

  /// The pixels are undefined until they are written.
  package init(width: Int, height: Int) {
    self.width = width
    self.height = height
    storage = .allocate(capacity: Self.byteCount(of: [width, height]))
  }

  /// One row of premultiplied red, green, blue and alpha.
  package convenience init(premultipliedRow colors: [SIMD4<UInt8>]) {
    self.init(width: colors.count, height: 1)
    storage.update(from: colors.flatMap { [$0.z, $0.y, $0.x, $0.w] }, count: byteCount)
  }

  deinit { storage.deallocate() }

  /// The memory that a bitmap of this size takes.
  package static func byteCount(of size: SIMD2<Int>) -> Int { size.x * size.y * bytesPerPixel }

  package var byteCount: Int { Self.byteCount(of: [width, height]) }

  /// Rows above and below the bitmap repeat its first and last.
  package func row(_ y: Int) -> UnsafeMutablePointer<UInt8> {
    storage + min(max(y, 0), height - 1) * width * Self.bytesPerPixel
  }

  /// Outside the bitmap, its edges repeat.
  package func alpha(x: Int, y: Int) -> UInt8 {
    row(y)[min(max(x, 0), width - 1) * Self.bytesPerPixel + Self.alphaOffset]
  }

  /// Makes every pixel transparent.
  package func clear() { storage.initialize(repeating: 0, count: byteCount) }

  /// Fills the bitmap from RGB, or from RGBA with straight alpha.
  package func fill(from pixels: UnsafeRawBufferPointer, channels: Int) {
    guard let source = pixels.bindMemory(to: UInt8.self).baseAddress else { return }
    let convert = channels == Self.bytesPerPixel ? flipd_from_straight_rgba : flipd_from_rgb
    convert(source, storage, min(width * height, pixels.count / channels))
  }

  /// Copies a bitmap of the same width over the rows from `y` on.
  package func paste(_ strip: Bitmap, atRow y: Int) {
    precondition(strip.width == width && y + strip.height <= height)
    row(y).update(from: strip.storage, count: strip.byteCount)
  }

  /// A copy of half the size along one axis or both. An odd last row or column stands alone, so that nothing shifts.
  package func halved(across: Bool = true, down: Bool = true) -> Bitmap {
    let half = Bitmap(width: across ? (width + 1) / 2 : width, height: down ? (height + 1) / 2 : height)
    let halve = across ? flipd_halve_both : flipd_halve_down
    for y in 0..<half.height {
      let upper = row(down ? 2 * y : y)
      let lower = row(down ? 2 * y + 1 : y)
      halve(upper, lower, half.row(y), width)
    }
    return half
  }

  /// A copy whose rows are this bitmap's columns.
  package func transposed() -> Bitmap {
    let result = Bitmap(width: height, height: width)
    transpose([width, height], into: result)
    return result
  }

  /// Transposes a block of this size, whose rows lie with no gap at the start of each bitmap's memory.
  package func transpose(_ size: SIMD2<Int>, into target: Bitmap) {
    precondition(Self.byteCount(of: size) <= min(byteCount, target.byteCount))
    flipd_transpose(storage, size.x, size.y, target.storage)
  }

  /// Fills `target` with the part that starts at `corner`, filtered by [w, 256 − 2w, w] ÷ 256 along each axis.
  /// The part must overlap the bitmap, whose edges repeat.
  package func soften(into target: Bitmap, from corner: SIMD2<Int>, weights: SIMD2<Int32>) {
    precondition(corner.x < width && corner.x + target.width > 0)
    guard weights != .zero else { return copy(into: target, from: corner) }
    // The filter reads one pixel more on every side.
    let padded = SIMD2(target.width, target.height) &+ 2
    guard weights.max() <= Self.mostWeight else {
      // Two passes with half the weight blur as much as one with all of it.
      let first = weights.replacing(with: weights / 2, where: weights .> Self.mostWeight)
      let firstPass = Bitmap(width: padded.x, height: padded.y)
      soften(into: firstPass, from: corner &- 1, weights: first)
      return firstPass.soften(into: target, from: .one, weights: weights &- first)
    }
    withUnsafeTemporaryAllocation(of: Int16.self, capacity: padded.x * Self.bytesPerPixel) { scratch in
      for line in 0..<target.height {
        let y = corner.y + line
        flipd_soften(
          row(y - 1), row(y), row(y + 1), width, corner.x, target.width, weights.x, weights.y, scratch.baseAddress,
          target.row(line))
      }
    }
  }

  private func copy(into target: Bitmap, from corner: SIMD2<Int>) {
    let inside = max(-corner.x, 0)..<min(width - corner.x, target.width)
    let step = Self.bytesPerPixel
    for line in 0..<target.height {
      let (source, row) = (row(corner.y + line), target.row(line))
      (row + inside.lowerBound * step).update(
        from: source + (corner.x + inside.lowerBound) * step, count: inside.count * step)
      for x in 0..<inside.lowerBound { (row + x * step).update(from: source, count: step) }
      for x in inside.upperBound..<target.width {
        (row + x * step).update(from: source + (width - 1) * step, count: step)
      }
    }
  }
}
