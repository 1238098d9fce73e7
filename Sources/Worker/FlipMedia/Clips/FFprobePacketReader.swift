import FlipJSON

/// Takes the packets out of ffprobe's JSON while it comes, since a long file has millions.
///
/// They are the objects in the report's first array, and none of their strings holds a bracket or a brace.
struct FFprobePacketReader {
  private enum Place { case beforePackets, amongPackets, afterPackets }

  /// The report so far, with an empty array for its packets.
  private(set) var rest: [UInt8] = []
  private var place = Place.beforePackets
  private var packet: [UInt8] = []
  /// How many objects are open in `packet`.
  private var depth = 0

  private static let chunkBytes = 64 << 10

  /// Reads all that ffprobe writes, and hands on each packet.
  mutating func read(_ ffprobe: FFmpeg, _ handle: (JSON) -> Void) throws {
    while case let chunk = try ffprobe.output.read(upTo: Self.chunkBytes), !chunk.isEmpty {
      take(chunk) { text in
        var reader = JSONReader(text)
        if let fields = try? reader.document() { handle(fields) }
      }
    }
  }

  /// Hands on the text of each packet that these bytes complete.
  private mutating func take(_ bytes: [UInt8], _ handle: ([UInt8]) -> Void) {
    for byte in bytes {
      guard place == .amongPackets else {
        rest.append(byte)
        if place == .beforePackets, byte == UInt8(ascii: "[") { place = .amongPackets }
        continue
      }
      if byte == UInt8(ascii: "{") { depth += 1 }
      if depth > 0 {
        packet.append(byte)
        if byte == UInt8(ascii: "}") { depth -= 1 }
        if depth == 0 {
          handle(packet)
          packet.removeAll(keepingCapacity: true)
        }
      } else if byte == UInt8(ascii: "]") {
        rest.append(byte)
        place = .afterPackets
      }
    }
  }
}
