import FlipWire

/// Finds the files that only repeat another slide: the original of an edit, and the clip of a Live Photo or a motion
/// photo.
///
/// Two cameras count through the same names. So a name only says where to look, and what the files record can overrule
/// it.
struct DuplicateSlides {
  private struct File {
    let index: Int
    let name: PhotoName
    let slide: Slideshow.Slide
    let time: TimeTaken?

    var clip: SlideFacts.Clip? { slide.facts.clip }
    var identifier: String? {
      clip?.tags["com.apple.quicktime.content.identifier"] ?? slide.facts.photo.contentIdentifier
    }
    var isHEIF: Bool { ["heic", "heif"].contains(name.ending) }
  }

  /// A photo's clip lasts about three seconds.
  private static let longestMotion = 4.5

  /// For the index of each file that another takes the place of, the index of that other.
  private(set) var replacements: [Int: Int] = [:]
  /// The indices of the clips that are part of a photo.
  private(set) var motions: Set<Int> = []

  /// The indices of all slides that are left out.
  var indices: [Int] { motions.union(replacements.keys).sorted() }

  /// Looks among the slides at `indices`. `hasSidecar` says whether Google Takeout has described the file at a path.
  init(among slides: [Slideshow.Slide], at indices: [Int], hasSidecar: (String) -> Bool) {
    let files = indices.map { index in
      let slide = slides[index]
      return File(index: index, name: PhotoName(slide.path), slide: slide, time: TimeTaken(recordedIn: slide.facts))
    }
    let identifiers = Set(files.filter { $0.clip == nil }.compactMap(\.identifier))
    for family in Dictionary(grouping: files, by: \.name.family).values {
      let photos = family.filter { $0.clip == nil }
      for versions in Self.versions(among: photos) { keepFirst(of: versions) }
      for versions in Self.versions(among: family.filter { $0.clip?.isAnimation == false }) {
        let isMotion = versions.contains { clip in
          clip.identifier.map(identifiers.contains) == true
            || photos.contains { Self.isMotion(clip, of: $0, hasSidecar: hasSidecar) }
        }
        if isMotion { motions.formUnion(versions.map(\.index)) } else { keepFirst(of: versions) }
      }
    }
  }

  /// The slides that are left. An edit stands where its original stood, and has its time, and its caption if it has
  /// none.
  func removed(from slides: [Slideshow.Slide]) -> [Slideshow.Slide] {
    var places = slides
    var moved: Set<Int> = []
    var dropped = Set(indices)
    for (original, shown) in replacements.sorted(by: <) where moved.insert(shown).inserted {
      places[original].path = slides[shown].path
      places[original].facts = slides[shown].facts
      places[original].originalPath = slides[original].path
      places[original].taken = slides[original].taken ?? slides[shown].taken
      places[original].caption = slides[shown].caption ?? slides[original].caption
      places[original].hold = slides[shown].hold ?? slides[original].hold
      if slides[shown].direction.origin == nil { places[original].direction = slides[original].direction }
      dropped.remove(original)
      dropped.insert(shown)
    }
    return places.indices.filter { !dropped.contains($0) }.map { places[$0] }
  }

  private mutating func keepFirst(of versions: [File]) {
    for file in versions.dropFirst() { replacements[file.index] = versions[0].index }
  }

  /// Groups the pictures, or the clips, of one family. Each group starts with the version that is shown.
  private static func versions(among files: [File]) -> [[File]] {
    guard let latest = files.max(by: { $0.name.version < $1.name.version }) else { return [] }
    // Of two files that may be the original, the one of the edit's own format is the likelier.
    func rank(_ file: File) -> (PhotoName.Version, Int, Int) {
      (file.name.version, file.isHEIF ? 0 : 1, file.name.ending == latest.name.ending ? 1 : 0)
    }
    var groups: [[File]] = []
    for file in files.sorted(by: { rank($0) > rank($1) }) {
      if let index = groups.firstIndex(where: { isVersion(file, in: $0) }) {
        groups[index].append(file)
      } else {
        groups.append([file])
      }
    }
    return groups
  }

  private static func isVersion(_ file: File, in group: [File]) -> Bool {
    let shown = group[0]
    guard let time = file.time, let others = shown.time, time.isFirsthand, others.isFirsthand else {
      return !group.contains { $0.name.version == file.name.version }
    }
    // Under one name, only a HEIC and the copy that was made for other programs are one photo.
    if file.name.version == shown.name.version {
      return file.isHEIF && !shown.isHEIF && time.agrees(with: others, within: 1)
    }
    return time.agrees(with: others, within: TimeTaken.slack + (file.clip?.seconds ?? 0))
  }

  /// For a clip and a photo of one family. It takes more than the name to make a clip part of a photo.
  private static func isMotion(_ clip: File, of photo: File, hasSidecar: (String) -> Bool) -> Bool {
    if let identifier = clip.identifier, let others = photo.identifier { return identifier == others }
    let isShort = (clip.clip?.seconds ?? 0) <= longestMotion
    if let time = clip.time, let others = photo.time {
      if isShort, time.agrees(with: others, within: 2 * longestMotion) { return true }
      if time.isFirsthand, others.isFirsthand, !time.agrees(with: others, within: TimeTaken.slack) { return false }
    }
    if clip.name.isMotionPhoto, photo.name.isMotionPhoto { return true }
    guard isShort else { return false }
    if clip.identifier != nil || photo.name.isMotionPhoto || photo.slide.facts.photo.hasMotion { return true }
    // Converting a Live Photo's clip loses its tags. An iPhone gives no other clip the number of a photo.
    let seemsLive = photo.identifier != nil || (photo.isHEIF && clip.time == nil)
    if seemsLive, photo.name.isNumberedByIPhone { return true }
    // Takeout describes every clip but one that it has taken out of a photo.
    return hasSidecar(photo.slide.path) && !hasSidecar(clip.slide.path) && clip.name.ending == "mp4"
  }
}
