import FlipJSON

/// One frame of a picture, or a few milliseconds of sound, as ffprobe lists it.
struct Packet {
  /// When it shows. Where the file does not say, when it is decoded.
  let stamp: Int
  /// Whether the file says when it shows.
  let isStamped: Bool
  let decodingStamp: Int
  /// In stamps. It is 0 when the file does not say.
  let duration: Int
  /// Where in the file it starts. Nil for one that shares a packet of the container with the one before.
  let position: Int?
  let size: Int
  let isKey: Bool
  /// Whether an edit list leaves it out, so that it is only decoded for the sake of others.
  let isHidden: Bool
  /// Samples of sound at its start and its end that are only there for the codec.
  let padding: (before: Int, after: Int)

  /// What ffprobe is asked for.
  static let entries = """
    packet=codec_type,stream_index,pts,dts,duration,pos,size,flags:packet_side_data=skip_samples,discard_padding
    """
  /// Stamps stay below this, so that sums of a few cannot overflow.
  private static let largestStamp = 1 << 53

  /// One with no time follows on from the `previous` of its stream. Nil when that tells none either.
  init?(_ fields: JSON, after previous: Packet?) {
    let shown = fields.integer("pts")
    let following = previous.flatMap { $0.duration > 0 ? min($0.decodingStamp + $0.duration, Self.largestStamp) : nil }
    guard let decoded = fields.integer("dts") ?? shown ?? following else { return nil }
    let flags = fields["flags"]?.text ?? ""
    let skipped = fields["side_data_list"]?.items?.first { $0["skip_samples"] != nil }
    stamp = shown ?? decoded
    isStamped = shown != nil
    decodingStamp = decoded
    duration = max(fields.integer("duration") ?? 0, 0)
    position = fields.integer("pos")
    size = fields.integer("size") ?? 0
    isKey = flags.contains("K")
    isHidden = flags.contains("D")
    padding = (skipped?.integer("skip_samples") ?? 0, skipped?.integer("discard_padding") ?? 0)
  }
}

/// A summary of one stream's packets, of which a long file has too many to keep.
struct PacketSummary {
  /// ffprobe's word for the stream, such as `video`.
  let type: String
  /// A picture's packets, in the order of the file. Those of other streams are only summed up.
  private(set) var frames: [Packet] = []
  private(set) var first: Packet?
  private(set) var last: Packet?
  private(set) var firstShown: Packet?
  private(set) var lastShown: Packet?
  private(set) var nextToLastShown: Packet?
  /// The longest step from the start of one shown packet to the next, in stamps.
  private(set) var longestStep = 0
  /// The longest gap from the end of a shown packet to the next, in stamps.
  private(set) var longestGap = 0
  /// How far the stamps have stepped back in all.
  private(set) var rewound = 0.0
  private(set) var largestSize = 0

  init(type: String) { self.type = type }

  /// Takes in a packet of ffprobe's report.
  mutating func add(_ fields: JSON) {
    guard let packet = Packet(fields, after: last) else { return }
    if type == "video" { frames.append(packet) }
    first = first ?? packet
    last = packet
    largestSize = max(largestSize, packet.size)
    guard !packet.isHidden else { return }
    if let before = lastShown {
      let end = before.stamp + before.duration
      longestStep = max(longestStep, packet.stamp - before.stamp)
      longestGap = max(longestGap, packet.stamp - end)
      if packet.stamp < before.stamp { rewound += Double(max(end - max(packet.stamp, 0), 0)) }
    }
    firstShown = firstShown ?? packet
    nextToLastShown = lastShown
    lastShown = packet
  }
}
