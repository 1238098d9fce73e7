import FlipJSON
import Posix

/// The JSON files in which Google Takeout gives the time of each photo and clip of a folder.
///
/// The one for `a(1).jpg` is `a.jpg(1).json` or `a.jpg.supplemental-metadata(1).json`. All that comes before the
/// number is cut off where it grows too long. Its `title` is the whole name, without the number.
struct Sidecars {
  private struct Key: Hashable {
    /// In lower case.
    let name: String
    var copy = ""
  }

  private struct Entry {
    let title: FileNameParts?
    let instant: Double

    /// Whether the title bears out that it describes such a file. Takeout cuts a file's name, puts `_` for marks such as
    /// `'` and `&`, and adds an ending where the title has none.
    func describes(stem: String, ending: String) -> Bool {
      guard let title else { return true }
      let hasStem = title.stem.starts(with: stem) { $0 == $1 || $1 == "_" }
      return hasStem && (title.ending == ending || title.ending.isEmpty)
    }
  }

  /// Takeout cuts a name after so many characters.
  static let longestName = 46
  private static let supplement = "supplemental-metadata"
  private static let mostBytes = 1 << 20

  private var byName: [Key: Entry] = [:]
  private var byTitle: [Key: Entry] = [:]

  /// A file that is no sidecar, or cannot be read, tells nothing.
  init(in folder: String) {
    let names = (try? Folder(path: folder).names()) ?? []
    for name in names.sorted() where FileNameParts(name).ending == "json" {
      let bytes = try? PathRules.anywhere.openFile(Path.resolve(name, in: folder)).read(upTo: Self.mostBytes)
      var reader = JSONReader(bytes ?? [])
      if let content = try? reader.document() { add(name, content: content) }
    }
  }

  init(_ files: KeyValuePairs<String, JSON>) {
    for (name, content) in files { add(name, content: content) }
  }

  private mutating func add(_ fileName: String, content: JSON) {
    let stamp = content["photoTakenTime"]?["timestamp"]
    guard let instant = stamp?.double ?? stamp?.text.flatMap({ Double($0) }), instant.isFinite, instant != 0 else {
      return
    }
    let title = content["title"]?.text?.lowercased()
    let (name, copy) = PhotoName.splitCopyNumber(off: FileNameParts(fileName).stem.lowercased())
    let parts = FileNameParts(name)
    let entry = Entry(title: title.map(FileNameParts.init), instant: instant)
    byName[Key(name: Self.supplement.hasPrefix(parts.ending) ? parts.stem : name, copy: copy)] = entry
    // Names that are cut to the same start get numbers, though the photos have none.
    if let title, name.utf8.count >= Self.longestName, byTitle[Key(name: title)] == nil || copy.isEmpty {
      byTitle[Key(name: title)] = entry
    }
  }

  /// When the file of this name was taken, in seconds since 1970. An edit has the sidecar of its original.
  func instant(of fileName: String) -> Double? {
    guard !byName.isEmpty else { return nil }
    let parts = FileNameParts(fileName.lowercased())
    let (bare, copy) = PhotoName.splitCopyNumber(off: parts.stem)
    let unedited = PhotoName.removingEditMark(from: bare)
    for (stem, copy) in [(parts.stem, ""), (bare, copy), (unedited, copy)] {
      if let entry = entry(stem: stem, ending: parts.ending, copy: copy) { return entry.instant }
    }
    return nil
  }

  private func entry(stem: String, ending: String, copy: String) -> Entry? {
    let name = stem + "." + ending
    if let exact = byName[Key(name: name, copy: copy)] { return exact }
    // A part of a name may be another file's too.
    let partial = [String(name.prefix(Self.longestName)), stem].compactMap { byName[Key(name: $0, copy: copy)] }
    return partial.first { $0.describes(stem: stem, ending: ending) } ?? byTitle[Key(name: name)]
  }
}

/// Reads the sidecars of a folder when they are first asked for.
final class SidecarCache {
  private var folders: [String: Sidecars] = [:]

  func instant(of path: String) -> Double? {
    let (folder, name) = Path.split(path)
    let sidecars = folders[folder] ?? Sidecars(in: folder)
    folders[folder] = sidecars
    return sidecars.instant(of: name)
  }
}
