import FlipJSON
import FlipScene

/// All of a job's texts, with questions to a worker about them.
package struct TextProbe: Codable, Sendable {
  /// What the `font` of a text or a span stands for.
  package enum Font: Codable, Sendable {
    case family(String)
    case file(Location)

    /// Nil for a file.
    package var family: String? { if case .family(let name) = self { name } else { nil } }
  }

  /// Does the text with this index fit in a box?
  package struct Trial: Codable, Hashable, Sendable {
    package var text: Int
    package var box: SIMD2<Double>

    package init(text: Int, box: SIMD2<Double>) {
      self.text = text
      self.box = box
    }
  }

  package let fonts: [Font]
  package var trials: [Trial] = []
  /// Texts without their `string`, so that a job's many labels share a few. Each is as a job file has it, but with an
  /// index into `fonts` for each font, whose name may hold a whole file.
  private var styles: [String] = []
  /// For each text, its `string` and the index of its style.
  private var strings: [String] = []
  private var styleIndices: [Int] = []

  /// `fonts` has each font that the texts name, under that name.
  package init(texts: [Text] = [], fonts: [(name: String, font: Font)] = []) {
    self.fonts = fonts.map(\.font)
    let fontIndices = Dictionary(zip(fonts.map(\.name), fonts.indices)) { first, _ in first }
    var known: [Text: Int] = [:]
    for var style in texts {
      strings.append(style.string)
      style.string = ""
      let index = known[style] ?? styles.count
      styleIndices.append(index)
      guard index == styles.count else { continue }
      known[style] = index
      styles.append(style.renamingFonts { String(fontIndices[$0] ?? 0) }.json.compact)
    }
  }

  /// The texts, given a name for each of `fonts`. One that is damaged is empty.
  package func texts(fontNames: [String]) -> [Text] {
    let names = Dictionary(uniqueKeysWithValues: zip(fontNames.indices.map(String.init), fontNames))
    let styles = styles.map { style in
      var reader = JSONReader(Array(style.utf8))
      return (try? reader.document()).flatMap(Text.init(json:))?.renamingFonts { names[$0] ?? $0 }
    }
    return zip(strings, styleIndices).map { string, index in
      guard styles.indices.contains(index), var text = styles[index] else { return Text("") }
      text.string = string
      return text
    }
  }
}

/// What becomes of a text in a box.
package struct TextFit: OptionSet, Codable, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) { self.rawValue = rawValue }

  /// Some of its ink lies outside the box.
  package static let cut = TextFit(rawValue: 1)
  /// A line ends inside a word.
  package static let brokenWord = TextFit(rawValue: 2)
  /// Its padding, plate and outline take all of the box, so that it does not fit.
  package static let noRoom = TextFit(rawValue: 4)
}

/// The answers to a `TextProbe`.
package struct TextFindings: Codable, Sendable {
  /// One for each trial.
  package var fits: [TextFit] = []
  /// For each trial of a text with `hasWrappedParts`, by the trial's index: how many parts it has.
  package var partCounts: [Int: Int] = [:]
  /// What is wrong with a font and what to do, by its index.
  package var missingFamilies: [Int: String] = [:]
  /// By a text's index: the characters that no font has, and what to do. Each is a sentence without its subject: `has
  /// "é"`.
  package var missingCharacters: [Int: String] = [:]

  package init() {}
}
