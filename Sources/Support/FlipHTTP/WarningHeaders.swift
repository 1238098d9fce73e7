import FlipProtocol

/// Warnings as `Flipd-Warning` headers.
enum WarningHeaders {
  static let name = "Flipd-Warning"
  /// Of all of these headers together. By default, nginx refuses an answer whose head is past 4 KiB.
  static let mostBytes = 3000

  private static let longestValue = 1200
  /// The colon, the space and the line's end.
  private static let bytesOfLine = name.utf8.count + 4
  /// Enough for the header that counts those that are left out.
  private static let bytesOfLastLine = 100
  private static let ellipsis = "…".percentEncoded

  /// The headers' values. Warnings that do not fit are counted in the last one.
  static func values(for warnings: [String]) -> [String] {
    var values: [String] = []
    var room = mostBytes - bytesOfLastLine
    for warning in warnings {
      let value = value(for: warning)
      room -= bytesOfLine + value.utf8.count
      guard room >= 0 else { return values + ["and \(warnings.count - values.count) more warning(s)".percentEncoded] }
      values.append(value)
    }
    return values
  }

  /// A long one is cut between two characters, so that it still decodes.
  private static func value(for warning: String) -> String {
    var value = ""
    for scalar in warning.unicodeScalars {
      if value.utf8.count >= longestValue { return value + ellipsis }
      value += String(scalar).percentEncoded
    }
    return value
  }
}
