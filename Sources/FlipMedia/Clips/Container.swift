import FlipProtocol

/// What the bytes of a clip or a sound tell before any program is started on them.
enum Container {
  private static let sniffedLength = 512
  /// How lists of other files begin: HLS and M3U, ffmpeg's concat, PLS, DASH and SDP.
  private static let listMarks = ["#extm3u", "ffconcat", "file ", "[playlist]", "<mpd", "v=0"]

  /// Throws for a file that is empty, a playlist, or shorter than it says that it is.
  static func check(_ file: AssetFile) throws {
    let start = try file.fields(at: 0, count: sniffedLength)
    guard start.count > 0 else { throw Problem(.badInput, "is empty") }
    if isList(Array(start.bytes)) {
      throw Problem(
        .badInput, "is a playlist or a concat list, which flipd does not follow; name the clip or sound itself")
    }
    let size = try file.descriptor.status().size
    if try isCutMP4(file, size: size) || isCutMatroska(start, size: size) || isCutGIF(file, start: start) {
      throw Problem.cutOff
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

  /// An MP4 or MOV is a row of boxes, each with its length and its name.
  private static func isCutMP4(_ file: AssetFile, size: Int) throws -> Bool {
    let shortHeader = 8
    let longHeader = 16
    let lengthFollowsName = 1
    // Some cameras append bytes of their own, so only a box that matters counts when it runs past the end.
    let essential = ["moov", "moof", "mdat"]
    let leading = essential + ["ftyp", "wide", "free", "skip"]
    var offset = 0
    while offset + shortHeader <= size {
      let header = try file.fields(at: offset, count: longHeader)
      let name = header.name(at: 4)
      var length = header.number(at: 0, size: 4)
      if length == lengthFollowsName { length = header.number(at: shortHeader, size: 8) }
      guard length >= shortHeader, offset > 0 || leading.contains(name) else { return false }
      offset += length
      if offset > size { return essential.contains(name) }
    }
    return false
  }

  /// Whether a WAV is shorter than it says. One that was written as a stream says that it is as long as can be.
  static func isCutWAV(_ file: AssetFile) throws -> Bool {
    let start = try file.fields(at: 0, count: 8, isBigEndian: false)
    let stated = start.number(at: 4, size: 4)
    let leastStreamLength = 0x7FFF_0000
    return try start.name(at: 0) == "RIFF" && stated < leastStreamLength && stated > file.descriptor.status().size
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
    let ids = [0x1A45_DFA3, 0x1853_8067]
    var offset = 0
    for id in ids {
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
