import FlipEngine
import FlipScene
import Posix

extension Path {
  /// The steps from a folder to a path. Both are canonical.
  static func relative(_ path: String, from folder: String) -> String {
    let start = components(folder)
    let end = components(split(path).folder)
    let shared = zip(start, end).prefix { $0.utf8.elementsEqual($1.utf8) }.count
    let steps = Array(repeating: "..", count: start.count - shared) + end.dropFirst(shared)
    return (steps + [split(path).name]).joined(separator: "/")
  }
}

extension PathPattern {
  /// The deepest folder that holds all of its files.
  var folder: String { Path.split(prefix).folder }

  /// The same files, as they are reached from a canonical folder.
  func relative(from folder: String) -> PathPattern {
    var pattern = self
    pattern.prefix = Path.relative(prefix, from: folder)
    return pattern
  }
}
