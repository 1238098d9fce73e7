import FlipScene
import Posix

/// Files that no output may replace, each with a note of who reads it.
///
/// An output takes over a name in a folder, and never writes through a link. So an input is lost with its own name, or
/// with that of any link on the way to it. Paths are kept as bytes, since two spellings of é are two names.
package struct ProtectedFiles<Reader: Sendable>: Sendable {
  /// By real folder, and then by name.
  private var readers: [[UInt8]: [[UInt8]: Reader]] = [:]
  /// Most inputs share a few folders, which are followed only once.
  private var folders: [[UInt8]: PathTrail] = [:]

  package init() {}

  /// The file need not exist. Of several readers, the first is kept.
  package mutating func add(_ path: String, readBy reader: Reader) {
    let (folder, name) = Path.split(path)
    let start = folders[Array(folder.utf8)] ?? PathTrail(folder)
    folders[Array(folder.utf8)] = start
    let trail = start.following(name)
    for (folder, name) in (trail.links + [trail.end]).map(Path.split) {
      guard readers[Array(folder.utf8)]?[Array(name.utf8)] == nil else { continue }
      readers[Array(folder.utf8), default: [:]][Array(name.utf8)] = reader
    }
  }

  /// Who reads what a file at this path would replace.
  package func reader(of path: String) -> Reader? {
    let (folder, name) = Path.split(path)
    return readers[Array(PathTrail(folder).end.utf8)]?[Array(name.utf8)]
  }

  /// The first of an output's files that would replace an input, and who reads that.
  package func firstReplaced(by pattern: PathPattern, plan: RenderPlan) -> (path: String, reader: Reader)? {
    guard !readers.isEmpty else { return nil }
    for number in suspects(among: plan.fileNumbers, of: pattern) {
      let path = pattern.path(number: number)
      if let reader = reader(of: path) { return (path, reader) }
    }
    return nil
  }

  /// Narrows the frames down to those that are worth following on the disk.
  private func suspects(among numbers: Range<Int>, of pattern: PathPattern) -> [Int] {
    guard pattern.isNumbered else { return [numbers.lowerBound] }
    let (spelled, start) = Path.split(pattern.prefix)
    let folder = PathTrail(spelled).end
    var rest = pattern
    rest.prefix = start
    let numbersFolders = pattern.suffix.utf8.contains(UInt8(ascii: "/"))
    if numbersFolders { return suspects(among: numbers, spreadBy: rest, in: folder) }
    guard let names = readers[Array(folder.utf8)] else { return [] }
    // Going by the fewer of frames and inputs keeps a large batch from taking quadratic time.
    if numbers.count < names.count { return numbers.filter { names[Array(rest.path(number: $0).utf8)] != nil } }
    let named = names.keys.compactMap { rest.number(in: String(decoding: $0, as: UTF8.self)) }
    return named.filter(numbers.contains).sorted()
  }

  /// A number in a folder's name gives each frame a folder, which may be a link of its own if it exists.
  private func suspects(among numbers: Range<Int>, spreadBy pattern: PathPattern, in parent: String) -> [Int] {
    var hasMissing = false
    return numbers.filter { number in
      let path = pattern.path(number: number)
      let own = String(decoding: path.utf8.prefix { $0 != UInt8(ascii: "/") }, as: UTF8.self)
      if Path.exists(Path.resolve(own, in: parent)) { return true }
      // A path that climbs out of a new folder with `..` leads to the same place for every frame.
      let isFirstMissing = !hasMissing
      hasMissing = true
      let folder = Path.split(Path.resolve(path, in: parent)).folder
      return isFirstMissing || readers[Array(folder.utf8)] != nil
    }
  }
}
