import Synchronization

/// Finds files whose names are spelled in another way on the disk.
///
/// Every folder is opened by the rules, so nothing outside them is listed, and the rules hold again for the result.
extension PathRules {
  private static let backslash = UInt8(ascii: "\\")

  /// The absolute path of a file that a job names.
  ///
  /// A Mac stores é as e and an accent, and keyboards type it as one character. So each step of the path that does not
  /// exist as it is written becomes the name beside it that Unicode holds to be equal.
  package func path(of name: String, in base: String) -> String {
    let path = Path.resolve(name, in: base)
    guard !path.utf8.allSatisfy(UTF8.isASCII), isMissing(path) else { return path }
    let respelled = Path.components(path).reduce("/") { folder, step in
      // Each look walks the path from its start, so it is spared for a step with no accents to spell.
      let equal = step.utf8.allSatisfy(UTF8.isASCII) ? nil : spellings(of: step, in: folder).first { $0 == step }
      return Path.resolve(equal ?? step, in: folder)
    }
    return isMissing(respelled) ? path : respelled
  }

  /// The file that Windows would open for a missing path, since it ignores case and takes backslashes for slashes.
  /// Confined rules know of none, since that would help a stranger to guess names.
  package func lookalike(of path: String) -> String? {
    guard !isConfined else { return nil }
    var found = "/"
    for written in Path.components(path) {
      let isOneName = spellings(of: written, in: found).first != nil
      let parts = written.utf8.split(separator: Self.backslash).map { String(decoding: $0, as: UTF8.self) }
      let steps = isOneName ? [written] : parts
      for step in steps where step != "." {
        found = Path.resolve(spellings(of: step, in: found).first ?? step, in: found)
      }
    }
    return (try? openFile(found)) == nil ? nil : found
  }

  private func isMissing(_ path: String) -> Bool {
    do {
      _ = try openFile(path)
      return false
    } catch {
      return (error as? SystemError)?.isMissing == true
    }
  }

  /// The name itself if the folder has it. Otherwise its names that differ only by normalization, and then by case.
  private func spellings(of name: String, in path: String) -> [String] {
    guard !name.utf8.contains(0), let folder = try? openFolder(path) else { return [] }
    if folder.status(of: name) != nil { return [name] }
    let names = FolderIndex.names(like: name, in: folder)
    return names.filter { $0 == name } + names.filter { $0 != name }
  }
}

/// A folder's names by their lower case. It is kept, since each of a batch's rows may ask about the same large folder.
private struct FolderIndex {
  private static let known = Mutex<[FileStatus.Node: FolderIndex]>([:])
  private static let mostKeptNames = 500_000
  /// A folder's stamp misses a change within one tick of its clock, so an index is trusted only this long.
  private static let secondsTrusted = 2.0

  private let stamp: String
  private let time = Host.now
  /// A `String` is the same key in any normalization.
  private let byLowerCase: [String: [String]]

  private var isFresh: Bool { Host.now - time < Self.secondsTrusted }

  /// In the order of their bytes.
  static func names(like name: String, in folder: Folder) -> [String] {
    guard let status = try? folder.descriptor.status() else { return [] }
    let names = known.withLock { known -> [String] in
      if let index = known[status.node] {
        let present = index.names(like: name).filter { folder.status(of: $0) != nil }
        // Outputs change a folder all the time, which does not make an equal name in it any less right.
        if present.contains(name) || (index.isFresh && index.stamp == status.stamp) { return present }
      }
      let listed = (try? folder.names()) ?? []
      let index = FolderIndex(stamp: status.stamp, byLowerCase: Dictionary(grouping: listed) { $0.lowercased() })
      if known.values.reduce(0, { $0 + $1.byLowerCase.count + 1 }) > mostKeptNames { known = [:] }
      known[status.node] = index
      return index.names(like: name)
    }
    return names.sorted { $0.utf8.lexicographicallyPrecedes($1.utf8) }
  }

  private func names(like name: String) -> [String] { byLowerCase[name.lowercased()] ?? [] }
}
