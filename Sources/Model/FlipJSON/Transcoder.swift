import Glibc

/// Turns text of one encoding into UTF-8, by the C library's iconv.
package final class Transcoder {
  private static let chunkBytes = 16 << 10

  private let converter: iconv_t

  /// Nil when iconv knows no encoding of this name.
  package init?(from encoding: String) {
    guard let converter = iconv_open("UTF-8", encoding), Int(bitPattern: converter) != -1 else { return nil }
    self.converter = converter
  }

  deinit { iconv_close(converter) }

  /// Converts up to the first bytes that are no character, and takes what it has converted out of `bytes`.
  package func convert(_ bytes: inout ArraySlice<UInt8>) -> [UInt8] {
    var text: [UInt8] = []
    var unread = bytes.count
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: Self.chunkBytes) { chunk in
      /// Returns whether it stopped only for lack of room.
      func fillChunk(from source: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>?) -> Bool {
        var end = chunk.baseAddress
        var room = chunk.count
        let isFull = iconv(converter, source, &unread, &end, &room) == -1 && errno == E2BIG
        text += UnsafeRawBufferPointer(chunk).dropLast(room)
        return isFull
      }
      bytes.withUnsafeBytes { input in
        var next = UnsafeMutablePointer(mutating: input.assumingMemoryBound(to: CChar.self).baseAddress)
        while fillChunk(from: &next) {}
      }
      // Some encodings hold a letter back in case an accent follows it.
      _ = fillChunk(from: nil)
    }
    bytes = bytes.suffix(unread)
    return text
  }
}
