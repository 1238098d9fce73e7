import FlipJSON
import FlipProtocol

/// What ffprobe says of a file's streams and of every packet in them.
///
/// Headers round or guess durations and frame rates, so all times are taken from the packets, which ffprobe lists with
/// next to no decoding. Making a report blocks the calling thread until ffprobe has read the whole file.
struct FFprobeReport {
  /// One track of the file.
  struct Stream {
    let fields: JSON
    /// As the report has it.
    let container: String
    let packets: PacketSummary

    func text(_ key: String) -> String? { fields[key]?.text }
    func integer(_ key: String) -> Int? { fields.integer(key) }

    /// A fraction above 0, which is written as "30000/1001" or as "4:3".
    func ratio(_ key: String) -> Double? {
      let parts = (text(key) ?? "").split { $0 == "/" || $0 == ":" }.compactMap { UInt32($0) }
      guard parts.count == 2, !parts.contains(0) else { return nil }
      return Double(parts[0]) / Double(parts[1])
    }

    /// The seconds of one stamp.
    var tick: Double? { ratio("time_base") }

    /// Whether ffmpeg has a decoder for it, and has found out what that gives.
    var isDecodable: Bool {
      guard text("codec_name") != nil else { return false }
      if packets.type == "video" { return text("pix_fmt") != nil }
      return text("sample_fmt") != nil && (integer("channels") ?? 0) > 0
    }

    func isMarked(as disposition: String) -> Bool { fields["disposition"]?.integer(disposition) == 1 }

    /// The piece of side data that has this key.
    func sideData(with key: String) -> JSON? { fields["side_data_list"]?.items?.first { $0[key] != nil } }
  }

  private static let entries = """
    \(Packet.entries):format=format_name,duration:format_tags:\
    stream=index,codec_type,codec_name,width,height,sample_aspect_ratio,pix_fmt,color_range,color_space,\
    color_transfer,color_primaries,chroma_location,field_order,has_b_frames,r_frame_rate,time_base,start_pts,\
    duration_ts,nb_frames,sample_fmt,sample_rate,channels:\
    stream_disposition=default,attached_pic:stream_tags:stream_side_data
    """

  /// What is read past a late stream's first packet to learn what it holds, and the most that is read in all.
  private static let analysis = (marginBytes: 5 << 20, mostBytes: 256 << 20)
  /// Tags travel with every job that has the clip, so lyrics and the like are left out.
  private static let tagLimits = (count: 200, bytes: 256)
  /// What the demuxers of Matroska and Ogg say before they skip ahead. Other messages come for healthy files too.
  private static let signsOfSkipping = [
    "of an EBML number", "by an EBML number", "exceeds containing master element", "CRC mismatch!",
  ]

  /// The first of its demuxer's names, such as `mov`.
  let container: String
  /// Whether the streams' durations are guesses from the file's size.
  let hasGuessedDurations: Bool
  /// How long its header says that it lasts.
  let statedSeconds: Double?
  /// Whether the file has ended before all of a packet was read.
  let hasShortPacket: Bool
  /// Whether the demuxer has passed over bytes that made no sense to it.
  let hasSkipped: Bool
  /// As `MediaInfo` has them.
  let tags: [String: String]
  /// What every ffmpeg has to be told, to find the streams that this report has.
  let analysedBytes: Int?
  let streams: [Stream]
  /// The position in the file of the last stream whose format ffprobe had not found out when it stopped looking.
  private let startOfUnknownStream: Int?

  /// Throws `unreadable` with ffprobe's words when the file is of no format that is allowed.
  init(of file: AssetFile, unreadable: (_ complaint: String) -> Problem) throws {
    func report(analysing bytes: Int?) throws -> FFprobeReport {
      try FFmpeg.retryingIfKilled { try FFprobeReport(of: file, analysing: bytes, unreadable: unreadable) }
    }
    let quick = try report(analysing: nil)
    // By itself ffprobe looks only at the first five seconds, and a picture or a sound may start later.
    let needed = quick.startOfUnknownStream.map { min(max($0, 0) + Self.analysis.marginBytes, Self.analysis.mostBytes) }
    self = try needed.map(report(analysing:)) ?? quick
  }

