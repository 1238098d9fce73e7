import CMedia

/// Tells a whole JPEG that is padded, or lacks its end marker, from one that is cut off.
///
/// libjpeg only warns of a missing end, whether or not pixels are lost, and decodes the zeros of a broken download as
/// pixels. So the padding is cut off, an end marker is added, and a quick decode shows whether the data still covers
/// every pixel.
enum JPEGEnding {
  private static let markerPrefix: UInt8 = 0xFF
  private static let endOfImage: UInt8 = 0xD9
  private static let startOfScan: UInt8 = 0xDA
  /// The frames with Huffman coding. Arithmetic coding gives no sign of running out of data.
  private static let startOfFrame: ClosedRange<UInt8> = 0xC0...0xC2
  /// Restart markers, and the start of the image.
  private static let bareMarkers: ClosedRange<UInt8> = 0xD0...0xD8
  private static let coefficientsPerBlock = 64
  private static let shortestZeros = 16
  /// What a tool that mends or sends a file may add at its end.
  private static let trailerBytes = [markerPrefix, endOfImage] + " \t\r\n".utf8
  private static let longestTrailer = 256
  /// Fewer equal bytes at the end are no padding.
  private static let shortestPadding = 2
  /// So many of the last bytes of the data may look like the padding after them.
  private static let doubtfulBytes = 2
  /// Places in a segment, counted from its length.
  private static let frameComponentsField = 7
  private static let scanComponentsField = 2
  /// libjpeg decodes fastest at this fraction of the size.
  private static let shrinking: Int32 = 8

  /// Whether the file ends in a run of zeros, but for an end marker or a line break.
  static func isZeros(in file: AssetFile) throws -> Bool {
    let start = max(try file.descriptor.status().size - longestTrailer - shortestZeros, 0)
    return endOfZeros(in: try file.fields(at: start, count: longestTrailer + shortestZeros).bytes) != nil
  }

  /// Where the run of zeros that stands before any trailer ends. Nil if there is none.
  private static func endOfZeros(in bytes: ArraySlice<UInt8>) -> Int? {
    guard let last = bytes.lastIndex(where: { !trailerBytes.contains($0) }) else { return nil }
    return bytes[...last].suffix(shortestZeros).allSatisfy { $0 == 0 } ? last + 1 : nil
  }

  /// The file with no padding and with an end marker. Nil if it ends well as it is. Throws if pixels are missing.
  static func mended(_ bytes: [UInt8]) throws -> [UInt8]? {
    let (marker, hasAllScans) = survey(bytes)
    let data = bytes[..<(marker ?? bytes.count)]
    let zerosEnd = endOfZeros(in: data)
    let padded = data[..<(zerosEnd ?? data.count)]
    let paddingStart = (padded.lastIndex { $0 != padded.last } ?? 0) + 1
    if marker != nil, padded.count - paddingStart < shortestPadding { return nil }
    let latestEnd = paddingStart + doubtfulBytes
    let ends = Array(paddingStart...latestEnd) + [padded.count, data.count]
    let lengths = Set(ends.map { min($0, data.count) }).sorted()
    var runsOut = false
    for length in lengths where hasAllScans || marker != nil {
      let candidate = Array(data.prefix(length)) + [markerPrefix, endOfImage]
      guard let complaint = complaint(about: candidate) else { return candidate }
      // Any other complaint may be of a harmless quirk, which says nothing of the ending.
      if length == latestEnd { runsOut = complaint == .ranOutOfData }
    }
    if marker == nil || (zerosEnd != nil && runsOut) { throw ImageFormat.jpeg.endsEarly }
    return nil
  }

  /// Finds the end marker, and whether the scans before it bring every coefficient to its last bit. A progressive
  /// file that is cut between two scans decodes with no complaint.
  private static func survey(_ bytes: [UInt8]) -> (endMarker: Int?, hasAllScans: Bool) {
    var wanted = Int.max
    var finished = 0
    var place = 0
    while let start = bytes.dropFirst(place).firstIndex(of: markerPrefix), start + 1 < bytes.count {
      let marker = bytes[start + 1]
      if marker == endOfImage { return (start, finished >= wanted) }
      place = start + 1
      if marker == 0 || marker == markerPrefix || bareMarkers.contains(marker) { continue }
      let segment = Fields(bytes: bytes[(start + 2)...])
      place += 1 + segment.number(at: 0, size: 2)
      if startOfFrame.contains(marker) {
        wanted = coefficientsPerBlock * segment.number(at: frameComponentsField, size: 1)
      } else if marker == startOfScan {
        finished += coefficientsFinished(byScan: segment)
      }
    }
    return (nil, finished >= wanted)
  }

  /// How many coefficients a scan brings to their last bit, in all of its components together.
  private static func coefficientsFinished(byScan header: Fields) -> Int {
    let components = header.number(at: scanComponentsField, size: 1)
    // Two bytes describe each component.
    let band = header.part(at: scanComponentsField + 1 + 2 * components)
    let first = band.number(at: 0, size: 1)
    let last = band.number(at: 1, size: 1)
    let lowestBit = band.number(at: 2, size: 1) & 0xF
    return lowestBit == 0 ? components * (last - first + 1) : 0
  }

  /// Nil if it decodes cleanly. libvips misses a warning about the last rows, so this asks TurboJPEG, at an eighth of
  /// the size.
  private static func complaint(about bytes: [UInt8]) -> JPEGComplaint? {
    guard let decoder = tjInitDecompress() else { return .other }
    defer { tjDestroy(decoder) }
    var width: Int32 = 0
    var height: Int32 = 0
    var subsampling: Int32 = 0
    var space: Int32 = 0
    guard tjDecompressHeader3(decoder, bytes, UInt(bytes.count), &width, &height, &subsampling, &space) == 0 else {
      return JPEGComplaint(words: String(cString: tjGetErrorStr2(decoder)))
    }
    let format = space == TJCS_CMYK.rawValue || space == TJCS_YCCK.rawValue ? TJPF_CMYK : TJPF_RGBX
    let small = (SIMD2(width, height) &+ (shrinking - 1)) / shrinking
    let bytesPerPixel = 4
    var pixels = [UInt8](repeating: 0, count: Int(small.x) * Int(small.y) * bytesPerPixel)
    let status = tjDecompress2(
      decoder, bytes, UInt(bytes.count), &pixels, small.x, 0, small.y, format.rawValue, TJFLAG_STOPONWARNING)
    return status == 0 ? nil : JPEGComplaint(words: String(cString: tjGetErrorStr2(decoder)))
  }
}
