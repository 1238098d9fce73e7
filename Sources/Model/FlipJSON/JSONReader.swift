/// Why a text could not be read as JSON, and where. Lines and columns count from 1.
package struct JSONSyntaxError: Error, Sendable {
  /// Whether the text is malformed, or only past one of the reader's limits.
  package enum Cause: Sendable { case syntax, tooDeep, tooManyValues }

  package var cause: Cause
  package var message: String
  package var line: Int
  package var column: Int
}

/// Reads JSON as people write it: with comments and trailing commas, in UTF-8 or UTF-16.
package struct JSONReader {
  private let bytes: [UInt8]
  private let maxDepth: Int
  private let maxValues: Int
  private var values = 0
  private var index = 0
  private var line: Int32 = 1
  private var lineStart = 0

  /// The letter after a backslash, and what the two stand for.
  private static let escapes: KeyValuePairs<Unicode.Scalar, Unicode.Scalar> = [
    "\"": "\"", "\\": "\\", "/": "/", "b": "\u{8}", "f": "\u{c}", "n": "\n", "r": "\r", "t": "\t",
  ]
  private static let escapeDigits = 4
  /// In bytes of UTF-8.
  private static let longestCharacter = 4
  private static let longestQuotedNumber = 40
  /// The first byte of a no-break space.
  private static let noBreakSpaceLead: Unicode.Scalar = "\u{c2}"

  /// `maxDepth` limits how brackets nest, and `maxValues` the values in each document.
  package init(_ bytes: [UInt8], maxDepth: Int = 256, maxValues: Int = .max) {
    self.bytes = TextDecoding.utf8(from: bytes)
    self.maxDepth = maxDepth
    self.maxValues = maxValues
  }

  /// Reads the one value that the text holds.
  package mutating func document() throws(JSONSyntaxError) -> JSON {
    guard let value = try next() else { throw error("the text is empty; it should be a JSON object, {…}") }
    try skipSpace()
    guard current == nil else { throw unexpected("the end of the text") }
    return value
  }

  /// Reads the next of several values, as in JSON Lines. Nil at the end.
  package mutating func next() throws(JSONSyntaxError) -> JSON? {
    values = 0
    try skipSpace()
    return current == nil ? nil : try value(depth: 0)
  }

  /// The next byte, as a scalar so that it can be compared with ASCII. Nil at the end.
  private var current: Unicode.Scalar? { index < bytes.count ? Unicode.Scalar(bytes[index]) : nil }

  private mutating func take(_ word: String) -> Bool {
    guard bytes[index...].starts(with: word.utf8) else { return false }
    index += word.utf8.count
    return true
  }

  private mutating func take(mark: Unicode.Scalar) -> Bool {
    guard current == mark else { return false }
    index += 1
    return true
  }

  /// Moves past one byte, and counts lines. A line ends with LF, CR or both.
  private mutating func advance() {
    let passed = current
    index += 1
    if passed == "\n" || (passed == "\r" && current != "\n") {
      line &+= 1
      lineStart = index
    }
  }

  private mutating func skipSpace() throws(JSONSyntaxError) {
    while let mark = current {
      if mark == " " || mark == "\t" || mark == "\n" || mark == "\r" {
        advance()
      } else if mark == Self.noBreakSpaceLead, take("\u{a0}") {
        continue  // Text copied from a web page is often indented with no-break spaces.
      } else if mark == "/", take("//") {
        while let mark = current, mark != "\n", mark != "\r" { index += 1 }
      } else if mark == "/", take("/*") {
        let opened = line
        while !take("*/") {
          guard current != nil else { throw error("the comment from line \(opened) is never closed with */") }
          advance()
        }
      } else {
        return
      }
    }
  }

  private mutating func value(depth: Int) throws(JSONSyntaxError) -> JSON {
    values += 1
    guard values <= maxValues else { throw error("there are too many values", cause: .tooManyValues) }
    let line = line
    switch current {
    case "{", "[":
      guard depth < maxDepth else { throw error("brackets nest too deeply", cause: .tooDeep) }
      return JSON(current == "{" ? .object(try object(depth: depth)) : .array(try array(depth: depth)), line: line)
    case "\"": return JSON(.string(try string()), line: line)
    case .some("0"..."9"), "-", ".", "+": return JSON(.number(try number()), line: line)
    default:
      if take("true") { return JSON(.bool(true), line: line) }
      if take("false") { return JSON(.bool(false), line: line) }
      if take("null") { return JSON(.null, line: line) }
      throw unexpected("a value")
    }
  }

  private mutating func array(depth: Int) throws(JSONSyntaxError) -> [JSON] {
    var items: [JSON] = []
    index += 1
    while try hasItem(before: "]", isFirst: items.isEmpty) { items.append(try value(depth: depth + 1)) }
    return items
  }

  private mutating func object(depth: Int) throws(JSONSyntaxError) -> [JSON.Member] {
    var members: [JSON.Member] = []
    index += 1
    while try hasItem(before: "}", isFirst: members.isEmpty) {
      guard current == "\"" else { throw unexpected("a key in double quotes") }
      let key = try string()
      try skipSpace()
      guard take(mark: ":") else { throw unexpected("a colon after the key") }
      try skipSpace()
      members.append(JSON.Member(key, try value(depth: depth + 1)))
    }
    return members
  }

  /// Moves to the next item of a list, or past its closing bracket.
  private mutating func hasItem(before close: Unicode.Scalar, isFirst: Bool) throws(JSONSyntaxError) -> Bool {
    try skipSpace()
    if !isFirst, current != close {
      guard take(mark: ",") else { throw unexpected("a comma or \(close)") }
      try skipSpace()
    }
    return !take(mark: close)
  }

  private mutating func number() throws(JSONSyntaxError) -> Double {
    let start = index
    while let mark = current, ("0"..."9").contains(mark) || "+-.eE".unicodeScalars.contains(mark) { index += 1 }
    let text = String(decoding: bytes[start..<index], as: UTF8.self)
    if let whole = Int(text) { return Double(whole) }
    guard let number = Double(text), number.isFinite else {
      index = start
      throw error("\(text.prefix(Self.longestQuotedNumber)) is not a number that can be used")
    }
    return number
  }

  private mutating func string() throws(JSONSyntaxError) -> String {
    let start = index
    var text: [UInt8] = []
    index += 1
    while true {
      let run = index
      while index < bytes.count, Self.standsForItself(bytes[index]) { index += 1 }
      text += bytes[run..<index]
      if take(mark: "\"") { break }
      guard take(mark: "\\") else { throw error("a string is not closed on its line; add a \", or write \\n") }
      text += String(try escape()).utf8
    }
    guard let string = String(validating: text, as: UTF8.self) else {
      index = start
      throw error("this string is not UTF-8; save the file as UTF-8")
    }
    return string
  }

  /// Whether a byte in a string needs no escape. Strict JSON would not allow a tab.
  private static func standsForItself(_ byte: UInt8) -> Bool {
    if byte < UInt8(ascii: " ") { return byte == UInt8(ascii: "\t") }
    return byte != UInt8(ascii: "\"") && byte != UInt8(ascii: "\\")
  }

  /// Reads what follows a backslash.
  private mutating func escape() throws(JSONSyntaxError) -> Unicode.Scalar {
    for (letter, meaning) in Self.escapes where take(mark: letter) { return meaning }
    guard take(mark: "u") else { throw error("a backslash in a string must be doubled; in a path, write /") }
    let unit = try codeUnit()
    if UTF16.isLeadSurrogate(unit), take("\\u") {
      let trail = try codeUnit()
      if let pair = String(validating: [unit, trail], as: UTF16.self)?.unicodeScalars.first { return pair }
    }
    guard let scalar = Unicode.Scalar(unit) else { throw error("this \\u escape is only half of a character") }
    return scalar
  }

  /// Reads the digits of a `\u` escape.
  private mutating func codeUnit() throws(JSONSyntaxError) -> UTF16.CodeUnit {
    let digits = String(decoding: bytes[index...].prefix(Self.escapeDigits), as: UTF8.self)
    guard digits.count == Self.escapeDigits, digits.allSatisfy(\.isHexDigit), let unit = UInt16(digits, radix: 16)
    else {
      throw error("\\u needs four hexadecimal digits")
    }
    index += Self.escapeDigits
    return unit
  }

  private func unexpected(_ wanted: String) -> JSONSyntaxError {
    let next = String(decoding: bytes[index...].prefix(Self.longestCharacter), as: UTF8.self)
    guard let found = next.unicodeScalars.first else {
      return error("the text ends where \(wanted) should be; is it cut off?")
    }
    if "'‘’“”".unicodeScalars.contains(found) {
      return error("expected \(wanted); use a plain \" in place of \(found)")
    }
    return error("expected \(wanted), but found \(JSON.string(String(found)).compact)")
  }

  private func error(_ message: String, cause: JSONSyntaxError.Cause = .syntax) -> JSONSyntaxError {
    let column = bytes[min(lineStart, index)..<index].count { !UTF8.isContinuation($0) } + 1
    return JSONSyntaxError(cause: cause, message: message, line: Int(line), column: column)
  }
}
