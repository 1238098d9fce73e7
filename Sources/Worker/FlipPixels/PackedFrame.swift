import CPixels

/// A frame as it is written: a header, then RGB or straight RGBA. Both lie in one buffer, so one write sends them.
package final class PackedFrame {
  package let width: Int
  package let height: Int
  package let channels: Int
  package let header: String
  private let storage: UnsafeMutableRawBufferPointer

  /// `channels` is 3 or 4. The pixels are undefined until they are stored.
  package init(width: Int, height: Int, channels: Int, header: String) {
    self.width = width
    self.height = height
    self.channels = channels
    self.header = header
    let cacheLine = 64
    storage = .allocate(byteCount: header.utf8.count + width * height * channels, alignment: cacheLine)
    storage.copyBytes(from: header.utf8)
  }

  deinit { storage.deallocate() }

  /// Lends the header and the pixels.
  package func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result {
    try body(UnsafeRawBufferPointer(storage))
  }

  /// Replaces a rectangle with the pixels at the start of `source`, whose rows are as long as the rectangle's.
  package func store(_ source: Bitmap, columns: Range<Int>, rows: Range<Int>) {
    precondition(Bitmap.byteCount(of: [columns.count, rows.count]) <= source.byteCount)
    store(source.storage, rowLength: columns.count, columns: columns, rows: rows)
  }

  /// Replaces a rectangle with the part of `source` that starts at `corner`.
  package func store(_ source: Bitmap, from corner: SIMD2<Int>, columns: Range<Int>, rows: Range<Int>) {
    precondition(
      corner.min() >= 0 && corner.x + columns.count <= source.width && corner.y + rows.count <= source.height)
    let start = source.row(corner.y) + corner.x * Bitmap.bytesPerPixel
    store(start, rowLength: source.width, columns: columns, rows: rows)
  }

  private func store(_ source: UnsafePointer<UInt8>, rowLength: Int, columns: Range<Int>, rows: Range<Int>) {
    precondition(columns.upperBound <= width && rows.upperBound <= height)
    guard let start = storage.baseAddress?.assumingMemoryBound(to: UInt8.self) else { return }
    let pixels = start + header.utf8.count
    let pack = channels == Bitmap.bytesPerPixel ? flipd_to_straight_rgba : flipd_to_rgb
    for y in rows {
      let from = source + (y - rows.lowerBound) * rowLength * Bitmap.bytesPerPixel
      pack(from, pixels + (y * width + columns.lowerBound) * channels, columns.count)
    }
  }
}
