import CCodecs
import FlipProtocol

extension Pixels {
  /// The pixels as the C loops take them.
  var image: flipd_image {
    precondition(bytes.count >= width * height * channels)
    let start = bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
    return flipd_image(bytes: start, width: width, height: height, channels: channels, stride: width * channels)
  }
}

extension flipd_image {
  var bounds: flipd_box { flipd_box(left: 0, top: 0, right: width, bottom: height) }

  func cropped(to box: flipd_box) -> flipd_image {
    let start = bytes.advanced(by: box.top * stride + box.left * channels)
    return flipd_image(bytes: start, width: box.width, height: box.height, channels: channels, stride: stride)
  }
}

extension flipd_box {
  /// The top left pixel, which stands in for a frame in which nothing changes.
  static let corner = flipd_box(left: 0, top: 0, right: 1, bottom: 1)

  /// The part of a changed area that lies in an image. The renderer's tiles may reach beyond it.
  init(_ area: ChangedArea, in image: flipd_image) {
    let columns = area.columns.clamped(to: 0..<image.width)
    let rows = area.rows.clamped(to: 0..<image.height)
    self.init(left: columns.lowerBound, top: rows.lowerBound, right: columns.upperBound, bottom: rows.upperBound)
  }

  var width: Int { right - left }
  var height: Int { bottom - top }
  var isEmpty: Bool { width == 0 || height == 0 }
}

extension [UInt8] {
  /// Appends what a C encoder writes to its sink. The encoder returns false if memory ran out.
  mutating func append(encodedAs format: String, by encode: (flipd_sink) -> Bool) throws {
    let succeeded = Swift.withUnsafeMutablePointer(to: &self) { array in
      encode(
        flipd_sink(context: array) { context, bytes, count in
          let array = context?.assumingMemoryBound(to: [UInt8].self)
          array?.pointee.append(contentsOf: UnsafeBufferPointer(start: bytes, count: count))
        })
    }
    guard succeeded else { throw Problem(outOfMemoryIn: format) }
  }
}

extension Problem {
  /// An encoder could not allocate what it needs.
  init(outOfMemoryIn format: String) {
    self.init(.encoderFailed, "the \(format) encoder ran out of memory")
  }

  /// Throws unless both sides of an image fit its format.
  static func check(width: Int, height: Int, atMost side: Int, for format: String) throws {
    guard width > side || height > side else { return }
    let remedy = "make it smaller, or use png"
    throw Problem(.encoderFailed, "a \(format) has at most \(side) pixels a side, not \(width)×\(height); \(remedy)")
  }
}
