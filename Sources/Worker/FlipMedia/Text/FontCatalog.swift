import CMedia
import FlipProtocol
import FlipWire
import Posix

/// One loading of Fontconfig's configuration: the installed fonts, and the rules that pick among them. It never changes.
final class FontCatalog {
  /// Names for which Fontconfig's rules pick some font.
  private static let generics = [
    "sans-serif", "serif", "monospace", "system-ui", "cursive", "fantasy", "emoji", "math",
  ]
  /// Fontconfig's and CSS's other names for them, folded.
  private static let genericSpellings = [
    "sans": "sans", "sansserif": "sans", "mono": "mono", "ui-sans-serif": "sans-serif", "ui-serif": "serif",
    "ui-monospace": "monospace",
  ]
  /// Packages install a file here by renaming it, which changes its folder's time. So only the folders are watched
  /// here, and not each of the many fonts.
  private static let packagedFolder = "/usr/share/"
  /// A font starts with a checksum of each of its tables, so this much of it stands for all.
  private static let tableDirectoryBytes = 1024

  let config: OpaquePointer
  let survey: FontSurvey
  private let fontFiles: FileStamps
  /// The names of all installed families, folded.
  private let families: Set<String>

  /// `start` is a time of day before the configuration was loaded.
  init(_ config: OpaquePointer?, loadedAfter start: Double) throws {
    guard let config else { throw Problem(.internalError, "fontconfig did not start") }
    self.config = config
    // Fontconfig would otherwise load new fonts by itself, at another time in each worker.
    FcConfigSetRescanInterval(config, 0)
    let faces = FcConfigGetFonts(config, FcSetSystem)?.pointee
    let patterns = UnsafeBufferPointer(start: faces?.fonts, count: Int(faces?.nfont ?? 0))
    families = Set(patterns.flatMap { Self.strings("family", of: $0) }.map(Self.folded))
    let files = Set(patterns.flatMap { Self.strings("file", of: $0) })
    let rules = Self.paths(in: FcConfigGetConfigFiles(config))
    let folders = Self.paths(in: FcConfigGetFontDirs(config)) + Self.paths(in: FcConfigGetConfigDirs(config))

    var fontFiles = FileStamps()
    for path in files { fontFiles.add(path) }
    self.fontFiles = fontFiles
    var sources = FileStamps()
    for path in folders + rules + files.filter({ !$0.hasPrefix(Self.packagedFolder) }) {
      sources.add(path, readAfter: start)
    }
    let fingerprints = Set(files.map(Self.fingerprint)).sorted().joined()
    let digest = AssetFile.digest(Array(fingerprints.utf8) + rules.flatMap(FontRules.text))
    survey = FontSurvey(digest: digest, sources: sources)
  }

  /// Whether an installed font's file has been replaced or removed since it was listed.
  func hasChanged(file: String) -> Bool { fontFiles.hasChanged(file) }

  /// The generic family that a name is, in a spelling that Fontconfig knows. Nil for any other name.
  static func generic(_ name: String) -> String? {
    let name = folded(name)
    return generics.contains(name) ? name : genericSpellings[name]
  }

  func has(family: String) -> Bool { families.contains(Self.folded(family)) }

  /// The families that the rules give as a match for one, such as Liberation Sans for Arial. They need not be installed.
  func substitutes(for family: String) -> [String] {
    let marker = "flipd marker"
    // The rules expand a generic family where it first appears. All of those are put before a marker, so the names
    // after the marker are the family's own substitutes, up to the generic family that is its last resort.
    let own = expanding(Self.generics + [marker, family]).drop { $0 != marker }.dropFirst()
    return Array(own.prefix { Self.generic($0) == nil })
  }

  /// Whether the rules know a family as one of emoji.
  func isEmoji(family: String) -> Bool { expanding([family]).contains("emoji") }

  /// A list of families, with all that the rules add to it.
  private func expanding(_ families: [String]) -> [String] {
    let pattern = FcPatternCreate()
    defer { FcPatternDestroy(pattern) }
    for name in families { FcPatternAddString(pattern, "family", name) }
    FcConfigSubstitute(config, pattern, FcMatchPattern)
    return Self.strings("family", of: pattern)
  }

  /// Fontconfig ignores case and spaces in a family's name.
  private static func folded(_ name: String) -> String { name.lowercased().filter { $0 != " " } }

  private static func fingerprint(ofFont path: String) -> String {
    guard let file = try? Descriptor.reading(path), let size = try? file.status().size,
      let start = try? file.read(upTo: tableDirectoryBytes, at: 0)
    else { return "" }
    return AssetFile.digest(start + "\(size)".utf8)
  }

  private static func strings(_ key: String, of pattern: OpaquePointer?) -> [String] {
    var strings: [String] = []
    var value: UnsafeMutablePointer<FcChar8>?
    while FcPatternGetString(pattern, key, Int32(strings.count), &value) == FcResultMatch, let value {
      strings.append(String(cString: value))
    }
    return strings
  }

  private static func paths(in list: OpaquePointer?) -> [String] {
    defer { FcStrListDone(list) }
    var paths: [String] = []
    while let path = FcStrListNext(list) { paths.append(String(cString: path)) }
    return paths
  }
}
