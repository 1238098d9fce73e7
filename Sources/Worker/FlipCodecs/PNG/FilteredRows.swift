import CCodecs
import FlipPixels

/// How a PNG predicts a byte from its neighbours. The raw value is the byte with which a row begins.
enum PNGFilter: UInt8 {
  case sub = 1
  case up
  case average
  case paeth
}

/// A buffer that the vector kernels fill with an image's filtered bytes, on their way to a deflater.
final class FilteredRows {
  /// The most pixels that are filtered at once. A longer row takes several spans, so memory does not grow with it.
  static let longestSpan = Int(FLIPD_PNG_LONGEST_SPAN)
  /// Enough for the longest span and the byte that names its filter.
  private static let spanRoom = (longestSpan + 1) * Pixels.rgba

  private let image: flipd_image
  private let channels: Int
  private let storage: UnsafeMutableBufferPointer<UInt8>
  private var count = 0

  /// Only the first `channels` of each pixel are written. The buffer must not outlive `image`.
  init(of image: Pixels, channels: Int, capacity: Int = spanRoom) {
    precondition(channels == image.channels || channels == Pixels.rgb)
    self.image = flipd_image(image)
    self.channels = channels
    storage = .allocate(capacity: capacity)
  }

  deinit { storage.deallocate() }

  var hasRoomForSpan: Bool { count + Self.spanRoom <= storage.count }

  /// About the bits that the bytes will take once they are deflated.
  var estimatedBits: Int { Int(flipd_png_estimate_bits(storage.baseAddress, count)) }

  func removeAll() { count = 0 }

  func beginRow(with filter: PNGFilter) {
    precondition(count < storage.count)
    storage[count] = filter.rawValue
    count += 1
  }

  func append(_ columns: Range<Int>, ofRow y: Int, by filter: PNGFilter) {
    let size = columns.count * channels
    precondition(columns.count <= Self.longestSpan && count + size <= storage.count)
    precondition(columns.upperBound <= image.width && y < image.height)
    let kind = flipd_png_filter(UInt32(filter.rawValue))
    flipd_png_filter_span(
      image, columns.lowerBound, y, columns.count, channels, kind, storage.baseAddress?.advanced(by: count))
    count += size
  }

  /// Lends the bytes. They are mutable only because both deflate libraries declare their input so.
  func withBytes(_ body: (UnsafeMutableBufferPointer<UInt8>) throws -> Void) rethrows {
    try body(UnsafeMutableBufferPointer(rebasing: storage[..<count]))
  }
}
