import Posix

/// What a file's name says of the photo that it belongs to, by the habits of phones and photo libraries.
struct PhotoName {
  /// It is the same for an original, its edits and its clip.
  struct Family: Hashable {
    let folder: String
    let stem: String
    /// As in `(1)`, which tells apart two photos that had one name.
    let copy: String
  }

  /// Of the versions of one photo, the greatest is shown.
  struct Version: Comparable, Hashable {
    /// A Pixel keeps the picture as it was before it blurred the background, and calls that the original.
    var isFinished = true
    /// Google Photos saves edits as `~2`, `~3` and so on.
    var revision = 0
    var isEdit = false

    static func < (left: Self, right: Self) -> Bool { left.ranks.lexicographicallyPrecedes(right.ranks) }

    private var ranks: [Int] { [isFinished ? 1 : 0, revision, isEdit ? 1 : 0] }
  }

  /// What follows a dash or an underscore in an edit's name. Google Takeout writes it in the account's language,
  /// `adjusted` is from iCloud's downloader, and `edit` from Google Photos and Lightroom.
  private static let editWords = [
    "edited", "edit", "adjusted", "bearbeitet", "bewerkt", "modifié", "modificato", "ha editado", "editado", "editada",
    "editat", "edytowane", "redigeret", "redigert", "redigerad", "muokattu", "upraveno", "upravené", "szerkesztve",
    "düzenlendi", "изменено", "измененный", "змінено", "編集済み", "已修改", "已编辑", "已編輯", "수정됨",
  ]
  /// Of a stem that Takeout has cut, before an ending of four letters or of three.
  private static let cutLengths = Sidecars.longestName...Sidecars.longestName + 1
  nonisolated(unsafe) private static let copyPattern = /\s?(\(\d+\))((?:\.mp)?)$/
  /// Only after a camera's counter or a date, since people and DOS also number different photos so.
  nonisolated(unsafe) private static let revisionPattern = /((?:[a-z]{3}_\d{4}|dsc\w\d{4}|.*\d{8}).*)~(\d+)/
  nonisolated(unsafe) private static let iPhonePattern = /img_\d{4}/
  nonisolated(unsafe) private static let iPhoneEditPattern = /img_e(\d{4}.*)/
  /// What follows the time names one of several files of one shot, as in `.PORTRAIT-01.COVER`.
  nonisolated(unsafe) private static let pixelPattern = /(pxl_\d{8}_\d{9})(\..*)/

  let family: Family
  private(set) var version = Version()
  let ending: String
  /// Whether it is named as Google's camera names a motion photo.
  let isMotionPhoto: Bool

  var isNumberedByIPhone: Bool { family.stem.wholeMatch(of: Self.iPhonePattern) != nil }

  init(_ path: String) {
    let (folder, name) = Path.split(path)
    let parts = FileNameParts(name.lowercased())
    ending = parts.ending
    // Takeout names the clip of `a.MP.jpg` just `a.MP`.
    var stem = ending == "mp" || ending.hasPrefix("mp~") ? name.lowercased() : parts.stem
    var copy = ""
    // The number of a copy may stand before the mark of an edit, or after it.
    (stem, copy) = Self.splitCopyNumber(off: stem)
    let unedited = Self.removingEditMark(from: stem)
    version.isEdit = unedited != stem
    (stem, copy) = copy.isEmpty ? Self.splitCopyNumber(off: unedited) : (unedited, copy)
    if stem.contains("~"), let match = stem.wholeMatch(of: Self.revisionPattern) {
      version.revision = Int(match.2) ?? 0
      stem = String(match.1)
    }
    isMotionPhoto = stem.hasPrefix("mvimg_") || stem.split(separator: ".").dropFirst().contains("mp")
    if let match = stem.wholeMatch(of: Self.iPhoneEditPattern) {
      version.isEdit = true
      stem = "img_" + match.1
    }
    if let match = stem.wholeMatch(of: Self.pixelPattern), !match.2.contains("burst") {
      version.isFinished = !match.2.contains("original")
      stem = String(match.1)
    }
    // iCloud's downloader adds this to the clip of a HEIC.
    if stem.hasSuffix("_hevc") { stem.removeLast("_hevc".count) }
    family = Family(folder: folder, stem: stem, copy: copy)
  }

  /// `a(1)` is `a` and `(1)`.
  static func splitCopyNumber(off stem: String) -> (rest: String, copy: String) {
    guard stem.contains(")"), let match = stem.firstMatch(of: copyPattern) else { return (stem, "") }
    return (String(stem[..<match.range.lowerBound] + match.2), String(match.1))
  }

  /// `a-edited` is `a`. The stem is in lower case.
  static func removingEditMark(from stem: String) -> String {
    guard let dash = stem.lastIndex(where: { $0 == "-" || $0 == "_" }) else { return stem }
    let word = String(stem[dash...].dropFirst())
    let mayBeCut = cutLengths.contains(stem.count) && stem[dash] == "-"
    return editWords.contains { mayBeCut ? $0.hasPrefix(word) : $0 == word } ? String(stem[..<dash]) : stem
  }
}