  private init(of file: AssetFile, analysing bytes: Int?, unreadable: (_ complaint: String) -> Problem) throws {
    let input = try FFmpeg.input(file, analysing: bytes)
    let options = "-v warning -of json=compact=1 -show_entries \(Self.entries) \(input)"
    let ffprobe = try FFmpeg(.ffprobe, options, reading: file)
    var packetReader = FFprobePacketReader()
    var packets: [Int: PacketSummary] = [:]
    try packetReader.read(ffprobe) { fields in
      guard let index = fields.integer("stream_index") else { return }
      packets[index, default: PacketSummary(type: fields["codec_type"]?.text ?? "")].add(fields)
    }
    if let failure = try ffprobe.failure() {
      if ffprobe.complaints.mentions("moov atom not found") { throw Problem.cutOff }
      throw unreadable(ffprobe.complaints.mentions("not on whitelist") ? "it is of another format" : failure)
    }
    let complaints = ffprobe.complaints
    // A Matroska file that was written as a stream does not tell by its own sizes that it is cut off.
    if complaints.mentions("File ended prematurely") { throw Problem.cutOff }
    var reader = JSONReader(packetReader.rest)
    guard let report = try? reader.document() else { throw unreadable("ffprobe's report is not JSON") }
    let container = String(report["format"]?["format_name"]?.text?.prefix { $0 != "," } ?? "")
    self.container = container
    analysedBytes = bytes
    hasGuessedDurations = complaints.mentions("Estimating duration from bitrate")
    statedSeconds = report["format"]?["duration"]?.text.flatMap { Double($0) }
    hasShortPacket = complaints.mentions("Packet corrupt")
    hasSkipped = Self.signsOfSkipping.contains(where: complaints.mentions)
    let streams = (report["streams"]?.items ?? []).enumerated().map { index, fields in
      Stream(fields: fields, container: container, packets: packets[index] ?? PacketSummary(type: ""))
    }
    self.streams = streams
    startOfUnknownStream = Self.startOfUnknownStream(among: streams, packets: packets)
    tags = Self.tags(in: report)
    // This is said of an MP4 whose index lists a packet that lies past the file's end.
    for line in complaints.split(separator: "\n").map(String.init) where line.mentions(": partial file") {
      let named = streams.indices.first { line.mentions("stream \($0),") }
      if let named, ["video", "audio"].contains(streams[named].text("codec_type")) { throw Problem.cutOff }
    }
  }

  private static func startOfUnknownStream(among streams: [Stream], packets: [Int: PacketSummary]) -> Int? {
    let unknown = packets.filter { index, packets in
      // A container with no list of its streams shows them only as they come.
      guard streams.indices.contains(index) else { return true }
      let stream = streams[index]
      return ["video", "audio"].contains(packets.type) && stream.text("codec_name") != nil && !stream.isDecodable
        && !stream.isMarked(as: "attached_pic")
    }
    return unknown.values.compactMap { $0.first?.position }.max()
  }

  private static func tags(in report: JSON) -> [String: String] {
    func tags(of owner: JSON?, prefix: String) -> [(name: String, value: String)] {
      (owner?["tags"]?.members ?? []).map { (prefix + $0.key.lowercased(), $0.value.text ?? "") }
    }
    let ofStreams = (report["streams"]?.items ?? []).enumerated().flatMap { tags(of: $1, prefix: "\($0):") }
    let all = tags(of: report["format"], prefix: "") + ofStreams
    let short = all.filter { $0.name.utf8.count + $0.value.utf8.count <= tagLimits.bytes }
    return Dictionary(short.prefix(tagLimits.count).map { ($0.name, $0.value) }) { first, _ in first }
  }

  /// The time from which every picture has a keyframe to seek to, in the seconds of the file's stamps.
  var firstSeekableTime: Double {
    let times = streams.compactMap { stream in
      stream.packets.frames.first(where: \.isKey).map { Double($0.stamp) * (stream.tick ?? 0) }
    }
    return times.max() ?? -.infinity
  }

  /// The stream that a player would choose, which is one that can be decoded if there is any. A cover's picture is no video.
  func stream(ofType type: String) -> Stream? {
    let fitting = streams.filter { stream in
      stream.text("codec_type") == type && !stream.isMarked(as: "attached_pic")
        && stream.packets.lastShown != nil
    }
    let decodable = fitting.filter(\.isDecodable)
    return decodable.first { $0.isMarked(as: "default") } ?? decodable.first ?? fitting.first
  }
}

extension JSON {
  /// Up to here a `Double` holds every whole number, and sums of a few cannot overflow.
  private static let largestInteger = 0x1p53

  /// A whole number. ffprobe writes some as strings.
  func integer(_ key: String) -> Int? {
    guard let number = self[key]?.double ?? self[key]?.text.flatMap({ Double($0) }) else { return nil }
    return abs(number) <= Self.largestInteger ? Int(exactly: number) : nil
  }
}

extension String {
  func mentions(_ words: String) -> Bool { firstRange(of: words) != nil }
}
