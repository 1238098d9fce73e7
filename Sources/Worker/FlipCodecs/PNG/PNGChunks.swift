import CCodecLibraries
import FlipPixels
import FlipScene

/// Writes the parts that a PNG and an animated PNG share.
struct PNGChunks {
  private static let signature: [UInt8] = [0x89] + "PNG\r\n\u{1a}\n".utf8
  private static let bitDepth: UInt8 = 8
  private static let trueColor: UInt8 = 2
  private static let trueColorWithAlpha: UInt8 = 6
  private static let mostReservedBytes = 16 << 20

  private(set) var bytes: [UInt8] = []

  /// Writes the signature and the header.
  mutating func begin(width: Int, height: Int, channels: Int) {
    bytes += Self.signature
    add("IHDR") { body in
      body.append(bigEndian: width, size: 4)
      body.append(bigEndian: height, size: 4)
      body += [Self.bitDepth, channels == Pixels.rgba ? Self.trueColorWithAlpha : Self.trueColor]
      // Deflate, a filter for each row, and no interlacing.
      body += [0, 0, 0]
    }
  }

  /// Adds an image's pixels as one chunk. With a sequence number, they are a later frame of an animation.
  mutating func add(_ image: Pixels, channels: Int, effort: Output.Effort, sequenceNumber: Int? = nil) throws {
    // A photo shrinks to about half. Room for that spares the array from being copied as it grows.
    if sequenceNumber == nil {
      bytes.reserveCapacity(min(image.width * image.height * channels * 2 / 3, Self.mostReservedBytes))
    }
    try add(sequenceNumber == nil ? "IDAT" : "fdAT") { body in
      if let sequenceNumber { body.append(bigEndian: sequenceNumber, size: 4) }
      try PNGCompressor(image: image, channels: channels).compress(effort: effort, to: &body)
    }
  }

  mutating func end() {
    add("IEND") { _ in }
  }

  /// Adds a chunk with its length and checksum. `appendBody` appends its contents.
  mutating func add(_ name: String, appendBody: (inout [UInt8]) throws -> Void) rethrows {
    let lengthStart = bytes.count
    bytes.append(bigEndian: 0, size: 4)
    let nameStart = bytes.count
    bytes += name.utf8
    let bodyStart = bytes.count
    try appendBody(&bytes)
    var length: [UInt8] = []
    length.append(bigEndian: bytes.count - bodyStart, size: 4)
    bytes.replaceSubrange(lengthStart..<nameStart, with: length)
    let checksum = bytes[nameStart...].withUnsafeBufferPointer { crc32_gzip_refl(0, $0.baseAddress, UInt64($0.count)) }
    bytes.append(bigEndian: Int(checksum), size: 4)
  }
}

extension [UInt8] {
  /// Appends a number's lowest `size` bytes, the highest first.
  mutating func append(bigEndian number: Int, size: Int) {
    for place in (0..<size).reversed() { append(UInt8(truncatingIfNeeded: number >> (UInt8.bitWidth * place))) }
  }
}
