/// An output path, which may hold a frame's number as `%d` or `%0Nd`.
package struct PathPattern: Hashable, Codable, Sendable {
  /// Linux's `PATH_MAX`, less the NUL at the end.
  static let mostBytes = 4095
  /// The greatest N in `%0Nd`.
  package static let mostDigits = 20
  private static let percent = UInt8(ascii: "%")

  /// The text before the number, or the whole path when there is none.
  package var prefix: String
  package private(set) var suffix = ""
  /// The least number of digits. Nil when the path holds no number.
  private var width: UInt8?

  package init(_ text: String) throws(Problem) {
    var rest = Array(text.utf8)[...]
    guard !rest.contains(0) else { throw Problem(.invalidJob, "a path cannot hold a NUL character") }
    guard rest.count <= Self.mostBytes else { throw Problem(.invalidJob, "a path has at most \(Self.mostBytes) bytes") }
    prefix = Self.takeText(from: &rest)
    if !rest.isEmpty {
      width = try Self.takeNumber(from: &rest)
      suffix = Self.takeText(from: &rest)
    }
    if !rest.isEmpty {
      _ = try Self.takeNumber(from: &rest)
      throw Problem(.invalidJob, "a path may hold the frame's number only once")
    }
    guard text.utf8.last != UInt8(ascii: "/") else {
      throw Problem(.invalidJob, "this names a folder", remedy: "add a file name, such as %04d.ppm")
    }
  }

  /// Reads up to the first percent sign that is not doubled.
  private static func takeText(from rest: inout ArraySlice<UInt8>) -> String {
    var text: [UInt8] = []
    while let byte = rest.first {
      if byte == percent {
        guard rest.dropFirst().first == percent else { break }
        rest.removeFirst()
      }
      text.append(rest.removeFirst())
    }
    return String(decoding: text, as: UTF8.self)
  }

  /// Reads `%d` or `%0Nd`, and gives the least number of digits.
  private static func takeNumber(from rest: inout ArraySlice<UInt8>) throws(Problem) -> UInt8 {
    rest.removeFirst()
    let digits = rest.prefix { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
    rest.removeFirst(digits.count)
    if rest.popFirst() == UInt8(ascii: "d") {
      if digits.isEmpty { return 1 }
      let isPadded = digits.first == UInt8(ascii: "0")
      if isPadded, let width = UInt8(String(decoding: digits, as: UTF8.self)), width <= mostDigits { return width }
    }
    throw Problem(
      .invalidJob, "in a path, % must start %d or %04d for the frame's number", remedy: "write %% for a percent sign")
  }

  /// Text in which `%` stays a percent sign when it is read as a pattern.
  package static func escape(_ literal: String) -> String {
    String(decoding: literal.utf8.flatMap { $0 == percent ? [$0, $0] : [$0] }, as: UTF8.self)
  }

  package var isNumbered: Bool { width != nil }

  /// The pattern as a job would write it.
  package var text: String {
    guard let width else { return Self.escape(prefix) }
    return Self.escape(prefix) + (width > 1 ? "%0\(width)d" : "%d") + Self.escape(suffix)
  }

  /// What follows the last dot of the file's name.
  package var fileExtension: String? {
    let end = isNumbered ? suffix : prefix
    guard let name = end.unicodeScalars.split(separator: "/").last, let dot = name.lastIndex(of: ".") else {
      return nil
    }
    return String(name[name.index(after: dot)...])
  }

  /// The path of the file with this number.
  package func path(number: Int) -> String {
    guard let width else { return prefix }
    let digits = String(number)
    return prefix + String(repeating: "0", count: max(Int(width) - digits.count, 0)) + digits + suffix
  }

  /// The number for which `path(number:)` gives this path.
  package func number(in path: String) -> Int? {
    let digits = path.utf8.dropFirst(prefix.utf8.count).dropLast(suffix.utf8.count)
    guard isNumbered, let number = Int(String(decoding: digits, as: UTF8.self)), number >= 0 else { return nil }
    return self.path(number: number) == path ? number : nil
  }
}
