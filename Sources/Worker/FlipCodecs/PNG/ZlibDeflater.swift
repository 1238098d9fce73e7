import CCodecLibraries
import FlipProtocol

/// A fence around zlib's deflate, which is slower than ISA-L's and gives fewer bytes.
final class ZlibDeflater: Deflater {
  /// Which repeats are coded as such. Short ones pay in a drawing, and cost more than they save in a grainy photo.
  enum Strategy { case longMatches, allMatches }

  private static let level: Int32 = 6
  private static let bufferSize = 128 << 10

  /// zlib keeps the stream's address, so the stream must not move.
  private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
  private let buffer = UnsafeMutableBufferPointer<UInt8>.allocate(capacity: bufferSize)

  init(_ strategy: Strategy) throws {
    stream.initialize(to: z_stream())
    let strategyCode = strategy == .longMatches ? Z_FILTERED : Z_DEFAULT_STRATEGY
    let status = flipd_deflate_init(stream, Self.level, MAX_WBITS, MAX_MEM_LEVEL, strategyCode)
    guard status == Z_OK else { throw Problem(outOfMemoryIn: "png") }
  }

  deinit {
    deflateEnd(stream)
    stream.deallocate()
    buffer.deallocate()
  }

  func deflate(_ rows: FilteredRows, isLast: Bool, to output: inout [UInt8]) throws {
    try rows.withBytes { input in
      stream.pointee.next_in = input.baseAddress
      stream.pointee.avail_in = UInt32(input.count)
      repeat {
        stream.pointee.next_out = buffer.baseAddress
        stream.pointee.avail_out = UInt32(buffer.count)
        let status = CCodecLibraries.deflate(stream, isLast ? Z_FINISH : Z_NO_FLUSH)
        guard status != Z_STREAM_ERROR else { throw Problem(failureIn: "png", code: Int(status)) }
        output += UnsafeBufferPointer(rebasing: buffer.dropLast(Int(stream.pointee.avail_out)))
      } while stream.pointee.avail_out == 0
    }
  }
}
