import Glibc

extension Pixels {
  /// The smallest box around the pixels that differ from `other`'s. It is empty if none does.
  ///
  /// Only the pixels in `area` are compared. It may reach beyond the image, as the renderer's tiles do.
  package func box(differingFrom other: Pixels, within area: PixelBox) -> PixelBox {
    precondition(other.width == width && other.height == height && other.channels == channels)
    let columns = area.columns.clamped(to: 0..<width)
    let start = columns.lowerBound * channels
    let end = columns.upperBound * channels
    // The box starts inside out and only grows, so each row is searched only to the left and right of it.
    var leftByte = end
    var rightByte = start
    var top: Int?
    var bottom = 0
    for y in area.rows.clamped(to: 0..<height) {
      let pair = RowPair(one: row(y), other: other.row(y))
      if pair.matches(from: start, count: end - start) { continue }
      top = top ?? y
      bottom = y + 1
      leftByte = pair.startOfDifference(in: start..<leftByte)
      rightByte = pair.endOfDifference(in: rightByte..<end)
    }
    guard let top else { return .empty }
    let left = leftByte / channels
    let right = (rightByte + channels - 1) / channels
    return PixelBox(columns: left..<right, rows: top..<bottom)
  }
}

/// The same row of two images. Offsets are in bytes.
private struct RowPair {
  /// Equal bytes are skipped this many at a time, which compiles to one vector comparison.
  private static let step = 16

  let one: UnsafeRawBufferPointer
  let other: UnsafeRawBufferPointer

  func matches(from start: Int, count: Int) -> Bool {
    guard let one = one.baseAddress, let other = other.baseAddress else { return true }
    return memcmp(one + start, other + start, count) == 0
  }

  /// The offset of the first byte that differs, or else the end of the range.
  func startOfDifference(in range: Range<Int>) -> Int {
    var start = range.lowerBound
    while start <= range.upperBound - Self.step, matches(from: start, count: Self.step) { start += Self.step }
    while start < range.upperBound, one[start] == other[start] { start += 1 }
    return start
  }

  /// The offset after the last byte that differs, or else the start of the range.
  func endOfDifference(in range: Range<Int>) -> Int {
    var end = range.upperBound
    while end >= range.lowerBound + Self.step, matches(from: end - Self.step, count: Self.step) { end -= Self.step }
    while end > range.lowerBound, one[end - 1] == other[end - 1] { end -= 1 }
    return end
  }
}
