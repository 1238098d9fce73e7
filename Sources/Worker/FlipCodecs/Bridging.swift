import CCodecs
import FlipPixels
import FlipProtocol

extension flipd_image {
  init(_ pixels: Pixels) {
    let start = pixels.bytes.baseAddress?.assumingMemoryBound(to: UInt8.self)
    self.init(
      bytes: start, width: pixels.width, height: pixels.height, channels: pixels.channels, stride: pixels.stride)
  }
}

extension flipd_box {
  init(_ box: PixelBox) {
    self.init(left: box.left, top: box.top, right: box.right, bottom: box.bottom)
  }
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

  /// An encoder's library failed in a way that the user can do nothing about.
  init(failureIn format: String, code: Int) {
    self.init(.encoderFailed, "the \(format) encoder failed with code \(code)")
  }

  /// Throws unless both sides of an image fit its format.
  static func check(width: Int, height: Int, atMost side: Int, for format: String) throws {
    guard width > side || height > side else { return }
    let remedy = "make it smaller, or use png"
    throw Problem(.encoderFailed, "a \(format) has at most \(side) pixels a side, not \(width)×\(height); \(remedy)")
  }
}
