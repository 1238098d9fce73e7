import FlipWire
import Posix

// Which record of a slide's time is believed, when its content, its sidecar and its name each have one.
extension TimeTaken {
  /// Two records of one moment may be this far apart, and further by the length of a clip.
  static let slack = minute

  /// Nil when nothing tells the time. `sidecar` is the instant that Google Photos has for the file.
  init?(of slide: Slideshow.Slide, sidecar: Double?) {
    let length = slide.facts.clip?.seconds ?? 0
    let own = TimeTaken(recordedIn: slide.facts)
    let inFile = own?.isFirsthand == true ? own : Self.settle(own, byName: Path.split(slide.path).name, length: length)
    guard let sidecar else {
      guard let inFile else { return nil }
      self = inFile
      return
    }
    // The sidecar decides, since it has any correction that the owner has made. The file may add the zone.
    self.init(clock: sidecar, zone: .universal)
    guard let inFile, inFile.agrees(with: self, within: Self.slack) else { return }
    if inFile.zone != .unknown {
      self = inFile
    } else if let offset = Self.offset(ofClock: inFile.clock, at: sidecar, within: Self.slack) {
      self = inFile.inZone(offset)
    }
  }

  /// A time in a name is older than any export, and so goes before the time at which the file was `written`.
  private static func settle(_ written: TimeTaken?, byName name: String, length: Double) -> TimeTaken? {
    guard let named = NamedDate(in: name) else { return written }
    guard let written else { return named.time }
    guard named.hasTimeOfDay else {
      // WhatsApp names a file by the day on which it came. A day that a person has typed may be a whole trip's first.
      let isExport = name.contains(/\d{8}-WA\d/.ignoresCase()) && written.clock > named.time.clock + day
      return isExport ? named.time : written
    }
    guard written.agrees(with: named.time, within: slack + length) else { return named.time }
    guard written.zone == .universal, named.time.zone == .unknown else { return written }
    // Android names a clip by the local time of its start, and gives its header the UTC of its end.
    let starts = [written.clock - length, written.clock]
    let offset = starts.compactMap { Self.offset(ofClock: named.time.clock, at: $0, within: slack) }.first
    // With no difference, the camera may as well have written local time into both.
    return offset.flatMap { $0 == 0 ? nil : named.time.inZone($0) } ?? named.time
  }
}

/// A date that a phone or a program has put into a file's name.
struct NamedDate {
  /// As in `IMG_20240601_101530`, `Screenshot_2024-06-01-10-15-30`, `WhatsApp Image 2024-06-01 at 1.15.30 PM` and
  /// `IMG-20240601-WA0003`. The word before the time is in the phone's language.
  nonisolated(unsafe) private static let pattern =
    #/
    (?:^|\D) (?<year>(?:19|20)\d\d) [-_.]? (?<month>[01]\d) [-_.]? (?<day>[0-3]\d)
    (?:
      (?: [-_T\s]? | \s(?<halfBefore>오전|오후|上午|下午|午前|午後)\s? | \s\D{1,8}\s )
      (?<hour> \d\d | \d(?=[.:]) ) [-_.:]? (?<minute>[0-5]\d) [-_.:]? (?<second>[0-5]\d)
      (?: \s?(?<half>[AaPp])\.?\s?[Mm](?![A-Za-z]) )?
    | (?!\d)
    )
    /#
  /// Facebook and WeChat count the milliseconds since 1970.
  nonisolated(unsafe) private static let countPattern = /(?:FB_IMG_|mmexport)(\d{10})\d{3}(?!\d)/
  private static let noon = 12
  private static let afternoonWords: Set<Substring> = ["P", "p", "오후", "下午", "午後"]

  let time: TimeTaken
  /// Without one, the time is noon.
  let hasTimeOfDay: Bool

  init?(in name: String) {
    if let seconds = name.prefixMatch(of: Self.countPattern).flatMap({ Double($0.1) }) {
      time = TimeTaken(clock: seconds, zone: .universal)
      hasTimeOfDay = true
      return
    }
    guard let match = name.firstMatch(of: Self.pattern) else { return nil }
    let date = [match.year, match.month, match.day].compactMap { Int($0) }
    var timeOfDay = [match.hour, match.minute, match.second].compactMap { Int($0 ?? "") }
    if let half = match.half ?? match.halfBefore, let hour = timeOfDay.first {
      timeOfDay[0] = hour % Self.noon + (Self.afternoonWords.contains(half) ? Self.noon : 0)
    }
    let exact = CalendarTime.seconds(of: date + timeOfDay)
    guard let clock = exact ?? CalendarTime.seconds(of: date + [Self.noon, 0, 0]) else { return nil }
    // A Pixel is the one camera that names its files in UTC.
    time = TimeTaken(clock: clock, zone: name.uppercased().hasPrefix("PXL_") ? .universal : .unknown)
    hasTimeOfDay = exact != nil
  }
}

extension [Slideshow.Slide] {
  /// Gives each time that has no zone that of the slide nearest in time, since the cameras were most likely in one place.
  /// `fallback` gives the zone at a time when no slide has one.
  mutating func fillInZones(fallback: (Double) -> Double = CalendarTime.localOffset) {
    var known: [(clock: Double, offset: Double)] = []
    for time in compactMap(\.taken) {
      if case .recorded(let offset) = time.zone { known.append((time.clock, offset)) }
    }
    known.sort(by: <)
    let lacking = indices.compactMap { index in self[index].taken.map { (index: index, time: $0) } }
      .filter { $0.time.zone == .unknown }
    var rest = known[...]
    for (index, time) in lacking.sorted(by: { $0.time.clock < $1.time.clock }) {
      while let next = rest.dropFirst().first, next.clock <= time.clock { rest.removeFirst() }
      let nearest = rest.prefix(2).min { abs($0.clock - time.clock) < abs($1.clock - time.clock) }
      self[index].taken = time.inZone(nearest?.offset ?? fallback(time.clock))
    }
  }
}
