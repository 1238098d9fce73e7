import CMedia
import FlipProtocol
import FlipWire
import Posix

/// An asset's bytes as an open file, whether they lie on disk or came in a `data:` URI.
package struct AssetFile {
  let descriptor: Descriptor
  /// Differs whenever the bytes do.
  package let stamp: String
  /// False for a `data:` URI, which nothing else can write to.
  private let isOnDisk: Bool

  static let mebibyte = 1 << 20
  /// How much is read at a time of a file that is not read whole.
  static let chunkLength = 64 << 10
  private static let changed = Problem(.badInput, "changed while the job ran; send the job again")

  /// Throws what `PathRules` does for a file, and a `Problem` for a malformed URI.
  package init(_ location: Location) throws {
    switch location {
    case .file(let path, let rules):
      descriptor = try rules.openFile(path)
      stamp = try descriptor.status().stamp
      isOnDisk = true
    case .dataURI(let uri):
      let bytes = try DataURI.contents(of: uri)
      descriptor = try .memoryFile(bytes)
      stamp = Self.digest(bytes)
      isOnDisk = false
    }
  }

  /// Opens the asset as it was probed. Frames that mixed two versions of a file would belong to neither.
  package init(_ location: Location, stamp: String) throws {
    try self.init(location)
    guard self.stamp == stamp else { throw Self.changed }
  }

  /// Runs `reading`, and throws in place of its result if the file has been written to since it was opened.
  func unchanged<Value>(through reading: () throws -> Value) throws -> Value {
    let result = Result(catching: reading)
    if isOnDisk, try descriptor.status().stamp != stamp { throw Self.changed }
    return try result.get()
  }

  /// The whole file. Throws a `Problem` if it is too large.
  func bytes(mebibytesAtMost limit: Int) throws -> [UInt8] {
    let size = try descriptor.status().size
    guard size <= limit * Self.mebibyte else {
      throw Problem(.badInput, "is larger than \(limit) MiB; is it the right file?")
    }
    return try descriptor.read(upTo: size, at: 0)
  }

  /// SHA-256 in hexadecimal.
  static func digest(_ bytes: [UInt8]) -> String {
    guard let text = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, gsize(bytes.count)) else { return "" }
    defer { g_free(text) }
    return String(cString: text)
  }
}
