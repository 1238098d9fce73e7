import FlipScene
import FlipWire
import Posix

/// A job's font, as a copy in memory, since FreeType reads a file for as long as it is in use.
package struct FontFile {
  private static let mostMebibytes = 256

  let stamp: String
  let copy: Descriptor

  init(_ file: AssetFile) throws {
    stamp = file.stamp
    copy = try .memoryFile(WebFont.unwrapped(file.bytes(mebibytesAtMost: Self.mostMebibytes)))
  }
}

/// The fonts in which one text is set.
package struct TextFonts {
  let fontSet: FontSet
  /// The set's family name for each of the text's fonts that is a file.
  var ownFamilies: [String: String] = [:]

  /// The installed fonts that lie beside the text's own files.
  package var survey: FontSurvey { fontSet.catalog.survey }

  /// What Pango is to be asked for, given the `font` of a text or a span.
  func families(of font: String, in language: Language?) -> String {
    let own = ownFamilies[font] ?? fontSet.installedFamilies(among: font) ?? font
    guard let han = language?.hanFamily(beside: own) else { return own }
    // Fontconfig prefers any named family to a generic one such as "sans", so the family for which that stands is named
    // too.
    return [own, fontSet.nearestFamily(to: own), han].joined(separator: ",")
  }
}

/// Every font that this process has opened.
///
/// Cairo remembers a font by its file's name for as long as the process lives, so none is ever closed, and a worker has
/// one set of installed fonts for its whole life. Once the store `isFull`, the worker asks to be replaced. It has no
/// lock, and belongs to the worker's drawing thread.
package final class FontStore {
  private static let mostFontSets = 24

  /// The process loads no font before it makes its store.
  private let start = Host.wallTime
  private var files: [String: FontFile] = [:]
  /// By the stamps of their files.
  private var fontSets: [[String]: FontSet] = [:]

  package init() {}

  /// Whether so many are open that the process should be replaced.
  package var isFull: Bool { fontSets.count > Self.mostFontSets }

  /// The system's fonts alone.
  package func system() throws -> TextFonts { TextFonts(fontSet: try fontSet(of: [])) }

  /// The font file with this stamp. `open` is called only the first time. Throws if the file is no font.
  package func file(_ stamp: String, open: () throws -> AssetFile) throws -> FontFile {
    if let known = files[stamp] { return known }
    let file = try FontFile(open())
    _ = try fontSet(of: [file])
    files[stamp] = file
    return file
  }

  /// The system's fonts, and the files in which some of a text is set. `file` gives nil for the name of a family.
  package func fonts(of text: Text, file: (_ font: String) throws -> FontFile?) throws -> TextFonts {
    let used = text.spans.isEmpty ? [text.font] : text.spans.filter { !$0.string.isEmpty }.map { $0.font ?? text.font }
    var files: [FontFile] = []
    var families: [String: String] = [:]
    for font in used where families[font] == nil {
      guard let file = try file(font) else { continue }
      let place = files.firstIndex { $0.stamp == file.stamp } ?? files.count
      if place == files.count { files.append(file) }
      families[font] = FontSet.family(ofFile: place)
    }
    return TextFonts(fontSet: try fontSet(of: files), ownFamilies: families)
  }

  private func fontSet(of files: [FontFile]) throws -> FontSet {
    let stamps = files.map(\.stamp)
    let fontSet = try fontSets[stamps] ?? FontSet(adding: files, loadedAfter: start)
    fontSets[stamps] = fontSet
    return fontSet
  }
}
