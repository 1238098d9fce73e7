/// GLSL, taken apart just far enough to find its declarations and the comments beside them.
struct ShaderText {
  /// A name, a keyword or a number.
  struct Word {
    let text: String
    let range: Range<Int>
  }

  /// Words that end at a semicolon, with nothing but spaces, commas and comments between them.
  struct Statement {
    let words: [Word]
    let semicolon: Int
  }

  /// The text with a space for each byte that is not ASCII, since GLSL allows no other.
  let bytes: [UInt8]
  private(set) var statements: [Statement] = []
  /// What each comment says, by the place of its first slash.
  private var comments: [Int: String] = [:]

  private static let space = UInt8(ascii: " ")
  private static let lineFeed = UInt8(ascii: "\n")
  /// Each mark that opens a comment, and the one that closes it.
  private static let commentMarks = [(open: "//", close: "\n"), (open: "/*", close: "*/")]

  init(_ text: [UInt8]) {
    bytes = text.map { $0 == 0 || $0 > UInt8(ascii: "~") ? Self.space : $0 }
    var words: [Word] = []
    var place = 0
    while place < bytes.count {
      let byte = bytes[place]
      if Self.isWordByte(byte) {
        let letters = bytes[place...].prefix(while: Self.isWordByte)
        words.append(Word(text: String(decoding: letters, as: UTF8.self), range: letters.indices))
        place = letters.endIndex
      } else if let comment = readComment(at: place) {
        comments[place] = comment.text
        place = comment.end
      } else {
        if byte == UInt8(ascii: ";") { statements.append(Statement(words: words, semicolon: place)) }
        if byte > Self.space, byte != UInt8(ascii: ",") { words = [] }
        place += 1
      }
    }
  }

  /// The first comment that starts within a range.
  func comment(in range: Range<Int>) -> String? { range.lazy.compactMap { comments[$0] }.first }

  /// The comment that is the next thing after a statement, on the line of its semicolon.
  func comment(after statement: Statement) -> String? {
    let gap = bytes[(statement.semicolon + 1)...].prefix { $0 <= Self.space && $0 != Self.lineFeed }
    return comments[gap.endIndex]
  }

  /// Nil unless a comment starts there. One that is never closed runs to the end.
  private func readComment(at start: Int) -> (text: String, end: Int)? {
    guard bytes[start] == UInt8(ascii: "/"),
      let marks = Self.commentMarks.first(where: { bytes[start...].starts(with: $0.open.utf8) })
    else { return nil }
    let body = (start + marks.open.utf8.count)..<bytes.count
    let close = body.first { bytes[$0...].starts(with: marks.close.utf8) } ?? bytes.count
    let text = String(decoding: bytes[body.lowerBound..<close], as: UTF8.self)
    return (text, close + marks.close.utf8.count)
  }

  private static func isWordByte(_ byte: UInt8) -> Bool {
    switch Unicode.Scalar(byte) {
    case "0"..."9", "A"..."Z", "a"..."z", "_": true
    default: false
    }
  }
}
