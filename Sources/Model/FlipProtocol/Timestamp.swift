import FoundationEssentials

/// Times as a status gives them.
package enum Timestamp {
  private static let style = Date.ISO8601FormatStyle(includingFractionalSeconds: true)

  /// RFC 3339, in UTC and to the millisecond, so that such texts sort as their times do.
  package static var now: String { style.format(Date()) }
}
