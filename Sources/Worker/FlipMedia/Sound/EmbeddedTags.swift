/// Tells the tags in an MP3 or the like from damage. They stand between frames where files were joined, and at the end.
/// ffmpeg takes their bytes, and a cover's, for packets that it cannot decode.
struct EmbeddedTags {
  private static let id3Marks = [2, 3, 4].map { Array("ID3".utf8) + [$0, 0] }
  private static let apeMark = Array("APETAGEX".utf8)
  private static let shortMarks = ["TAG", "LYRICSBEGIN"].map { Array($0.utf8) }
  /// What ffmpeg takes for a frame can reach this far past a tag.
  private static let overrunBytes = 8192

  private let file: AssetFile
  /// Where the last tag that was found ends.
  private var end = 0

  init(in file: AssetFile) { self.file = file }

  /// Whether a packet holds a part of a tag, and so is no damage. Packets have to be given in the order of the file.
  mutating func overlap(_ packet: Packet) -> Bool {
    guard let position = packet.position else { return false }
    if position < end { return true }
    // A tag follows a frame, which is in this packet or in the one before.
    let start = max(position - Self.overrunBytes, 0)
    guard let near = try? file.fields(at: start, count: 2 * Self.overrunBytes),
      let length = Self.endOfTag(in: near), start + length + Self.overrunBytes > position
    else { return false }
    end = start + length + Self.overrunBytes
    return true
  }

  /// Where the last tag ends that begins in these bytes.
  private static func endOfTag(in fields: Fields) -> Int? {
    func places(of mark: [UInt8]) -> [Int] { fields.bytes.ranges(of: mark).map(\.lowerBound) }
    // ID3 keeps seven bits of its length in each of four bytes.
    let ofID3 = id3Marks.flatMap(places).map { place in
      place + fields.part(at: place + 6, count: 4).bytes.reduce(0) { $0 << 7 | Int($1 & 0x7F) }
    }
    let ofAPE = places(of: apeMark).map { place in
      place + Fields(bytes: fields.bytes, isBigEndian: false).number(at: place + 12, size: 4)
    }
    return (ofID3 + ofAPE + shortMarks.flatMap(places)).max()
  }
}
