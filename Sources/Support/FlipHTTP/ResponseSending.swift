import CHTTP
import FlipProtocol
import Posix

/// A body that libmicrohttpd asks for piece by piece.
private final class BodySource {
  /// Fills the start of a buffer, and says how many bytes that took. It gives none at the end.
  let read: (UnsafeMutableRawBufferPointer) -> Int

  init(read: @escaping (UnsafeMutableRawBufferPointer) -> Int) { self.read = read }

  /// A response of `length` bytes, which owns this source.
  func response(length: UInt64, pieceBytes: Int) -> OpaquePointer? {
    let fill: MHD_ContentReaderCallback = { context, _, buffer, capacity in
      guard let context else { return FLIPD_HTTP_END_OF_STREAM }
      let source = Unmanaged<BodySource>.fromOpaque(context).takeUnretainedValue()
      let count = source.read(UnsafeMutableRawBufferPointer(start: buffer, count: capacity))
      return count > 0 ? count : FLIPD_HTTP_END_OF_STREAM
    }
    let release: MHD_ContentReaderFreeCallback = { context in
      if let context { Unmanaged<BodySource>.fromOpaque(context).release() }
    }
    let context = Unmanaged.passRetained(self).toOpaque()
    let response = MHD_create_response_from_callback(length, pieceBytes, fill, context, release)
    if response == nil { release(context) }
    return response
  }
}

extension HTTPResponse {
  private static let streamPieceBytes = 4 << 10
  private static let filePieceBytes = 128 << 10

  /// Hands the response to libmicrohttpd, which sends it once the request's callback has returned.
  func send(on connection: OpaquePointer) -> MHD_Result {
    guard let response = try? makeResponse() else { return FLIPD_HTTP_NO }
    defer { MHD_destroy_response(response) }
    for (name, value) in headers { MHD_add_response_header(response, name, value) }
    for value in WarningHeaders.values(for: warnings.map(\.description)) {
      MHD_add_response_header(response, WarningHeaders.name, value)
    }
    return MHD_queue_response(connection, UInt32(status), response)
  }

  private func makeResponse() throws -> OpaquePointer? {
    switch body {
    case .bytes(var bytes):
      return MHD_create_response_from_buffer(bytes.count, &bytes, FLIPD_HTTP_COPY)
    case .file(let file, let part):
      let range = try part ?? 0..<file.status().size
      let copy = try file.duplicateRaw()
      return MHD_create_response_from_fd_at_offset64(UInt64(range.count), copy, UInt64(range.lowerBound))
    case .countedFile(let file):
      let pieceBytes = min(max(file.size, 1), Self.filePieceBytes)
      return BodySource(read: file.readNext).response(length: UInt64(file.size), pieceBytes: pieceBytes)
    case .stream(let next):
      var pending: ArraySlice<UInt8> = []
      let source = BodySource { buffer in
        if pending.isEmpty { pending = ArraySlice(next() ?? []) }
        let piece = pending.prefix(buffer.count)
        buffer.copyBytes(from: piece)
        pending.removeFirst(piece.count)
        return piece.count
      }
      return source.response(length: FLIPD_HTTP_UNKNOWN_SIZE, pieceBytes: Self.streamPieceBytes)
    case .withheld:
      let response = BodySource { _ in 0 }.response(length: FLIPD_HTTP_UNKNOWN_SIZE, pieceBytes: 1)
      if let response { flipd_http_forbid_chunks(response) }
      return response
    }
  }
}
