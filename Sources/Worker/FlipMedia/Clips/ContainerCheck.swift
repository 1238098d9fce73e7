import FlipProtocol

/// What the bytes of a clip or a sound tell before any program is started on them.
///
/// ffmpeg plays many files that are cut off as if they were only short, and follows playlists to other files. So each
/// container's own lengths are compared with the file's size here. Real programs often write those lengths wrong, so
/// each check counts only what a whole file would not have.
enum ContainerCheck {
  /// Whether an MP4 is whole, as far as the lengths of its boxes tell.
  enum End {
    case unremarkable, doubtful, cut
    /// Its index is whole, and its data is shorter than it says. Some programs overstate that, so the packets decide.
    case beforeItsStatedEnd
  }

  private static let sniffedLength = 512
  /// An SVG has named itself within so many bytes, even after a long comment.
  private static let textLength = 16 << 10
  /// No real WAV or AVI has more chunks before its data.
  private static let mostLeadingChunks = 100
  /// Some programs give a WAV's data the length of the whole file, which is too much by its header.
  private static let mostOverstatedBytes = 128
  /// How lists of other files begin: HLS and M3U, ffmpeg's concat, PLS, DASH and SDP.
  private static let listMarks = ["#extm3u", "ffconcat", "file ", "[playlist]", "<mpd", "v=0"]

  /// Of a Matroska file's header and of its segment.
  private static let matroskaIDs = [0x1A45_DFA3, 0x1853_8067]
  /// How a WMV or a WMA begins, and an MPG.
  private static let asfMark = 0x3026_B275
  private static let programStreamMark = 0x0000_01BA
  /// Each packet of a transport stream starts with this byte. A camcorder's MTS puts four bytes before each.
  private static let transportMark = 0x47
  private static let transportLayouts = [(first: 0, length: 188), (first: 4, length: 192)]

  /// Throws for a file that is empty, a playlist, or shorter than it says that it is.
  static func check(_ file: AssetFile) throws {
    let start = try file.fields(at: 0, count: sniffedLength)
    guard start.count > 0 else { throw Problem(.badInput, "is empty") }
    if isList(Array(start.bytes)) {
      throw Problem(
        .badInput, "is a playlist or a concat list, which flipd does not follow; name the clip or sound itself")
    }
    let size = try file.descriptor.status().size
    if try endOfMP4(file) == .cut || isCutMatroska(start, size: size) || isCutGIF(file, start: start) {
      throw Problem.cutOff
    }
  }

  /// How a file of text begins. Nil for any other file.
  static func text(of file: AssetFile) throws -> String? {
    let start = try file.fields(at: 0, count: textLength).bytes
    let isText = start.allSatisfy { $0 >= UInt8(ascii: " ") || "\t\n\r".utf8.contains($0) }
    return isText ? String(decoding: start, as: UTF8.self) : nil
  }

  /// Whether a file begins as one of the containers of clips does.
  static func isClip(_ start: Fields) -> Bool {
    let mark = start.number(at: 0, size: 4)
    if ["ftyp", "moov", "mdat", "wide"].contains(start.name(at: MP4Box.nameField)) { return true }
    if [matroskaIDs[0], asfMark, programStreamMark].contains(mark) { return true }
    if start.name(at: 0) == "RIFF", start.name(at: 8) == "AVI " { return true }
    return transportLayouts.contains { first, length in
      [first, first + length].allSatisfy { start.number(at: $0, size: 1) == transportMark }
    }
  }

  private static func isList(_ start: [UInt8]) -> Bool {
    guard !start.contains(0) else { return false }
    let lines = String(decoding: start, as: UTF8.self).lowercased().split(whereSeparator: \.isNewline)
    return lines.contains { line in
      let text = line.drop { $0.isWhitespace || $0 == "\u{feff}" }
      return listMarks.contains { text.hasPrefix($0) } || (text.hasPrefix("<?xml") && String(text).mentions("<mpd"))
    }
  }

  /// Compares the lengths of the boxes of an MP4 or MOV with the file's size.
  static func endOfMP4(_ file: AssetFile) throws -> End {
    let size = try file.descriptor.status().size
    // Some cameras append bytes of their own, so only a box that matters counts when it runs past the end.
    let essential = ["moov", "moof", "mdat"]
    let leading = essential + ["ftyp", "wide", "free", "skip"]
    var hasIndex = false
    var hasFragments = false
    var walk = MP4Box.walk(over: file)
    while let box = try walk.next() {
      let isFirst = walk.offset == box.length
      guard !isFirst || leading.contains(box.name) else { return .unremarkable }
      if walk.offset > size, box.name == "mdat", hasIndex, !hasFragments { return .beforeItsStatedEnd }
      if walk.offset > size { return essential.contains(box.name) ? .cut : .unremarkable }
      hasIndex = hasIndex || box.name == "moov"
      hasFragments = hasFragments || box.name == "moof"
    }
    // If less than a header is left, it may be the start of another fragment's.
    let rest = try file.fields(at: walk.offset, count: MP4Box.headerLength)
    guard hasFragments, rest.count < MP4Box.headerLength, rest.bytes.contains(where: { $0 != 0 }) else {
      return .unremarkable
    }
    return rest.name(at: MP4Box.nameField).hasPrefix("mo") ? .cut : .doubtful
  }

