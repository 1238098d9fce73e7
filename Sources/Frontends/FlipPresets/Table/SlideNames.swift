import FlipJSON
import FlipScene
import Posix

/// Finds slides by their names as people type them: in any case, with no extension, or after any folders.
///
/// Strings are equal whichever way Unicode spells an é, so a name from a Mac matches too.
struct SlideNames {
  /// The ways to compare two names, the strictest first. The first that finds any slide decides.
  private enum Spelling: CaseIterable { case exact, anyCase, noExtension }

  private struct Key: Hashable {
    let spelling: Spelling
    let name: String
  }

  private static let usualEndings = ["jpeg": "jpg", "tiff": "tif"]

  private let names: [String]
  /// Each slide's folders in lower case, from the innermost outward.
  private let folders: [[String]]
  private let innermostFolders: Set<String>
  private var byKey: [Key: [Int]] = [:]

  init(_ paths: [String]) {
    names = paths.map { Path.split($0).name }
    folders = paths.map { Path.components(Path.resolve($0).lowercased()).dropLast().reversed() }
    innermostFolders = Set(folders.compactMap(\.first))
    for (index, name) in names.enumerated() {
      for spelling in Spelling.allCases {
        let known = spelling == .noExtension ? FileNameParts(name).stem : name
        byKey[Self.key(known, spelling), default: []].append(index)
      }
    }
  }

  /// Several slides may have one name, such as a photo and its clip, or photos in two folders.
  func indices(of typed: String) -> [Int] {
    let asTyped = indices(ofSteps: Path.components(typed))
    // Windows puts backslashes between folders, but here one may be part of a name.
    return asTyped.isEmpty ? indices(ofSteps: typed.split { $0 == "/" || $0 == "\\" }.map(String.init)) : asTyped
  }

  /// A name with other digits is another photo, and no slip of the hand.
  func nearMiss(of typed: String) -> String? {
    let name = Path.split(typed).name
    let digits = name.filter(\.isNumber)
    return Suggestion.nearMiss(of: name, among: names.filter { $0.filter(\.isNumber) == digits })
  }

  private func indices(ofSteps steps: [String]) -> [Int] {
    guard let name = steps.last else { return [] }
    let typedFolders = steps.dropLast().reversed().map { $0.lowercased() }
    func sharedFolders(_ index: Int) -> Int { zip(typedFolders, folders[index]).prefix { $0 == $1 }.count }
    // A folder that the show does not have is where the photos once were, and says nothing.
    let leastShared = typedFolders.first.map(innermostFolders.contains) == true ? 1 : 0
    for spelling in Spelling.allCases {
      let found = byKey[Self.key(name, spelling)] ?? []
      guard let most = found.map(sharedFolders).max(), most >= leastShared else { continue }
      return found.filter { sharedFolders($0) == most }
    }
    return []
  }

  private static func key(_ name: String, _ spelling: Spelling) -> Key {
    switch spelling {
    case .exact: return Key(spelling: spelling, name: name)
    case .noExtension: return Key(spelling: spelling, name: name.trimmed.lowercased())
    case .anyCase:
      let parts = FileNameParts(name.trimmed.lowercased())
      return Key(spelling: spelling, name: parts.stem + "." + (usualEndings[parts.ending] ?? parts.ending))
    }
  }
}
