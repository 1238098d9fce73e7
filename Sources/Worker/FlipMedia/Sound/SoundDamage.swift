import FlipJSON
import FlipProtocol

/// Where a sound is damaged. Finding out takes decoding all of it, so it is done only for a sound that shows signs of
/// damage.
///
/// ffmpeg's own messages will not do: they give no time, and whole files cause them too, with a tag between two frames
/// or the half packet at which a seek lands. So ffprobe lists each packet with the frames that it gives.
struct SoundDamage {
  /// In the seconds of the file's stamps.
  private let places: [ClosedRange<Double>]

  init(of file: AssetFile) throws {
    let report = try FFprobeReport(of: file) { Problem(.badInput, "cannot be read (\($0)); copy or save it again") }
    guard let stream = report.stream(ofType: "audio") else { throw Problem.undecodableSound }
    let input = try FFmpeg.input(file, analysing: report.analysedBytes)
    let options = """
      -v error -of json=compact=1 -select_streams \(stream.integer("index") ?? 0) \
      -show_entries \(Packet.entries):frame=nb_samples \(input)
      """
    let ffprobe = try FFmpeg(.ffprobe, options, reading: file)
    var search = DamageSearch(in: stream, signs: DamageSigns(of: stream, in: report), tags: EmbeddedTags(in: file))
    var packetReader = FFprobePacketReader()
    try packetReader.read(ffprobe) { search.take($0) }
    if let failure = try ffprobe.failure() { throw Problem(.badInput, "has damaged sound (\(failure))") }
    // Some codecs need several packets for a frame, and then nothing is complained of.
    let hasRefusedPackets = ffprobe.hasComplained && !stream.leavesOutPauses
    places = (search.hasFilledItsGaps ? [] : search.missing) + (hasRefusedPackets ? search.undecoded : [])
  }

  /// The first damaged instant between two times.
  func first(in stretch: ClosedRange<Double>) -> Double? {
    places.filter { $0.overlaps(stretch) }.map { max($0.lowerBound, stretch.lowerBound) }.min()
  }
}

/// Follows ffprobe's list of one sound's packets and frames.
private struct DamageSearch {
  /// A decoder gives nothing for a stream's first packets, and a last one may be incomplete.
  private static let edgeSeconds = 0.1
  /// The most damaged places that are listed. The last one grows to take in all further ones.
  private static let mostPlaces = 1000
  /// WMA's decoders keep back up to this much.
  private static let keptBackSeconds = 0.15

  /// Where the file has lost packets.
  private(set) var missing: [ClosedRange<Double>] = []
  /// Where packets have given no frame.
  private(set) var undecoded: [ClosedRange<Double>] = []
  private let stream: FFprobeReport.Stream
  private let signs: DamageSigns
  private var tags: EmbeddedTags
  private var packets = PacketSummary(type: "audio")
  /// The latest packet, while it has given no frame.
  private var unanswered: (packet: Packet, place: ClosedRange<Double>)?
  /// Of the sound, or of the present link of a chained one.
  private var start: Double
  private let end: Double
  private var decodedSamples = 0.0

  init(in stream: FFprobeReport.Stream, signs: DamageSigns, tags: EmbeddedTags) {
    self.stream = stream
    self.signs = signs
    self.tags = tags
    start = stream.soundStart ?? 0
    end = max(start, 0) + (stream.soundSeconds ?? 0)
  }

  /// The length of a packet of WMA is unknown, or a guess from its bytes. So what looks like a gap is none if the
  /// decoded samples reach up to the last packet.
  var hasFilledItsGaps: Bool {
    guard stream.container == "asf", let first = packets.firstShown, let last = packets.lastShown,
      let rate = stream.integer("sample_rate"), let tick = stream.tick
    else { return false }
    let spanned = Double(last.stamp - first.stamp) * tick
    return decodedSamples >= (spanned - Self.keptBackSeconds) * Double(rate)
  }

  /// Takes in a packet or a frame.
  mutating func take(_ fields: JSON) {
    let previous = unanswered.take()
    decodedSamples += Double(fields.integer("nb_samples") ?? 0)
    guard fields["type"]?.text == "packet" else { return }
    if let (packet, place) = previous, !(signs.isBare && tags.overlap(packet)) { Self.add(place, to: &undecoded) }
    let before = packets.lastShown
    packets.add(fields)
    if let before, let packet = packets.last, !packet.isHidden { examine(packet, after: before) }
  }

  private mutating func examine(_ packet: Packet, after before: Packet) {
    let tick = stream.tick ?? 0
    let time = (Double(packet.stamp) + (stream.isChained ? packets.rewound : 0)) * tick
    if stream.isChained, packet.stamp < before.stamp { start = time }
    let gap = packet.stamp - before.stamp - before.duration
    if signs.isLoss(gap: gap) { Self.add((time - Double(gap) * tick)...time, to: &missing) }
    guard time > start + Self.edgeSeconds, time < end - Self.edgeSeconds else { return }
    let place = time...(time + Double(packet.duration) * tick)
    if signs.holdsJunk(packetOf: packet.size), !tags.overlap(packet) { Self.add(place, to: &missing) }
    unanswered = (packet, place)
  }

  private static func add(_ place: ClosedRange<Double>, to places: inout [ClosedRange<Double>]) {
    guard let last = places.last, places.count >= mostPlaces || place.lowerBound < last.upperBound + edgeSeconds else {
      return places.append(place)
    }
    places[places.count - 1] = min(last.lowerBound, place.lowerBound)...max(last.upperBound, place.upperBound)
  }
}
