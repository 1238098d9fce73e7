import CPixels

/// A frame as it is written: a header, then RGB or straight RGBA.
package final class PackedFrame {
  package let width: Int
  package let height: Int
  package let channels: Int
  package let header: String
  private let storage: UnsafeMutableRawBufferPointer

  package init(width: Int, height: Int, channels: Int, header: String) {
    (self.width, self.height, self.channels, self.header) = (width, height, channels, header)
    storage = .allocate(byteCount: header.utf8.count + width * height * channels, alignment: 64)
    storage.copyBytes(from: header.utf8)
  }

  deinit { storage.deallocate() }

  package func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result {
    try body(UnsafeRawBufferPointer(storage))
  }

  /// Replaces a rectangle with the pixels at the start of `source`, whose rows are as long as the rectangle's.
  package func store(_ source: Bitmap, columns: Range<Int>, rows: Range<Int>) {
    precondition(columns.upperBound <= width && rows.upperBound <= height)
    precondition(columns.count * rows.count * 4 <= source.byteCount)
    guard let pixels = storage.baseAddress?.assumingMemoryBound(to: UInt8.self).advanced(by: header.utf8.count) else {
      return
    }
    let pack = channels == 3 ? flipd_to_rgb : flipd_to_straight_rgba
    for y in rows {
      let from = source.storage + (y - rows.lowerBound) * columns.count * 4
      pack(from, pixels + (y * width + columns.lowerBound) * channels, columns.count)
    }
  }
}
