/// A path's place in the order that people expect: `2.jpg` before `10.jpg`, whatever the case and the accents.
struct NaturalKey: Comparable {
  /// A number comes before a letter, and a name that has ended comes before one that goes on.
  private enum Piece: Comparable {
    case end
    /// It has no leading zeros, so the shorter is the lesser, however long both are.
    case number(length: Int, digits: String)
    case character(Character)
  }

  /// The letters whose names in Unicode do not tell what they are filed under.
  private static let plainSpellings: [Character: String] = [
    "ß": "ss", "æ": "ae", "œ": "oe", "ı": "i", "ð": "d", "ё": "е",
  ]
  nonisolated(unsafe) private static let latinName = /LATIN SMALL LETTER ([A-Z])\b/

  private var pieces: [Piece] = []
  /// Settles the order of names such as `1.jpg` and `01.JPG`.
  private let bytes: [UInt8]

  init(_ path: String) {
    bytes = Array(path.utf8)
    let (folder, name) = Path.split(path)
    let parts = FileNameParts(name)
    // The extension counts last, so that `a.jpg` comes before `a (2).jpg` and `a-2.jpg`.
    for part in Path.components(folder) + [parts.stem, parts.ending] {
      append(part.lowercased().map(Self.plain).joined()[...])
    }
  }

  /// A small letter without its accent. Unicode calls é "LATIN SMALL LETTER E WITH ACUTE", and a Mac writes e and a mark.
  private static func plain(_ letter: Character) -> String {
    if let spelling = plainSpellings[letter] { return spelling }
    guard !letter.isASCII, let name = letter.unicodeScalars.first?.properties.name,
      let match = name.prefixMatch(of: latinName)
    else { return String(letter) }
    return match.1.lowercased()
  }

  private mutating func append(_ text: Substring) {
    var rest = text
    while let first = rest.first {
      let digits = rest.prefix { $0.unicodeScalars.first?.properties.numericType == .decimal }
      let value = digits.compactMap(\.wholeNumberValue).drop { $0 == 0 }.map(String.init).joined()
      pieces.append(digits.isEmpty ? .character(first) : .number(length: value.count, digits: value))
      rest = rest.dropFirst(max(digits.count, 1))
    }
    pieces.append(.end)
  }

  static func < (left: Self, right: Self) -> Bool {
    left.pieces == right.pieces
      ? left.bytes.lexicographicallyPrecedes(right.bytes) : left.pieces.lexicographicallyPrecedes(right.pieces)
  }
}

/// A file's name before and after its last dot.
package struct FileNameParts {
  package let stem: String
  /// In lower case, and empty when there is none.
  package let ending: String

  package init(_ name: String) {
    let scalars = name.unicodeScalars
    let dot = scalars.lastIndex(of: ".") ?? scalars.endIndex
    stem = String(scalars[..<dot])
    ending = String(scalars[dot...].dropFirst()).lowercased()
  }
}

extension Array {
  /// In the natural order of their paths.
  package func sortedNaturally(by path: (Element) -> String) -> [Element] {
    map { (key: NaturalKey(path($0)), element: $0) }.sorted { $0.key < $1.key }.map(\.element)
  }
}
