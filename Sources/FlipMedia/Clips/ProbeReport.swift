import FlipJSON
import FlipProtocol

/// What ffprobe says of a file's streams and of every packet in them. It decodes next to nothing for that.
struct ProbeReport {
  /// One frame of a picture, or a few milliseconds of sound.
  struct Packet {
    let stamp: Int
    /// In stamps. It is 0 when the file does not say.
    let duration: Int
    let isKey: Bool
    /// Whether an edit list leaves it out, so that it is only decoded for the sake of others.
    let isHidden: Bool
    /// Samples of sound at its start and its end that are only there for the codec.
    let padding: (before: Int, after: Int)
  }

  /// What is kept of one stream's packets.
  struct Packets {
    /// A picture's packets, in the order of the file. Those of other streams are only summed up.
    private(set) var frames: [Packet] = []
    private(set) var first: Packet?
    private(set) var firstShown: Packet?
    private(set) var lastShown: Packet?
    /// The longest way from one shown packet to the next, in stamps.
    private(set) var longestStep = 0
    /// How far the stamps have stepped back in all.
    private(set) var rewound = 0.0

    fileprivate mutating func add(_ packet: Packet, isFrame: Bool) {
      if isFrame { frames.append(packet) }
      first = first ?? packet
      guard !packet.isHidden else { return }
      if let last = lastShown {
        longestStep = max(longestStep, packet.stamp - last.stamp)
        if packet.stamp < last.stamp { rewound += Double(max(last.stamp + last.duration - max(packet.stamp, 0), 0)) }
      }
      firstShown = firstShown ?? packet
      lastShown = packet
    }
  }

  /// One track of the file.
  struct Stream {
    let fields: JSON
    let packets: Packets

    func text(_ key: String) -> String? { fields[key]?.text }
    func integer(_ key: String) -> Int? { fields.integer(key) }

    /// A fraction above 0, which is written as "30000/1001" or as "4:3".
    func ratio(_ key: String) -> Double? {
      let parts = (text(key) ?? "").split { $0 == "/" || $0 == ":" }.compactMap { UInt32($0) }
      guard parts.count == 2, !parts.contains(0) else { return nil }
      return Double(parts[0]) / Double(parts[1])
    }

    func isMarked(as disposition: String) -> Bool { fields["disposition"]?.integer(disposition) == 1 }

    /// The piece of side data that has this key.
    func sideData(with key: String) -> JSON? { fields["side_data_list"]?.items?.first { $0[key] != nil } }
  }

  private static let entries = """
    packet=codec_type,stream_index,pts,duration,flags:packet_side_data=skip_samples,discard_padding:\
    format=format_name:format_tags:\
    stream=index,codec_type,codec_name,width,height,sample_aspect_ratio,pix_fmt,color_range,color_space,\
    color_transfer,color_primaries,chroma_location,r_frame_rate,time_base,start_pts,duration_ts,sample_rate,channels:\
    stream_disposition=default,attached_pic:stream_tags:stream_side_data
    """

  private static let chunkBytes = 64 << 10
  /// Tags travel with every job that has the clip, so lyrics and the like are left out.
  private static let tagLimits = (count: 200, bytes: 256)
  /// What the demuxers of Matroska and Ogg say before they skip ahead. Healthy files draw other complaints too.
  private static let signsOfSkipping = [
    "of an EBML number", "by an EBML number", "exceeds containing master element", "CRC mismatch!",
  ]

  /// The first of its demuxer's names, such as `mov`.
  let container: String
  /// Whether the streams' durations are guesses from the file's size.
  let hasGuessedDurations: Bool
  /// Whether the demuxer has passed over bytes that made no sense to it.
  let hasSkipped: Bool
  /// As `MediaInfo` has them.
  let tags: [String: String]
  private let streams: [Stream]

  /// Throws `unreadable` with ffprobe's words when the file is of no format that is allowed.
  init(of file: AssetFile, unreadable: (_ complaint: String) -> Problem) throws {
    let options = "-v warning -of json=compact=1 -show_entries \(Self.entries) \(FFmpeg.input)"
    let ffprobe = try FFmpeg(.ffprobe, options, reading: file)
    var splitter = ReportSplitter()
    var packets: [Int: Packets] = [:]
    while case let chunk = try ffprobe.output.read(upTo: Self.chunkBytes), !chunk.isEmpty {
      splitter.take(chunk) { text in
        var reader = JSONReader(text)
        guard let fields = try? reader.document(), let index = fields.integer("stream_index") else { return }
        guard let packet = Packet(fields) else { return }
        packets[index, default: Packets()].add(packet, isFrame: fields["codec_type"]?.text == "video")
      }
    }
    if let failure = ffprobe.failure() {
      throw unreadable(ffprobe.complaints.mentions("not on whitelist") ? "it is of another format" : failure)
    }
    let complaints = ffprobe.complaints
    // A Matroska file that was written as a stream does not tell by its own sizes that it is cut off.
    if complaints.mentions("File ended prematurely") { throw Problem.cutOff }
    var reader = JSONReader(splitter.rest)
    guard let report = try? reader.document() else { throw unreadable("ffprobe's report is not JSON") }
    container = String(report["format"]?["format_name"]?.text?.prefix { $0 != "," } ?? "")
    hasGuessedDurations = complaints.mentions("Estimating duration from bitrate")
    hasSkipped = Self.signsOfSkipping.contains(where: complaints.mentions)
    streams = (report["streams"]?.items ?? []).enumerated().map { index, fields in
      Stream(fields: fields, packets: packets[index] ?? Packets())
    }
    tags = Self.tags(in: report)
    // This is said of an MP4 whose index lists a packet that lies past the file's end.
    for line in complaints.split(separator: "\n").map(String.init) where line.mentions(": partial file") {
      let named = streams.indices.first { line.mentions("stream \($0),") }
      if let named, ["video", "audio"].contains(streams[named].text("codec_type")) { throw Problem.cutOff }
    }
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
      stream.packets.frames.first(where: \.isKey).map { Double($0.stamp) * (stream.ratio("time_base") ?? 0) }
    }
    return times.max() ?? -.infinity
  }

  /// The stream that a player would choose. A cover's picture is no video.
  func stream(ofType type: String) -> Stream? {
    let fitting = streams.filter { stream in
      stream.text("codec_type") == type && !stream.isMarked(as: "attached_pic")
        && stream.packets.lastShown != nil
    }
    return fitting.first { $0.isMarked(as: "default") } ?? fitting.first
  }
}

extension ProbeReport.Packet {
  /// Nil for one with no time.
  fileprivate init?(_ fields: JSON) {
    guard let stamp = fields.integer("pts") else { return nil }
    let flags = fields["flags"]?.text ?? ""
    let skipped = fields["side_data_list"]?.items?.first { $0["skip_samples"] != nil }
    self.stamp = stamp
    duration = max(fields.integer("duration") ?? 0, 0)
    isKey = flags.contains("K")
    isHidden = flags.contains("D")
    padding = (skipped?.integer("skip_samples") ?? 0, skipped?.integer("discard_padding") ?? 0)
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
