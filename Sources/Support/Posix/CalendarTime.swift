import Glibc

/// Dates and times of day with no zone, as the seconds since such a clock showed the start of 1970.
package enum CalendarTime {
  private static let firstYear = 1900

  /// `parts` are a year, a month, a day, an hour, a minute and a second. Nil when the calendar has no such time.
  package static func seconds(of parts: [Int]) -> Double? {
    guard parts.count == 6, parts.allSatisfy((0...9999).contains) else { return nil }
    var time = tm()
    (time.tm_year, time.tm_mon, time.tm_mday) = (Int32(parts[0] - firstYear), Int32(parts[1] - 1), Int32(parts[2]))
    (time.tm_hour, time.tm_min, time.tm_sec) = (Int32(parts[3]), Int32(parts[4]), Int32(parts[5]))
    let seconds = timegm(&time)
    // It carries a part that is too large into the next, and writes the result back.
    let settled = [time.tm_mon + 1, time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec]
    return settled.map(Int.init) == Array(parts.dropFirst()) ? Double(seconds) : nil
  }

  /// How many seconds this machine's zone was ahead of UTC when its clocks showed this time.
  package static func localOffset(at clock: Double) -> Double {
    var seconds = time_t(exactly: clock.rounded(.down)) ?? 0
    var time = tm()
    gmtime_r(&seconds, &time)
    // A negative value leaves it to the zone's rules whether it was summer time.
    time.tm_isdst = -1
    return Double(seconds) - Double(mktime(&time))
  }
}