  /// Whether a WAV, RF64, W64, CAF, AVI or ASF file ends before the samples or frames that it announces.
  static func endsWithinItsData(_ file: AssetFile) throws -> Bool {
    let start = try file.fields(at: 0, count: sniffedLength, isBigEndian: false)
    // One that was written as a stream says that it is as long as can be.
    let endless = (short: 0x7FFF_0000, long: 1 << 48)
    let (stated, leastStreamLength) =
      switch start.name(at: 0) {
      case "RIFF": (try endOfData(inRIFF: file), endless.short)
      case "RF64": (start.number(at: 20, size: 8), endless.long)
      case "riff": (start.number(at: 16, size: 8), endless.long)
      case "caff": (try endOfSamples(inCAF: file), endless.long)
      default: (try endOfData(inASF: file), endless.long)
      }
    return try stated < leastStreamLength && stated > file.descriptor.status().size
  }

  /// A RIFF file is a row of chunks, each with its name and its length. Programs often get the whole file's length
  /// wrong, so only that of the chunk with the data counts.
  private static func endOfData(inRIFF file: AssetFile) throws -> Int {
    let (fileHeader, chunkHeader) = (12, 8)
    var offset = fileHeader
    for _ in 0..<mostLeadingChunks {
      let header = try file.fields(at: offset, count: fileHeader, isBigEndian: false)
      offset += chunkHeader + header.number(at: 4, size: 4)
      if header.name(at: 0) == "data" { return offset - mostOverstatedBytes }
      if (header.name(at: 0), header.name(at: 8)) == ("LIST", "movi") { return offset }
      offset += offset % 2
    }
    return 0
  }

  /// An ASF file is a header and its data, each with an id of 16 bytes and its length. 0 for any other file.
  private static func endOfData(inASF file: AssetFile) throws -> Int {
    guard try file.fields(at: 0, count: 4).number(at: 0, size: 4) == asfMark else { return 0 }
    func length(at offset: Int) throws -> Int {
      try file.fields(at: offset + 16, count: 8, isBigEndian: false).number(at: 0, size: 8)
    }
    let header = try length(at: 0)
    return try header + length(at: header)
  }

  /// After its own header, a CAF file is a row of chunks, each with its name and its length.
  private static func endOfSamples(inCAF file: AssetFile) throws -> Int {
    let chunkHeader = 12
    var offset = 8
    while case let header = try file.fields(at: offset, count: chunkHeader), header.count == chunkHeader {
      offset += chunkHeader + header.number(at: 4, size: 8)
      if header.name(at: 0) == "data" { return offset }
    }
    return 0
  }

  /// libvips takes a GIF that ends within a frame for one with fewer frames.
  private static func isCutGIF(_ file: AssetFile, start: Fields) throws -> Bool {
    guard start.name(at: 0) == "GIF8" else { return false }
    let bytes = try file.bytes(mebibytesAtMost: AssetFile.largestWholeImage)
    /// The length of the palette that follows, by the byte of flags at this place.
    func palette(at place: Int) -> Int {
      let flags = bytes.indices.contains(place) ? Int(bytes[place]) : 0
      return flags & 0x80 == 0 ? 0 : 6 << (flags & 7)
    }
    let header = (length: 13, flags: 10)
    let frameHeader = (length: 11, flags: 9)
    let extensionHeaderLength = 2
    var offset = header.length + palette(at: header.flags)
    while offset < bytes.count {
      switch bytes[offset] {
      case UInt8(ascii: ","): offset += frameHeader.length + palette(at: offset + frameHeader.flags)
      case UInt8(ascii: "!"): offset += extensionHeaderLength
      default: return false
      }
      // The data follows in blocks that each start with their length, up to an empty one.
      while offset < bytes.count, bytes[offset] != 0 { offset += 1 + Int(bytes[offset]) }
      offset += 1
    }
    return offset > bytes.count
  }

  /// A Matroska or WebM file is a header and a segment, each with an id of four bytes and its length.
  private static func isCutMatroska(_ start: Fields, size: Int) -> Bool {
    var offset = 0
    for id in matroskaIDs {
      guard start.number(at: offset, size: 4) == id else { return false }
      offset += 4
      // A length has as many further bytes as it has zeros before its first one. That one is no part of it.
      let first = UInt8(truncatingIfNeeded: start.number(at: offset, size: 1))
      guard first != 0 else { return false }
      let further = first.leadingZeroBitCount
      let highestBits = UInt8.max >> (further + 1)
      let digits = [first & highestBits] + start.part(at: offset + 1, count: further).bytes
      // A file that was written as a stream has all ones.
      if digits[0] == highestBits, digits.dropFirst().allSatisfy({ $0 == .max }) { return false }
      offset += digits.count + digits.reduce(0) { $0 << UInt8.bitWidth | Int($1) }
    }
    return offset > size
  }
}

extension Problem {
  static let cutOff = Problem(.badInput, "is cut off: its data ends before it does; copy or save it again")
}
