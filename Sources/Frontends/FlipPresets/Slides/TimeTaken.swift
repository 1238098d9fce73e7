import FlipWire
import Posix

/// When a photo or a clip was taken, as well as one record tells it.
struct TimeTaken: Equatable {
  /// What the clock was set to.
  enum Zone: Equatable {
    /// Local time, so many seconds ahead of UTC.
    case recorded(Double)
    /// Local time, in a zone that the record does not give.
    case unknown
    /// UTC, wherever the camera was.
    case universal
  }

  static let minute = 60.0
  static let hour = 60 * minute
  static let day = 24 * hour
  /// Every zone is a multiple of this step away from UTC, and no further than this.
  private static let zones = (step: 15 * minute, furthest: 14 * hour)

  /// What the clock showed, in seconds since it showed the start of 1970.
  var clock: Double
  var zone: Zone
  /// False for the time at which a file was written, which an edit or an export moves.
  var isFirsthand = true

  /// In seconds since 1970. Nil when the zone is unknown.
  var instant: Double? {
    switch zone {
    case .recorded(let offset): clock - offset
    case .unknown: nil
    case .universal: clock
    }
  }

  /// Whether both may be one moment, give or take so many seconds.
  func agrees(with other: TimeTaken, within slack: Double) -> Bool {
    if let instant, let others = other.instant, abs(instant - others) <= slack { return true }
    return switch (zone, other.zone) {
    case (.unknown, .universal): Self.offset(ofClock: clock, at: other.clock, within: slack) != nil
    case (.universal, .unknown): other.agrees(with: self, within: slack)
    default: abs(clock - other.clock) <= slack
    }
  }

  /// The zone in which a clock shows this at that instant, if there is one.
  static func offset(ofClock clock: Double, at instant: Double, within slack: Double) -> Double? {
    let offset = ((clock - instant) / zones.step).rounded() * zones.step
    return abs(offset) <= zones.furthest && abs(clock - instant - offset) <= slack ? offset : nil
  }

  /// The same instant on a local clock.
  func inZone(_ offset: Double) -> TimeTaken {
    TimeTaken(clock: (instant ?? clock - offset) + offset, zone: .recorded(offset), isFirsthand: isFirsthand)
  }
}

// The forms in which files record a time.
extension TimeTaken {
  nonisolated(unsafe) private static let timePattern =
    /^\s*(\d{4}(?:\D\d\d?){5})(\.\d*)?\s*(Z|[+-]\d\d:?\d\d)?/
  nonisolated(unsafe) private static let zonePattern = /([+-])(\d\d):?(\d\d)/
  /// A GoPro's firmware starts with the year of its model. From this one on, the HERO11, it can be told its zone.
  private static let firstGoProWithZones = 22

  /// Reads `2024:07:31 18:05:09.25 +02:00` and `2024-07-31T16:05:09Z`. A camera with no time writes zeros or spaces.
  init?(text: String) {
    guard let (_, time, fraction, zone) = text.firstMatch(of: Self.timePattern)?.output,
      let seconds = CalendarTime.seconds(of: time.split { !$0.isNumber }.compactMap { Int($0) })
    else { return nil }
    clock = seconds + (Double("0" + (fraction ?? "")) ?? 0)
    self.zone = zone == "Z" ? .universal : zone.flatMap(Self.offset).map(Zone.recorded) ?? .unknown
  }

  /// By the file's own record.
  init?(recordedIn facts: SlideFacts) {
    let tags = facts.clip?.tags ?? [:]
    let firsthand = facts.photo.timesTaken + ["com.apple.quicktime.creationdate", "date"].compactMap { tags[$0] }
    if let time = firsthand.compactMap(TimeTaken.init(text:)).first {
      self = time
      return
    }
    // A program that knows no time writes the start of 1904 or of 1970.
    guard let text = facts.photo.timeWritten ?? tags["creation_time"], let time = TimeTaken(text: text), time.clock > 0
    else { return nil }
    self = tags["com.samsung.android.utc_offset"].flatMap { Self.offset(ofZone: $0[...]) }.map(time.inZone) ?? time
    if Self.isLocalTime(time.clock, inClipWith: tags) { zone = .unknown }
    isFirsthand = false
  }

  /// Reads `+02:00` and `+0200`, and gives seconds.
  private static func offset(ofZone text: Substring) -> Double? {
    guard let match = text.wholeMatch(of: zonePattern), let hours = Double(match.2), let minutes = Double(match.3)
    else { return nil }
    return (match.1 == "-" ? -1 : 1) * (hours * hour + minutes * minute)
  }

  /// An MP4's header is meant to hold UTC, but a GoPro writes local time there. A recent one may write UTC, and then the
  /// header differs from its timecode, which is always the local time of day.
  private static func isLocalTime(_ clock: Double, inClipWith tags: [String: String]) -> Bool {
    let model = tags["firmware"]?.prefixMatch(of: /H(?:D\d|(\d\d))\./)
    let makers = tags.filter { $0.key.hasSuffix("handler_name") || $0.key.hasSuffix("encoder") }.values
    guard model != nil || makers.contains(where: { $0.contains("GoPro") }) else { return false }
    let timecode = tags["0:timecode"]?.split { !$0.isNumber }.compactMap { Double($0) } ?? []
    guard let year = model?.1.flatMap({ Int($0) }), year >= firstGoProWithZones, timecode.count >= 2 else {
      return true
    }
    let difference = (clock - timecode[0] * hour - timecode[1] * minute).remainder(dividingBy: day)
    return abs(difference) < zones.step
  }
}
