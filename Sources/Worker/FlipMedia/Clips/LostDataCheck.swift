import FlipProtocol
import FlipScene

/// Finds damage that ffmpeg skips without leaving a gap in time, so that a clip or a sound would only seem shorter.
///
/// Whole files may overstate their lengths, and may hold stray bytes. So a file is refused only when it is shorter than
/// it says and also has a hole or a blank end.
enum LostDataCheck {
  /// A file may be this much shorter than its header says before that counts.
  static let mostMissingSeconds = 0.5
  /// The containers whose headers state a length. That of a transport stream or of a bare row of frames is an estimate.
  private static let statingContainers = ["mp3", "flac", "asf", "matroska"]
  private static let leastBlankBytes = 4096
  private static let chunkHeader = 8
  private static let listHeader = 12

  /// Throws for a file that has such damage.
  static func check(_ file: AssetFile, _ report: FFprobeReport) throws {
    guard let seconds = try timeOfHole(inAVI: file, report) ?? timeOfBlankEnd(of: file, report) else { return }
    throw Problem(.badInput, "is damaged after \(Seconds(seconds)); copy or save it again")
  }

  /// A download or a copy that was given up leaves a file of the full size, which ends in zeros.
  private static func timeOfBlankEnd(of file: AssetFile, _ report: FFprobeReport) throws -> Double? {
    let end = report.streams.compactMap(\.end).max() ?? 0
    let isStated = statingContainers.contains(report.container) && !report.hasGuessedDurations
    let fallsShort = isStated && (report.statedSeconds ?? 0) - end > mostMissingSeconds
    guard fallsShort || report.hasSkipped else { return nil }
    let size = try file.descriptor.status().size
    let tail = try file.fields(at: max(size - leastBlankBytes, 0), count: leastBlankBytes)
    return tail.bytes.allSatisfy { $0 == 0 } ? end : nil
  }

  /// An AVI's stamps only count its chunks, so all that follows a hole would come too early.
  private static func timeOfHole(inAVI file: AssetFile, _ report: FFprobeReport) throws -> Double? {
    guard report.container == "avi", let stream = report.stream(ofType: "video") ?? report.stream(ofType: "audio")
    else { return nil }
    let fallsShort = report.streams.contains { stream in
      guard let last = stream.packets.last else { return false }
      return (stream.integer("nb_frames") ?? 0) > last.decodingStamp + last.duration
    }
    guard fallsShort, let hole = try firstHole(inAVI: file) else { return nil }
    if let frame = stream.packets.frames.last(where: { ($0.position ?? .max) < hole }) {
      return Double(frame.decodingStamp) * (stream.tick ?? 0)
    }
    // A sound's packets are not kept, but its bytes come at a nearly steady rate.
    let share = Double(hole) / Double(max(try file.descriptor.status().size, 1))
    return share * Double(stream.integer("nb_frames") ?? 0) * (stream.tick ?? 0)
  }

  /// The first place among an AVI's frames at which a chunk should begin, and none does.
  private static func firstHole(inAVI file: AssetFile) throws -> Int? {
    let printable = UInt8(ascii: " ")...UInt8(ascii: "~")
    var offset = 0
    var endOfFrames = 0
    while case let header = try file.fields(at: offset, count: listHeader, isBigEndian: false),
      header.count == listHeader
    {
      let isNamed = header.part(at: 0, count: 4).bytes.allSatisfy(printable.contains)
      guard isNamed else { return offset < endOfFrames ? offset : nil }
      let length = header.number(at: 4, size: 4)
      let isList = ["RIFF", "LIST"].contains(header.name(at: 0))
      if isList, header.name(at: chunkHeader) == "movi" { endOfFrames = offset + chunkHeader + length }
      offset += isList ? listHeader : chunkHeader + length + length % 2
    }
    return nil
  }
}

extension FFprobeReport.Stream {
  /// When its last packet ends, in the seconds of the file's stamps.
  fileprivate var end: Double? {
    guard let tick, let last = packets.last else { return nil }
    return Double(last.stamp + lengthOfLastPacket) * tick
  }
}
