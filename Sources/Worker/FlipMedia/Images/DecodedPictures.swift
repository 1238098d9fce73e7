import CMedia
import Posix

/// The pictures of a slideshow that are slow to decode, and the pages of a PDF, kept upright and in sRGB in one nameless file on disk.
///
/// A show reads every photo to its end before the first frame, and each worker needs it again for the frames. With this
/// file, which all of the command's workers share, only the first of them decodes it. The pixels are exactly those that
/// decoding gives, so what happens to be kept never changes a frame, and a disk that fails or is full only costs time.
///
/// The file starts with a table of entries, and the pixels follow. An entry takes its room first and gets its key last,
/// so that nobody finds the pixels of a worker that was killed as it wrote them.
///
/// Each worker uses the file from one thread. A lock on the file guards the table against the other workers, and pixels
/// are written outside it, each to room that its worker has reserved.
package struct DecodedPictures {
  /// One row of the table. A row that is not taken is all zeros.
  private struct Entry: BitwiseCopyable {
    var key = Key.zero
    var offset = 0
    var width = 0
    var height = 0
    var bands = 0

    var rowBytes: Int { width * bands }
    var byteCount: Int { rowBytes * height }
  }

  /// The start of the digest of a file's stamp, as its hexadecimal digits.
  private typealias Key = SIMD32<UInt8>

  /// About 230 photos of 12 megapixels.
  package static let usualRoom = 8 << 30
  /// The file takes at most one part in this many of the disk's free room, since the show itself has to fit too.
  private static let diskParts = 4
  private static let mostEntries = 1024
  private static let tableBytes = mostEntries * MemoryLayout<Entry>.stride
  private static let lockDigits = 7
  private static let stripRows = 16

  private let file: Descriptor
  private let room: Int

  /// `room` is the most bytes that the file may grow to.
  package init(in file: Descriptor, room: Int = usualRoom) {
    self.file = file
    self.room = room
  }

  /// Nil unless the picture of the file with this stamp is kept, and can be read.
  func picture(stamped stamp: String) -> Raster? {
    let key = Self.key(of: stamp)
    guard let entry = try? file.whileLocked(run: entries).first(where: { $0.key == key }) else { return nil }
    return try? read(entry)
  }

  /// The picture that is kept, or else what `make` gives, which is then kept. A worker waits while another makes it.
  func picture(stamped stamp: String, orElse make: () throws -> Raster) throws -> Raster {
    // Each picture has a byte to lock, after the table's. Two that share one only wait for each other.
    let byte = 1 + (Int(AssetFile.digest(Array(stamp.utf8)).prefix(Self.lockDigits), radix: 16) ?? 0)
    return try file.whileLocked(byte: byte) {
      if let kept = picture(stamped: stamp) { return kept }
      let made = try make().inMemory()
      try keep(made, stamped: stamp)
      return made
    }
  }

  /// Keeps an image of eight bits, if there is room. Throws only what computing its pixels does.
  func keep(_ image: Raster, stamped stamp: String) throws {
    do {
      guard let (index, reserved) = try file.whileLocked(run: { try reserve(for: image) }) else { return }
      try image.forEachStrip(rows: Self.stripRows) { pixels, rows in
        try file.write(pixels, at: reserved.offset + rows.lowerBound * reserved.rowBytes)
      }
      var entry = reserved
      entry.key = Self.key(of: stamp)
      try file.whileLocked { try write(entry, at: index) }
    } catch is SystemError {
      return
    }
  }

  private static func key(of stamp: String) -> Key {
    Key(AssetFile.digest(Array(stamp.utf8)).utf8.prefix(Key.scalarCount))
  }

  /// The rows of the table that are taken.
  private func entries() throws -> [Entry] {
    var table = [Entry](repeating: Entry(), count: Self.mostEntries)
    _ = try table.withUnsafeMutableBytes { try file.read(into: $0, at: 0) }
    return Array(table.prefix { $0.offset > 0 })
  }

  private func write(_ entry: Entry, at index: Int) throws {
    try withUnsafeBytes(of: entry) { try file.write($0, at: index * MemoryLayout<Entry>.stride) }
  }

  /// Nil when there is no room.
  private func reserve(for image: Raster) throws -> (index: Int, entry: Entry)? {
    let taken = try entries()
    let offset = taken.last.map { $0.offset + $0.byteCount } ?? Self.tableBytes
    let entry = Entry(offset: offset, width: image.width, height: image.height, bands: image.bands)
    let diskShare = try file.freeBytes() / Self.diskParts + offset / Self.diskParts
    guard taken.count < Self.mostEntries, offset + entry.byteCount <= min(room, diskShare) else { return nil }
    try write(entry, at: taken.count)
    return (taken.count, entry)
  }

  private func read(_ entry: Entry) throws -> Raster? {
    let pixels = try UnsafeMutableRawBufferPointer.forRaster(entry.byteCount)
    let size = SIMD2(entry.width, entry.height)
    let image = try Raster(taking: pixels, size: size, bands: entry.bands, format: VIPS_FORMAT_UCHAR)
    return try file.read(into: pixels, at: entry.offset) == entry.byteCount ? image : nil
  }
}
