// A fence around ISA-L's deflate, which is several times as fast as zlib's.
//
// ISA-L's output depends on the address of its stream: at about one address in 8,000 it gives other bytes, which are
// just as valid. A job must give the same file in every worker, so the stream cannot lie wherever malloc puts it. It
// lies in memory that every process maps at one address.
//
// A deflater is used by one thread. A worker has only one at a time, so it always gets that address. If threads make
// several at once, as tests do, the others lie elsewhere and still give valid streams.

import CCodecLibraries
import FlipProtocol
import Glibc
import Synchronization

final class ISALDeflater: Deflater {
  /// The Huffman code, as ISA-L's level.
  enum Code: UInt32 {
    case fixed = 0
    case perBlock = 1
  }

  /// How far back a match may start, as the bits of that distance.
  enum Window: UInt16 {
    case runsOnly = 1
    case whole = 15
  }

  private let memory: StreamMemory

  init(code: Code, window: Window) throws {
    memory = try StreamMemory.take()
    let stream = memory.stream
    isal_deflate_init(stream)
    stream.pointee.gzip_flag = UInt16(IGZIP_ZLIB)
    stream.pointee.level = code.rawValue
    stream.pointee.hist_bits = window.rawValue
    stream.pointee.level_buf = memory.workspace
    stream.pointee.level_buf_size = UInt32(StreamMemory.workspaceSize)
  }

  deinit { memory.giveBack() }

  func deflate(_ rows: FilteredRows, isLast: Bool, to output: inout [UInt8]) throws {
    let stream = memory.stream
    try rows.withBytes { input in
      stream.pointee.next_in = input.baseAddress
      stream.pointee.avail_in = UInt32(input.count)
      stream.pointee.end_of_stream = isLast ? 1 : 0
      repeat {
        stream.pointee.next_out = memory.output
        stream.pointee.avail_out = UInt32(StreamMemory.outputSize)
        let status = isal_deflate(stream)
        guard status == COMP_OK else { throw Problem(failureIn: "png", code: Int(status)) }
        let count = StreamMemory.outputSize - Int(stream.pointee.avail_out)
        output += UnsafeBufferPointer(start: memory.output, count: count)
      } while stream.pointee.avail_in > 0 || (isLast && !flipd_isal_has_ended(stream))
    }
  }
}

/// One mapping that holds ISA-L's stream, its workspace and its output.
private struct StreamMemory {
  static let workspaceSize = Int(FLIPD_ISAL_WORKSPACE_SIZE)
  static let outputSize = 128 << 10

  /// Together these are the stream's address. Another would do as well, but would change the bytes of a few files.
  private static let usualAddress = 0x20_0000_0000
  private static let streamOffset = 136

  private static let cacheLine = 64
  private static let streamEnd = streamOffset + MemoryLayout<isal_zstream>.size
  private static let workspaceOffset = (streamEnd + cacheLine - 1) / cacheLine * cacheLine
  private static let outputOffset = workspaceOffset + workspaceSize
  private static let size = outputOffset + outputSize

  /// Whether the memory at the usual address is mapped and unused. It is never unmapped, so that nothing else takes it.
  private static let isUsualMemoryIdle = Atomic(false)

  private let start: UnsafeMutableRawPointer

  var stream: UnsafeMutablePointer<isal_zstream> {
    (start + Self.streamOffset).assumingMemoryBound(to: isal_zstream.self)
  }
  var workspace: UnsafeMutablePointer<UInt8> { (start + Self.workspaceOffset).assumingMemoryBound(to: UInt8.self) }
  var output: UnsafeMutablePointer<UInt8> { (start + Self.outputOffset).assumingMemoryBound(to: UInt8.self) }

  static func take() throws -> StreamMemory {
    let usualStart = UnsafeMutableRawPointer(bitPattern: usualAddress)
    let wasIdle = isUsualMemoryIdle.exchange(false, ordering: .acquiring)
    // Without MAP_FIXED, the kernel chooses another address if this one is taken.
    let start =
      wasIdle ? usualStart : mmap(usualStart, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    guard let start, start != MAP_FAILED else { throw Problem(outOfMemoryIn: "png") }
    return StreamMemory(start: start)
  }

  func giveBack() {
    if Int(bitPattern: start) == Self.usualAddress {
      Self.isUsualMemoryIdle.store(true, ordering: .releasing)
    } else {
      munmap(start, Self.size)
    }
  }
}
