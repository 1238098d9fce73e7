import CMedia
import FlipWire

// Where photos and clips record when they were taken.
extension TimeTaken {
  /// EXIF's three times by libvips's names, the best first. Each has a fraction of a second and a zone beside it.
  private static let exifFields = [
    ("exif-ifd2-DateTimeOriginal", "exif-ifd2-SubSecTimeOriginal", "exif-ifd2-OffsetTimeOriginal"),
    ("exif-ifd2-DateTimeDigitized", "exif-ifd2-SubSecTimeDigitized", "exif-ifd2-OffsetTimeDigitized"),
    ("exif-ifd0-DateTime", "exif-ifd2-SubsecTime", "exif-ifd2-OffsetTime"),
  ]
  /// An MP4 counts its seconds from 1904, which is this long before 1970.
  private static let movieEpoch = 2_082_844_800
  /// No real file has this many boxes before the one that is wanted.
  private static let mostBoxes = 64
  /// A box's long header, its version and flags, and a time of 64 bits.
  private static let readOfBox = 28

  /// `field` gives an EXIF field as libvips writes it: the value, and then a description in brackets.
  init?(exif field: (String) -> String?) {
    func value(_ name: String) -> String { String((field(name) ?? "").prefix { $0 != "(" }) }
    for (time, fraction, zone) in Self.exifFields {
      guard let clock = WallClock(value(time)) else { continue }
      let part = Double("0." + value(fraction).prefix(while: \.isNumber)) ?? 0
      let recorded = WallClock.offset(ofZone: value(zone)).map(Zone.recorded)
      self.init(clock: clock.seconds + part, zone: recorded ?? .assumed(clock.localOffset))
      return
    }
    return nil
  }

  /// From the header of an MP4 or a MOV. A program that knows no time writes 0 there.
  init?(ofMovie file: AssetFile) throws {
    guard let movie = try Self.box(named: "moov", from: 0, in: file),
      let header = try Self.box(named: "mvhd", from: movie.bodyOffset, in: file)?.box
    else { return nil }
    let seconds = header.content.number(at: 0, size: header.version == 0 ? 4 : 8) - Self.movieEpoch
    guard seconds > 0 else { return nil }
    self.init(clock: Double(seconds), zone: .universal)
  }

  /// The start of the first such box among those that follow one another from `start`.
  private static func box(named name: String, from start: Int, in file: AssetFile) throws
    -> (box: HEIFBox, bodyOffset: Int)?
  {
    var offset = start
    for _ in 0..<mostBoxes {
      guard let box = HEIFBox(try file.fields(at: offset, count: readOfBox)) else { break }
      if box.name == name { return (box, offset + box.whole.count - box.body.count) }
      offset += box.length
    }
    return nil
  }
}

/// A date and a time of day, with no zone.
private struct WallClock {
  private static let partCount = 6
  private static let secondsAnHour = 3600.0
  private static let secondsAMinute = 60.0

  /// Since the clock showed the start of 1970.
  let seconds: Double
  /// How far this machine's zone was ahead of UTC when its clocks showed this.
  let localOffset: Double

  /// Reads `2024:07:31 18:05:09`, with any marks between the numbers. A camera with no time writes zeros or spaces.
  init?(_ text: String) {
    let parts = Self.numbers(in: text)
    guard parts.count >= Self.partCount,
      let universal = g_date_time_new_utc(parts[0], parts[1], parts[2], parts[3], parts[4], Double(parts[5]))
    else { return nil }
    defer { g_date_time_unref(universal) }
    guard let local = g_date_time_new_local(parts[0], parts[1], parts[2], parts[3], parts[4], Double(parts[5])) else {
      return nil
    }
    defer { g_date_time_unref(local) }
    seconds = Double(g_date_time_to_unix(universal))
    localOffset = seconds - Double(g_date_time_to_unix(local))
  }

  /// Reads `+02:00`, and gives seconds.
  static func offset(ofZone text: String) -> Double? {
    let parts = numbers(in: text).map(Double.init)
    guard parts.count == 2, let sign = text.first, "+-".contains(sign) else { return nil }
    return (sign == "-" ? -1 : 1) * (parts[0] * secondsAnHour + parts[1] * secondsAMinute)
  }

  private static func numbers(in text: String) -> [Int32] { text.split { !$0.isNumber }.compactMap { Int32($0) } }
}

extension Raster {
  /// A field of the header that holds text.
  func text(_ field: String) -> String? {
    var start: UnsafePointer<CChar>?
    guard has(field), vips_image_get_string(typed(), field, &start) == 0 else { return nil }
    return start.map { String(cString: $0) }
  }
}
